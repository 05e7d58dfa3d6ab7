import { basename } from "node:path/posix";
import { pathMatcher } from "../../config/globs.ts";
import type { Payload } from "../../contracts/envelope.ts";
import { testFileOf } from "../../contracts/test-id.ts";
import type { TestPlan } from "../../contracts/test-plan.ts";
import type { PastFailure } from "./history.ts";
import { isWithin } from "./paths.ts";
import type { Project } from "./runners/runner.ts";

const MAX_FIRST_FILES = 20;
const READS: Record<string, RegExp> = { python: /\.(py|rst|txt|md)$/, node: /\.[cm]?[jt]sx?$/, go: /\.go$/ };

/** The ids that each project must run; undefined for its whole suite. A project with nothing to run is left out. */
export function assign<P extends Project>(projects: P[], plan: Payload<TestPlan>): Map<P, string[] | undefined> {
  if (plan.run_all) return new Map(projects.map((project) => [project, undefined]));
  const owners = new Map(projects.flatMap((project) => project.testFiles.map((path) => [path, project] as const)));
  const deepestFirst = projects.toSorted((a, b) => b.path.length - a.path.length);
  // A runner can know tests that detection does not, such as doctests.
  const nearest = (path: string): P | undefined =>
    deepestFirst.find(
      ({ path: folder, runner }) => isWithin(folder, path) && (READS[runner.ecosystem ?? ""]?.test(path) ?? true),
    );
  const assigned = new Map<P, string[]>();
  for (const id of new Set(plan.selected.map(({ test_id }) => test_id))) {
    const project = owners.get(testFileOf(id)) ?? nearest(testFileOf(id));
    if (project)
      assigned
        .set(project, assigned.get(project) ?? [])
        .get(project)
        ?.push(id);
  }
  return assigned;
}

/** The test files most likely to fail: those edited, those named after a changed file, then those that failed lately. */
export function likeliestFirst(project: Project, changed: string[], history: PastFailure[]): string[] {
  const subject = (path: string): string => basename(path).replace(/^test_|([._-](test|spec))?\.\w+$/g, "");
  const [edited, subjects] = [new Set(changed), new Set(changed.map(subject))];
  const own = new Set(project.testFiles);
  const ranked = [
    ...project.testFiles.filter((path) => edited.has(path)),
    ...project.testFiles.filter((path) => subjects.has(subject(path))),
    ...history.filter(({ file, flaky }) => !flaky && own.has(file)).map(({ file }) => file),
  ];
  return [...new Set(ranked)].slice(0, MAX_FIRST_FILES);
}

/** Whether a case belongs to the smoke set, whose entries are ids, files, folders or globs. */
export function smokeMatcher(smokeSet: string[]): (id: string) => boolean {
  const entries = smokeSet.map((entry) => entry.replace(/^\.\/|\/$/g, "")).filter(Boolean);
  const inGlob = pathMatcher(smokeSet.filter((entry) => !entry.includes("::")));
  const exact = new Set(entries);
  const brokenFiles = new Set(entries.map(testFileOf));
  return (id) => {
    const prefixes = [...id.matchAll(/::|\/|\[| > | #/g)].map(({ index }) => id.slice(0, index));
    return brokenFiles.has(id) || [id, ...prefixes].some((part) => exact.has(part)) || inGlob(testFileOf(id));
  };
}
