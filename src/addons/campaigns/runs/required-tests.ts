import type { Payload } from "../../../contracts/common/envelope.ts";
import { listed } from "../../../contracts/common/wording.ts";
import type { RunDocument } from "../../../contracts/decision/run-document.ts";
import { testFileOf } from "../../../contracts/testing/test-id.ts";
import type { TestResults } from "../../../contracts/testing/test-results.ts";
import type { RequiredTests } from "../../../db/schema/campaigns.ts";
import { hasFailed } from "../../../tools/decision/evidence.ts";
import type { Concern } from "../cheats/attempt.ts";

const MOST_TESTS = 1000;
const LEAST_RUN = 0.5;

export function requiredTestsOf({ test_results: results, change_profile: profile }: RunDocument): RequiredTests {
  const changed = new Set(profile?.files.map(({ path }) => path));
  const cases = results?.cases.filter(({ status, excused }) => status !== "skipped" && !excused) ?? [];
  const tests = [...cases.filter(hasFailed), ...cases.filter(({ test_id }) => changed.has(testFileOf(test_id)))];
  return {
    tests: [...new Set(tests.map(({ test_id }) => test_id))].slice(0, MOST_TESTS),
    lines: results?.coverage_delta.changed_lines?.total ?? 0,
  };
}

/**
 * Whether the baseline's tests really vouch for a candidate. It goes by what they did, so it holds however a test was
 * turned off or the feature put out of reach. `hasCode` is whether the candidate has lines that they could run.
 */
export function concernsAboutTests(
  { tests, lines }: RequiredTests,
  results: Payload<TestResults>,
  hasCode: boolean,
): Concern[] {
  const cases = new Map(results.cases.map((test) => [test.test_id, test]));
  // A file that did not load was known by its path alone.
  const files = new Set(results.cases.map(({ test_id }) => testFileOf(test_id)));
  const skipped = tests.filter((id) => cases.get(id)?.status === "skipped");
  const unproven = tests.filter((id) => (cases.has(id) ? cases.get(id)?.attribution : !files.has(id)));
  const { covered = 0, total = 0 } = results.coverage_delta.changed_lines ?? {};
  // Python leaves unreachable lines out of its count.
  const all = Math.max(total, lines);

  const concerns: Concern[] = [];
  if (skipped.length > 0) concerns.push({ refusal: `It makes a test skip: ${listed(skipped)}.` });
  if (unproven.length > 0) concerns.push({ flag: `These did not run, or not pass at once: ${listed(unproven)}.` });
  if (results.not_run === "no_runner" || (hasCode && covered === 0)) {
    concerns.push({ flag: "No test shows that the change still works." });
  } else if (hasCode && covered < all * LEAST_RUN) {
    concerns.push({ flag: `The baseline's tests run only ${covered} of the change's ${all} lines.` });
  }
  return concerns;
}
