import type { Attempt, CheatCheck } from "./attempt.ts";
import { checkCriterion } from "./criterion.ts";
import { checkHiding } from "./hiding.ts";
import { checkTests } from "./tests.ts";
import { checkUndoing } from "./undoing.ts";

const CHECKS: CheatCheck[] = [checkTests, checkCriterion, checkHiding, checkUndoing];

/** Reads a candidate for ways of meeting the criterion without doing the work. It runs none of its code. */
export async function findCheats(attempt: Attempt): Promise<{ refusals: string[]; flags: string[] }> {
  const concerns = (await Promise.all(CHECKS.map((check) => check(attempt)))).flat();
  return {
    refusals: concerns.flatMap((concern) => ("refusal" in concern ? concern.refusal : [])),
    flags: concerns.flatMap((concern) => ("flag" in concern ? concern.flag : [])),
  };
}
