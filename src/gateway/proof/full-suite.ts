import type { FullSuiteSample } from "../../contracts/api/outcomes.ts";
import type { Payload } from "../../contracts/common/envelope.ts";
import type { RunDocument } from "../../contracts/decision/run-document.ts";
import type { TestResults } from "../../contracts/testing/test-results.ts";
import { inSeconds } from "../../db/connection/filters.ts";
import { signal } from "../../db/connection/signals.ts";
import type { Tx } from "../../db/connection/transaction.ts";
import { addSample, claimSample, updateSample } from "../../db/outcomes/suite-samples.ts";
import { readContracts } from "../../db/runs/contracts.ts";
import { findRun } from "../../db/runs/runs.ts";
import { NOW } from "../../db/schema/columns.ts";
import type { SampleRow } from "../../db/schema/suite-samples.ts";
import { maskedOutput } from "../../graph/mask.ts";
import { hasFailed } from "../../tools/decision/evidence.ts";
import { runTests, withShards } from "../../tools/testing/run.ts";
import { selectTests } from "../../tools/testing/select.ts";
import type { Gateway } from "../gateway.ts";
import { causeOf } from "../log.ts";
import { keepAlive, type Loop, startLoop } from "../loop.ts";
import { environmentOf } from "../runs/test-knowledge.ts";
import { workspaceOf } from "../runs/work.ts";
import { withClone } from "../runs/workspace.ts";

const MOST_ATTEMPTS = 3;
const MOST_MISSED_TESTS = 100;
const POLL_MS = 10_000;

const couldNotRun = (detail: string): FullSuiteSample => ({ result: "could_not_run", missed_tests: [], detail });

/** Of the runs whose selection left tests out, picks the share that the settings ask for. */
export async function pickForFullSuite(
  tx: Tx,
  { run_id, inputs, test_plan, test_results }: RunDocument,
): Promise<void> {
  if (!test_plan || test_plan.run_all || !test_results || test_results.stage_failure || test_results.timed_out) return;
  if (test_results.not_run && test_results.not_run !== "nothing_selected") return;
  if (Math.random() >= (inputs?.settings.full_suite_sample ?? 0)) return;
  await addSample(tx, run_id);
  await signal(tx, "queued");
}

/** A flaky test, or one that fails at the base too, is no miss. */
function compare(selected: Payload<TestResults>, full: Payload<TestResults>): FullSuiteSample {
  if (full.stage_failure || full.timed_out) return couldNotRun(full.stage_failure ?? "The tests timed out.");
  const brokenIn = ({ cases }: Payload<TestResults>): string[] =>
    cases.filter((test) => hasFailed(test) && !test.excused).map(({ test_id }) => test_id);
  const ran = new Set(selected.cases.map(({ test_id }) => test_id));
  const missed_tests = brokenIn(full)
    .filter((id) => !ran.has(id))
    .slice(0, MOST_MISSED_TESTS);
  const result = brokenIn(selected).length > 0 ? "caught" : missed_tests.length > 0 ? "missed" : "passed";
  return { result, missed_tests, detail: null };
}

async function runFullSuite(gateway: Gateway, runId: string, stopping: AbortSignal): Promise<FullSuiteSample> {
  const run = await findRun(gateway.db, runId);
  const { event, inputs, test_results } = await readContracts(gateway.db, runId, ["event", "inputs", "test_results"]);
  if (!run || !inputs || !test_results) return couldNotRun("The run is no longer stored.");

  return withClone(gateway, event.repo, { fresh: false, signal: stopping }, async (clone) => {
    const context = {
      workspace: await workspaceOf(clone, run),
      event,
      inputs: { ...inputs, settings: { ...inputs.settings, full_suite_override: true } },
      environment: environmentOf(gateway, event.repo.url),
      signal: stopping,
    };
    const plan = await withShards(context, await selectTests(context, { sensitive_flags: [] }), gateway.executor);
    const full = await runTests(context, plan, gateway.executor);
    return compare(test_results, await maskedOutput(context, gateway.executor, full));
  });
}

async function workSample(gateway: Gateway, sample: SampleRow, stopping: AbortSignal): Promise<void> {
  const { db, config, log } = gateway;
  if (sample.attempts > MOST_ATTEMPTS) {
    return updateSample(db, sample, couldNotRun(sample.detail ?? "Its worker ended each time."));
  }
  const release = keepAlive(gateway, () => updateSample(db, sample, { due_at: inSeconds(config.limits.leaseSeconds) }));
  try {
    const result = await runFullSuite(gateway, sample.run_id, stopping);
    stopping.throwIfAborted();
    await updateSample(db, sample, result);
  } catch (error) {
    if (stopping.aborted) return await updateSample(db, sample, { due_at: NOW, attempts: sample.attempts - 1 });
    // It is tried again when its lease ends.
    log.warn({ run_id: sample.run_id, error }, "The full suite could not run.");
    await updateSample(db, sample, { detail: causeOf(error) });
  } finally {
    release();
  }
}

/** One at a time and beside the workers, so that no verdict waits for a sample. */
export function startFullSuites(gateway: Gateway): Loop {
  return startLoop(gateway, {
    component: "full-suite",
    slots: 1,
    intervalMs: POLL_MS,
    wakeOn: "queued",
    claim: () => claimSample(gateway.db, gateway.config.limits.leaseSeconds),
    work: (sample, stopping) => workSample(gateway, sample, stopping),
  });
}
