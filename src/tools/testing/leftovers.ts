import { statSync } from "node:fs";
import { dirname } from "node:path";
import type { TestCase } from "../../contracts/testing/test-results.ts";
import { overlaps } from "../../git/diff.ts";
import type { SuiteResult } from "./suite.ts";
import type { Trial } from "./trial.ts";

const NOT_THERE = /ENOENT|no such file|does not exist|unable to open/i;
const ABSOLUTE_PATH = /(?<=["'])\/[^"'\n]+|(?<=\s)\/[^\s"':,]+/g;
/** File times move in ticks. */
const CLOCK_TICK_MS = 20;

function bornSince(path: string, since: number): boolean {
  try {
    return statSync(path).birthtimeMs >= since - CLOCK_TICK_MS;
  } catch {
    return path !== "/" && bornSince(dirname(path), since);
  }
}

/** The failure missed a file or folder outside the checkout, which the run then made. */
function missedWhatItMade({ failure_message = "" }: TestCase, { startedAt }: SuiteResult): boolean {
  const paths = NOT_THERE.test(failure_message) ? (failure_message.match(ABSOLUTE_PATH) ?? []) : [];
  return paths.some((path) => bornSince(path, startedAt));
}

/** The failure came from a changed file, and the retry went around changed lines of it that the first run took. */
function avoidsChangedLines(
  { changes }: Trial,
  { stack = "" }: TestCase,
  first: SuiteResult,
  retry: SuiteResult,
): boolean {
  return [...first.lines].some(([path, hits]) => {
    const added = changes.files.get(path)?.added ?? [];
    const isAvoided = ([line, ran]: [number, boolean]): boolean =>
      ran && retry.lines.get(path)?.get(line) === false && overlaps(added, line);
    return stack.includes(`${path.split("/").at(-1)}:`) && [...hits].some(isAvoided);
  });
}

/**
 * Without a sandbox, a home folder or a fixed path outlives the checkout. This looks for the signs that a retry passed
 * only because of what the first run left there.
 */
export function passedOnLeftovers(trial: Trial, failure: TestCase, first: SuiteResult, retry: SuiteResult): boolean {
  if (trial.head.harness.executor.name !== "host") return false;
  return missedWhatItMade(failure, first) || avoidsChangedLines(trial, failure, first, retry);
}
