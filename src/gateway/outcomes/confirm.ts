import type { ConfirmationRequest, Deployment, Identity } from "../../contracts/api/index.ts";
import type { Settings } from "../../contracts/settings/settings.ts";
import { appendAudit } from "../../db/access/audit.ts";
import { signal } from "../../db/connection/signals.ts";
import { repoTransaction, type Tx } from "../../db/connection/transaction.ts";
import { isUnconfirmed, releaseDispatch, removeMark } from "../../db/releases/confirmations.ts";
import { deploymentOfRun, laterDeployment } from "../../db/releases/deployments.ts";
import { lockRun } from "../../db/runs/runs.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { ApiError } from "../api-error.ts";
import { actorOf } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { reportDeployment } from "./deployments.ts";
import { expireIfOverdue } from "./expiry.ts";
import { holdsOn, knownSettings } from "./holds.ts";
import { catchUp } from "./reread.ts";
import { type Cause, finish, settle } from "./settle.ts";
import { standingOf } from "./standing.ts";

async function resumeDispatch(tx: Tx, run: RunRow, deployment: Deployment, settings: Settings): Promise<void> {
  const later = await laterDeployment(tx, deployment);
  const [freeze] = (await holdsOn(tx, run, settings)).freezes;
  const obstacle = later ? `has moved on to ${later.commit.slice(0, 10)}` : freeze && `is frozen: ${freeze}`;
  if (obstacle) throw new ApiError(409, "outdated", `This promotion cannot be sent: ${run.to_env} ${obstacle}.`);
  await releaseDispatch(tx, run.run_id);
}

async function resume(gateway: Gateway, tx: Tx, run: RunRow, settings: Settings, cause: Cause): Promise<void> {
  const deployment = await deploymentOfRun(tx, run.run_id);
  if (deployment) return resumeDispatch(tx, run, deployment, settings);
  await removeMark(tx, run.run_id);
  if (run.outcome !== "held") return;
  const { outcome, note = cause.note } = await standingOf(tx, run, settings);
  await settle(gateway, tx, run, outcome, { ...cause, note });
}

async function discard(gateway: Gateway, tx: Tx, run: RunRow, cause: Required<Cause>): Promise<void> {
  const deployment = await deploymentOfRun(tx, run.run_id);
  if (deployment) {
    await reportDeployment(gateway, tx, run, deployment.id, { ...cause, status: "failed", detail: cause.note });
  } else if (run.finished_at) await settle(gateway, tx, run, "superseded", cause);
  else await finish(gateway, tx, run, { state: "stopped", outcome: "stopped" }, cause);
}

/** A confirmed promotion goes on from where the backup left it: this stands in for no approval or override. */
export async function answerRestored(
  gateway: Gateway,
  target: RunRow,
  caller: Identity,
  { action, comment = "" }: ConfirmationRequest,
): Promise<void> {
  const [{ db }, { run_id, repo }, actor] = [gateway, target, actorOf(caller)];
  await expireIfOverdue(gateway, target);
  const mayRelease = action === "confirm" && target.finished_at && (await isUnconfirmed(db, run_id));
  const settings = await (mayRelease ? catchUp(gateway, target) : knownSettings(gateway, db, repo));
  await repoTransaction(db, repo, async (tx) => {
    const run = await lockRun(tx, run_id);
    if (!(await isUnconfirmed(tx, run_id))) {
      const message = `This run waits for no confirmation: it is ${run.outcome ?? run.state}. ${run.note ?? ""}`;
      throw new ApiError(409, "not_pending", message.trim());
    }
    const verb = action === "confirm" ? "confirmed" : "discarded";
    const payload = { subject: caller.subject, comment, head_sha: run.head_sha, to_env: run.to_env };
    await appendAudit(tx, { actor, action: `run.${verb}`, repo, run_id, payload });
    await signal(tx, "run", { run_id, repo });
    const cause = { actor, note: `${caller.name} ${verb} it after a restore. ${comment}`.trim() };
    await (action === "confirm" ? resume(gateway, tx, run, settings, cause) : discard(gateway, tx, run, cause));
  });
}
