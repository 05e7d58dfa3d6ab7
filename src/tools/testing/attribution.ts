import { testFileOf } from "../../contracts/test-id.ts";
import type { TestCase } from "../../contracts/test-results.ts";
import type { ChangedProject } from "./projects.ts";
import { isFailure } from "./runners/reports.ts";
import { runSuite, type SuiteResult } from "./suite.ts";
import type { Trial } from "./trial.ts";

export function byId(cases: TestCase[]): Map<string, TestCase> {
  return new Map(cases.map((entry) => [entry.test_id, entry]));
}

/**
 * The ids that run these tests again as they ran before. The rest of each file comes too, since a test that fails
 * only after its neighbours would pass alone, and be taken for flaky.
 */
export function idsAround(ids: string[], chosen: string[] | undefined, known: string[]): string[] | undefined {
  const files = new Set(ids.map(testFileOf));
  const isTestFile = new Set(known);
  if ([...files].some((path) => !isTestFile.has(path))) return chosen;
  const around = chosen?.filter((id) => files.has(testFileOf(id))) ?? [];
  const named = new Set(around.map(testFileOf));
  return [...around, ...[...files].filter((path) => !named.has(path))];
}

/** A failure's message, less what differs from one run or checkout to the next. */
function gist({ failure_message = "" }: TestCase): string {
  return failure_message
    .replace(/0x[\da-f]{6,}|(?:\/private)?\/(?:tmp|var\/folders)\/[^\s'")]+|\(\d+(\.\d+)? ?m?s\)/gi, "…")
    .replace(/(\.\w+)(:\d+)+|(, line )\d+/g, "$1$3")
    .replace(/^[ \t]*(?:> *)?(?:\d+ |(?<= ))\|.*$/gm, "");
}

function failsAlike(first: TestCase, retry: TestCase | undefined, atBase: TestCase | undefined): boolean {
  if (atBase?.status !== first.status) return false;
  // Where two tries at the head already differ, say in a time or a random id, only the words can be compared.
  const varies = retry !== undefined && gist(retry) !== gist(first);
  const outline = (entry: TestCase): string =>
    varies ? gist(entry).replace(/(?<!\S)[^\s\d]*\d\S*/g, "0") : gist(entry);
  return outline(first) === outline(atBase);
}

/** Retries the failures once, tries those that stay at the base, and marks each with its cause. */
export async function attributeFailures(
  trial: Trial,
  project: ChangedProject,
  chosen: string[] | undefined,
  result: SuiteResult,
): Promise<void> {
  const { changes } = trial;
  const failures = result.cases.filter(isFailure);
  for (const failure of failures) Object.assign(failure, { attribution: "change", excused: false });
  if (failures.length === 0 || result.timedOut) return;
  const around = (cases: TestCase[]): string[] | undefined =>
    idsAround(
      cases.map(({ test_id }) => test_id),
      chosen,
      project.testFiles,
    );

  const retry = await runSuite(trial.head, project, { ids: around(failures) });
  const retried = byId(retry.cases);
  const failing = new Set(retry.cases.filter(isFailure).map(({ test_id }) => testFileOf(test_id)));
  const loaded = new Set(
    retry.cases.filter(({ status }) => status === "passed").map(({ test_id }) => testFileOf(test_id)),
  );
  const passes = ({ test_id: id, status }: TestCase): boolean => {
    if (retried.has(id)) return retried.get(id)?.status === "passed";
    // An error outside any test, as in loading a file or in a hook, leaves no case behind when it does not recur.
    return status === "error" && !retry.problem && loaded.has(testFileOf(id)) && !failing.has(testFileOf(id));
  };
  const steady = failures.filter((failure) => !passes(failure));

  const existed = steady.filter(({ test_id }) => changes.files.get(testFileOf(test_id))?.type !== "added");
  const ids = around(existed)?.map(changes.idAtBase);
  const atBase =
    project.atBase && existed.length > 0 ? await runSuite(await trial.base(), project.atBase, { ids }) : undefined;
  result.problem ??= [retry, atBase].find((run) => run?.lost)?.problem;
  const before = byId(atBase?.cases ?? []);
  for (const failure of failures) {
    const { test_id } = failure;
    if (passes(failure)) failure.attribution = "flaky";
    else if (failsAlike(failure, retried.get(test_id), before.get(changes.idAtBase(test_id)))) {
      failure.attribution = "pre_existing";
    }
    failure.excused = failure.attribution !== "change" && !(await changes.touches(test_id));
  }
}
