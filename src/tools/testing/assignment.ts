import { pathMatcher } from "../../config/globs.ts";
import type { Payload } from "../../contracts/envelope.ts";
import { testFileOf } from "../../contracts/test-id.ts";
import type { TestPlan } from "../../contracts/test-plan.ts";
import { isWithin } from "./paths.ts";
import type { Project } from "./runners/runner.ts";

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
  return new Map(
    projects.filter((project) => assigned.has(project)).map((project) => [project, assigned.get(project)]),
  );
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
