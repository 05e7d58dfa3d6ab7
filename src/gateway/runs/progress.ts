import type { RunDocument, RunState, StageProgress } from "../../contracts/run-document.ts";
import { fence } from "../../db/leases.ts";
import { writeContracts } from "../../db/run-contracts.ts";
import { appendRunEvent } from "../../db/run-events.ts";
import { updateRun } from "../../db/runs.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { transaction } from "../../db/transaction.ts";
import type { Gateway } from "../gateway.ts";

/** The branches run at once, so a run's state is the furthest that any of them has come. */
const STATES: RunState[] = ["received", "analyzing", "reviewing", "testing", "scoring", "gated"];
const STATE_FROM_STAGE: Record<string, RunState> = {
  change: "analyzing",
  plan: "reviewing",
  run: "testing",
  risk: "scoring",
  gate: "gated",
};

export async function recordProgress(
  { db, log, metrics, tracing }: Gateway,
  claimed: RunRow,
  progress: StageProgress,
  // The decision is stored with its outcome, so that a run which is stopped never shows one.
  { decision: _decision, ...written }: Partial<RunDocument> = {},
): Promise<void> {
  const { run_id } = claimed;
  const { stage, status, duration_ms } = progress;
  await transaction(db, async (tx) => {
    const run = await fence(tx, claimed);
    for (const state of STATES.slice(
      STATES.indexOf(run.state) + 1,
      STATES.indexOf(STATE_FROM_STAGE[stage] ?? "received") + 1,
    )) {
      await updateRun(tx, run_id, { state });
      await appendRunEvent(tx, run_id, { type: "state_change", origin: stage, state });
    }
    await writeContracts(tx, run_id, written);
    await appendRunEvent(tx, run_id, { type: "agent_message", origin: "graph", invoked: stage, progress });
  });
  if (duration_ms === undefined) return;
  tracing.record(`stage ${stage}`, duration_ms, { "sentinel.shard": progress.shard }, status === "failed");
  metrics.stages.observe({ stage, status }, duration_ms / 1000);
  log[status === "failed" ? "warn" : "debug"]({ component: "worker", run_id, ...progress }, "A stage ended.");
}
