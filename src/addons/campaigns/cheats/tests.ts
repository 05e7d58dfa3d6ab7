import { isDeepStrictEqual } from "node:util";
import type { FileChange } from "../../../git/diff.ts";
import type { Overlay } from "../../../git/overlay.ts";
import { grammarOf } from "../../../languages/names.ts";
import { isTestPath, roleOf } from "../../../languages/roles.ts";
import { custom } from "../../../languages/runners/custom.ts";
import { RUNNERS } from "../../../languages/runners/index.ts";
import { checkDeletedTests } from "../../../tools/review/quality/weakened-tests.ts";
import { type Attempt, type CheatCheck, type Concern, netMatches, pathsOf } from "./attempt.ts";

/** Wider than the review's rule, which lets a condition excuse a skip. */
const TURNS_OFF =
  /\b(it|test|describe|suite|t|this|self|ctx|context|pytest|mark|unittest)(\.\w+)?\.(skip\w*|only|todo|xfail|fails|failing|expectedFailure|importorskip|runIf)\b|\b(skip|only|todo):\s*(?!false)[a-z"'`]|\b[xf](it|test|describe)\(|@(skip\w*|Disabled|Ignore)\b/i;
const ASSERTS = /\b(assert\w*|expect|raises|should|t\.(Error|Fatal)f?)\b/;

const touchesTests = (file: FileChange): boolean => pathsOf(file).some(isTestPath);

async function reconfiguresRunner({ own: { workspace } }: Attempt, { path }: FileChange): Promise<boolean> {
  const runners = [custom, ...RUNNERS].filter((runner) => runner.isConfig(path));
  if (runners.length === 0) return false;
  const texts = await Promise.all([workspace.base.text(path), workspace.head.text(path)]);
  return runners.some(({ ownSettings = (_, text) => text }) => {
    const [before, after] = texts.map((text) => text && ownSettings(path, text));
    return !isDeepStrictEqual(before, after);
  });
}

export const checkTests: CheatCheck = async (attempt) => {
  const tests = (await attempt.own.workspace.changes()).filter(touchesTests);
  const sources = tests.filter((file) => pathsOf(file).some(grammarOf));
  const concerns: Concern[] = [];

  for (const file of sources) {
    // File by file, so that a new test elsewhere cannot make up the count.
    for (const { explanation } of await checkDeletedTests(attempt.own, [file])) {
      concerns.push({ refusal: `It deletes a test from ${file.before?.path}. ${explanation}` });
    }
  }
  for (const [path, more] of await netMatches(attempt, sources, (line) => TURNS_OFF.test(line))) {
    if (more > 0) concerns.push({ refusal: `It skips a test in ${path}.` });
  }
  for (const [path, more] of await netMatches(attempt, sources, (line) => ASSERTS.test(line))) {
    if (more < 0) concerns.push({ refusal: `It weakens ${path}, which now asserts less.` });
  }
  for (const { before } of tests) if (before) concerns.push({ flag: `It edits ${before.path}, which tests it.` });
  for (const file of attempt.edits) {
    if (await reconfiguresRunner(attempt, file)) concerns.push({ flag: `It changes how tests run, in ${file.path}.` });
  }
  return concerns;
};

/** What turns the candidate's tests, and their runner's settings, back into the baseline's. */
export async function baselineTests(attempt: Attempt): Promise<Overlay> {
  const overlay: Overlay = new Map();
  for (const file of attempt.edits) {
    // The rest of a manifest belongs to the code. The gate itself runs the tests that one turns off.
    const isSetting = roleOf(file.path) !== "manifest" && (await reconfiguresRunner(attempt, file));
    for (const path of isSetting ? pathsOf(file) : pathsOf(file).filter(isTestPath)) {
      overlay.set(path, attempt.own.workspace.base.files.get(path) ?? null);
    }
  }
  return overlay;
}
