import type { Deployment } from "../../contracts/api/index.ts";
import { appendAudit } from "../../db/access/audit.ts";
import { signal } from "../../db/connection/signals.ts";
import type { Tx } from "../../db/connection/transaction.ts";
import { addNotification } from "../../db/messages/notifications.ts";
import { removeMark } from "../../db/releases/confirmations.ts";
import { updateDeployment } from "../../db/releases/deployments.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import type { Gateway } from "../gateway.ts";
import { supersedeStale } from "./settle.ts";

export interface DeploymentNews extends Pick<Deployment, "status" | "detail"> {
  actor: string;
}

/** After a failure the environment is back on the commit before. */
export async function reportDeployment(
  gateway: Gateway,
  tx: Tx,
  run: RunRow,
  id: string,
  { actor, status, detail }: DeploymentNews,
): Promise<Deployment> {
  const { run_id, repo } = run;
  const deployment = await updateDeployment(tx, id, { status, detail });
  await removeMark(tx, run_id);
  await appendAudit(tx, { actor, action: `deployment.${status}`, repo, run_id, payload: { id, detail } });
  await signal(tx, "run", { run_id, repo });
  if (status === "failed") {
    await addNotification(tx, run, "promotion_failed", `The promotion to ${run.to_env} failed. ${detail}`.trim());
    await supersedeStale(gateway, tx, deployment);
  }
  return deployment;
}
