import { createHash } from "node:crypto";
import type { Outcome, RunAccepted, RunStatus } from "../../src/contracts/api/index.ts";
import type { RunDocument } from "../../src/contracts/decision/run-document.ts";
import type { Inputs } from "../inputs.ts";
import type { Result } from "../result.ts";
import { log, variable } from "../runner.ts";
import type { Trigger } from "../trigger.ts";
import { type GatewayClient, gatewayClient } from "./client.ts";
import { follow } from "./follow.ts";

/** Nothing can clear a run that ended so. */
const DEAD_ENDS: (Outcome | null)[] = ["failed", "stopped", "expired"];

/** To deploy again after a failure is a new promotion, which meets today's freezes and is recorded. */
function isDeadEnd({ outcome, deployment }: RunStatus): boolean {
  return DEAD_ENDS.includes(outcome) || deployment?.status === "failed";
}

/**
 * The id is the same for each request and each attempt of a workflow run, so a job that is run again after an
 * approval finds the approved run. Only a dead end gets a new one.
 */
async function submit(gateway: GatewayClient, { event }: Trigger): Promise<string> {
  const digest = createHash("sha256").update(JSON.stringify(event)).digest("hex").slice(0, 24);
  const attempts = Number(variable("GITHUB_RUN_ATTEMPT"));
  const rerun_by = attempts > 1 ? process.env.GITHUB_TRIGGERING_ACTOR || event.requested_by || "unknown" : undefined;
  for (let round = 1; ; round++) {
    const event_id = `actions:${variable("GITHUB_RUN_ID")}:${round}:${digest}`;
    const { run_id } = await gateway.json<RunAccepted>("/simulate", { ...event, event_id, rerun_by });
    if (round >= attempts) return run_id;
    if (!isDeadEnd(await gateway.json<RunStatus>(`/runs/${run_id}/status`))) return run_id;
  }
}

export async function runOnGateway(gatewayUrl: string, inputs: Inputs, trigger: Trigger): Promise<Result> {
  const gateway = gatewayClient(gatewayUrl, inputs);
  const runId = await submit(gateway, trigger);
  const url = `${gatewayUrl}/runs/${runId}`;
  log(`Following ${url}`);
  const { outcome, advisory, observe, note, kind, replaced_by } = await follow(gateway, runId, inputs);
  const [document, markdown, sarif] = await Promise.all([
    gateway.json<RunDocument>(`/runs/${runId}`),
    gateway.text(`/runs/${runId}?format=markdown`),
    gateway.text(`/runs/${runId}?format=sarif`),
  ]);
  // A later step may deploy on our word, and the gateway has not cleared a promotion that it calls advisory.
  const unbacked = advisory !== null && (kind === "promotion" || trigger.name === "workflow_dispatch");
  const promoted = outcome === "cleared" || (outcome === "observed" && document.decision?.decision === "promote");
  const notes = [`The run is ${outcome?.replace("_", " ")}.`, note, advisory && `Advisory: ${advisory}`];
  // Nor may an old job, run again, deploy a commit that the target has left.
  const isPast = Boolean(replaced_by) && Number(variable("GITHUB_RUN_ATTEMPT")) > 1;
  if (isPast) notes.push(`Its target has since moved on to ${replaced_by}.`);
  const cleared = promoted && !unbacked && !isPast;
  return { document, markdown, sarif, url, cleared, observed: observe, note: notes.filter(Boolean).join(" ") };
}
