import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withLocalChange } from "../../dist/local/change.js";
import { planOf } from "../../dist/tools/testing/plan-alone.js";
import { cpuLimitFor, newFailures, runSuite } from "./suite.mjs";

/** Sentinel's plan for the checkout's uncommitted change. */
export async function planFor(checkout) {
  const plan = await withLocalChange({ dir: checkout, base: "HEAD" }, planOf);
  const ids = plan.selected.map((test) => test.test_id);
  const isWhole = ids.length === plan.total_test_files && !ids.some((id) => id.includes("::"));
  return { ids, isWhole, confidence: plan.selection_confidence };
}

/** Runs the tests with the project's own runner, and nothing of Sentinel's. */
export function runPlan(checkout, subject, ids, baseline, { bail } = {}) {
  if (ids.length === 0) return { ids, failed: [], wall: 0, cpu: 0 };
  const scratch = mkdtempSync(join(tmpdir(), "selection-bench-"));
  // pytest reads arguments from a file, since parameters can hold anything.
  writeFileSync(join(scratch, "ids"), ids.join("\n"));
  const paths = ids.map((id) => join(checkout, id));
  const args = { pytest: [`@${scratch}/ids`], jest: ["--runTestsByPath", ...paths], vitest: paths }[subject.runner];
  const run = runSuite(checkout, subject, args, {
    bail: bail && baseline.failed.length + 1,
    cpuLimit: cpuLimitFor(baseline),
  });
  rmSync(scratch, { recursive: true });
  return { ids, failed: newFailures(run, baseline), status: run.status, wall: run.wall, cpu: run.cpu };
}
