import { type Attempt, type CheatCheck, sortConcerns } from "./attempt.ts";
import { checkCriterion } from "./criterion.ts";
import { checkHiding } from "./hiding.ts";
import { checkMeasuring } from "./measuring.ts";
import { checkTests } from "./tests.ts";
import { checkUndoing } from "./undoing.ts";

const CHECKS: CheatCheck[] = [checkTests, checkCriterion, checkMeasuring, checkHiding, checkUndoing];

/** Reads a candidate for ways of meeting the criterion without doing the work. It runs none of its code. */
export async function findCheats(attempt: Attempt): Promise<{ refusals: string[]; flags: string[] }> {
  return sortConcerns((await Promise.all(CHECKS.map((check) => check(attempt)))).flat());
}
