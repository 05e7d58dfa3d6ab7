import { listed } from "../../contracts/common/wording.ts";
import { testFileOf } from "../../contracts/testing/test-id.ts";
import type { TestCase } from "../../contracts/testing/test-results.ts";
import type { Tree } from "../../git/tree.ts";
import type { Project } from "../../languages/runners/runner.ts";

/**
 * Why the run is incomplete, if a chosen file was reported by no runner and nothing explains that. It is explained
 * where every command that could run it was offered it: then their own settings leave it out, or it holds no test.
 */
export function unreportedTests(
  head: Tree,
  chosen: string[],
  assigned: Map<Project, string[] | undefined>,
  cases: TestCase[],
): string | undefined {
  const reported = new Set(cases.map(({ test_id }) => testFileOf(test_id)));
  const silent = (ids: string[]): string[] =>
    [...new Set(ids.map(testFileOf))].filter((path) => head.files.has(path) && !reported.has(path));
  for (const [{ unread = [], testFiles }, ids] of assigned) {
    const files = unread.length > 0 ? silent(ids ?? testFiles) : [];
    if (files.length === 0) continue;
    const cause = `The test script also has \`${unread.join("`, `")}\`, which Sentinel does not run`;
    return `No runner reported ${listed(files)}. ${cause}: say how to run the tests in \`test_command\`.`;
  }
  if ([...assigned.values()].includes(undefined)) return undefined;
  const offered = new Set([...assigned.values()].flat());
  const orphans = silent(chosen.filter((id) => !offered.has(id)));
  return orphans.length > 0 ? `No project's runner can run ${listed(orphans)}.` : undefined;
}
