import type { RunDocument, RunState, StageProgress } from "../../contracts/decision/run-document.ts";
import { WORKING_STATES, writeProgress } from "../../db/runs/progress.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import type { Gateway } from "../gateway.ts";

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
  const reached = WORKING_STATES.slice(1, WORKING_STATES.indexOf(STATE_FROM_STAGE[stage] ?? "received") + 1);
  const changes = reached.map((state) => ({ type: "state_change", origin: stage, state }) as const);
  await writeProgress(
    db,
    claimed,
    [...changes, { type: "agent_message", origin: "graph", invoked: stage, progress }],
    written,
  );
  if (duration_ms === undefined) return;
  tracing.record(`stage ${stage}`, duration_ms, { "sentinel.shard": progress.shard }, status === "failed");
  metrics.stages.observe({ stage, status }, duration_ms / 1000);
  log[status === "failed" ? "warn" : "debug"]({ component: "worker", run_id, ...progress }, "A stage ended.");
}
