import { setTimeout as sleep } from "node:timers/promises";
import type { RunEvent, RunStatus } from "../../src/contracts/api/index.ts";
import type { Inputs } from "../inputs.ts";
import { log } from "../runner.ts";
import type { GatewayClient } from "./client.ts";

const RECONNECT_MS = 2000;
/** A proxy may hold a stream's bytes back for good, so the status is read at least this often. */
const STREAM_MS = 60_000;

function show(event: RunEvent): void {
  if (event.type !== "agent_message" || event.progress.status === "started") return;
  const { stage, shard, status, detail } = event.progress;
  log(`${stage}${shard ? ` ${shard}` : ""} ${status}${detail ? `: ${detail}` : ""}`);
}

function awaitsPeople({ approval, outcome, advisory }: RunStatus): boolean {
  return !advisory && approval?.status === "pending" && (outcome === "awaiting_approval" || outcome === "held");
}

/** The run's status once it has finished and, if asked, people have answered or the time is up. */
export async function follow(gateway: GatewayClient, runId: string, inputs: Inputs): Promise<RunStatus> {
  const deadline = Date.now() + inputs.timeoutMs;
  let seen = 0;
  let until = "finished";
  for (;;) {
    const opened = Date.now();
    const signal = AbortSignal.timeout(Math.max(0, Math.min(STREAM_MS, deadline - opened)));
    for await (const event of gateway.events(`/runs/${runId}/events?until=${until}`, seen, signal)) {
      seen = event.seq;
      show(event);
    }
    const status = await gateway.json<RunStatus>(`/runs/${runId}/status`);
    const late = Date.now() >= deadline;
    if (status.outcome && (late || !inputs.waitForApproval || !awaitsPeople(status))) return status;
    if (late) throw new Error(`Run ${runId} was still ${status.state} when timeout-minutes ran out.`);
    if (status.outcome && until === "finished") {
      log(`The verdict is ${status.decision}. Waiting for approval.`);
      until = "outcome";
    } else await sleep(Math.max(0, opened + RECONNECT_MS - Date.now()));
  }
}
