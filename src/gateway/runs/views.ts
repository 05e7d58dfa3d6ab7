import { type Approval, type Deployment, type Identity, isWaiting, type RunStatus } from "../../contracts/api.ts";
import type { ActionTaken } from "../../contracts/decision.ts";
import type { RunDocument } from "../../contracts/run-document.ts";
import { type ApprovalWithRun, earlierApproval, findApproval, votesOn } from "../../db/approvals.ts";
import { deploymentOfRun } from "../../db/deployments.ts";
import { effectsOf } from "../../db/outbox.ts";
import { readContracts, readDocument } from "../../db/run-contracts.ts";
import { summaryOf } from "../../db/run-search.ts";
import { previousRunId } from "../../db/runs.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import type { Queries } from "../../db/transaction.ts";
import { guardsInForce } from "../outcomes/holds.ts";
import { refusalOf } from "../outcomes/votes.ts";

function promotionAction({ status, detail, env, created_at: at }: Deployment): ActionTaken {
  if (status === "simulated") return { action: "none", detail: "simulated", at };
  return { action: "cicd_promote", detail: [`${env}: ${status}.`, detail].join(" ").trim(), at };
}

/** The stored document, with what has been done about its decision since. */
export async function liveDocument(db: Queries, run: RunRow): Promise<RunDocument> {
  const document = await readDocument(db, run);
  if (!document.decision) return document;
  const approval = (await findApproval(db, "run_id", run.run_id))?.approval;
  const deployment = await deploymentOfRun(db, run.run_id);

  const actions_taken: ActionTaken[] = [];
  if (approval) actions_taken.push({ action: "queue_escalation", detail: approval.id, at: approval.created_at });
  for (const { kind, status, updated_at: at } of await effectsOf(db, run.run_id)) {
    if (kind === "slack" || kind === "teams")
      actions_taken.push({ action: "notify", detail: `${kind}: ${status}`, at });
  }
  if (deployment) actions_taken.push(promotionAction(deployment));
  return { ...document, decision: { ...document.decision, actions_taken, approval_status: approval?.status ?? "n/a" } };
}

export async function approvalView(db: Queries, found: ApprovalWithRun, caller: Identity): Promise<Approval> {
  const { run } = found;
  const { overdue: _overdue, ...approval } = found.approval;
  const { decision } = await readContracts(db, run.run_id, ["decision"]);
  const { rule_fired = "", guards = [], to_promote = [] } = decision ?? {};
  const votes = await votesOn(db, approval.id);
  const blocked_by = isWaiting(run.outcome) ? await guardsInForce(db, run) : [];
  return {
    ...approval,
    votes: votes.map(({ approver, action, comment, at }) => ({ approver, action, comment, at })),
    reason: { rule_fired, guards, to_promote },
    blocked_by,
    earlier: await earlierApproval(db, run),
    refusal: refusalOf(caller, "approve", { ...found, votes, blocked_by }) ?? null,
    run: summaryOf(run),
  };
}

export async function statusView(db: Queries, run: RunRow, caller: Identity): Promise<RunStatus> {
  // Read first, so that a promotion that shows as sent never stands beside a deployment that still waits for it.
  const effects = await effectsOf(db, run.run_id);
  const approval = await findApproval(db, "run_id", run.run_id);
  return {
    ...summaryOf(run),
    previous_run_id: await previousRunId(db, run),
    blocked_by: isWaiting(run.outcome) ? await guardsInForce(db, run) : [],
    approval: approval ? await approvalView(db, approval, caller) : null,
    override: run.override,
    deployment: (await deploymentOfRun(db, run.run_id)) ?? null,
    effects,
  };
}
