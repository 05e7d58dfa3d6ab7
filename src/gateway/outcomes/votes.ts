import type { Identity, Refusal, VoteRequest } from "../../contracts/api.ts";
import type { GuardId } from "../../contracts/decision.ts";
import { InputError } from "../../contracts/errors.ts";
import { type ApprovalWithRun, findApproval, insertVote, votesOn } from "../../db/approvals.ts";
import { appendAudit } from "../../db/audit.ts";
import { appendRunEvent } from "../../db/run-events.ts";
import { updateRun } from "../../db/runs.ts";
import type { VoteRow } from "../../db/schema/approvals.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { repoTransaction } from "../../db/transaction.ts";
import { ApiError, found } from "../api-error.ts";
import { actorOf, aliasesOf } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { APPROVERS } from "../route.ts";
import { announce } from "./announce.ts";
import { expireIfOverdue } from "./expiry.ts";
import { guardsInForce } from "./holds.ts";
import { settle } from "./settle.ts";

interface Ballot extends ApprovalWithRun {
  votes: VoteRow[];
  blocked_by: GuardId[];
}

export function refusalOf(caller: Identity, action: VoteRequest["action"], ballot: Ballot): Refusal | undefined {
  const { approval, run, votes, blocked_by } = ballot;
  const isCaller = (aliases: string[]): boolean => aliasesOf(caller).some((alias) => aliases.includes(alias));
  if (approval.status !== "pending" || approval.overdue) {
    const status = approval.overdue ? "expired" : approval.status;
    return { code: "not_pending", message: `This approval is ${status}. ${run.note ?? ""}`.trim() };
  }
  if (!APPROVERS.includes(caller.role)) return { code: "forbidden", message: "Only an approver or an admin may vote." };
  if (action === "reject") return undefined;
  if (isCaller(run.owners)) return { code: "own_change", message: "You cannot approve your own change or request." };
  if (votes.some((vote) => isCaller(aliasesOf({ ...vote, name: vote.approver })))) {
    return { code: "already_voted", message: "You have already approved this run." };
  }
  if (blocked_by.length === 0) return undefined;
  return {
    code: "guard_in_force",
    message: `Held by ${blocked_by.join(", ")}: it needs a fix or an admin's override.`,
  };
}

/** Votes on one repository take turns, so of two that race only one decides. One rejection is final. */
export async function castVote(
  gateway: Gateway,
  target: RunRow,
  caller: Identity,
  request: VoteRequest,
): Promise<void> {
  const { run_id, repo } = target;
  const [{ action }, comment, actor] = [request, request.comment?.trim() ?? "", actorOf(caller)];
  if (action === "reject" && comment === "") throw new InputError("A rejection needs a comment.");
  await expireIfOverdue(gateway, target);

  await repoTransaction(gateway.db, repo, async (tx) => {
    const { approval, run } = found(await findApproval(tx, "run_id", run_id), "approval");
    const votes = await votesOn(tx, approval.id);
    const refusal = refusalOf(caller, action, { approval, run, votes, blocked_by: await guardsInForce(tx, run) });
    if (refusal) throw new ApiError(refusal.code === "own_change" ? 403 : 409, refusal.code, refusal.message);

    const { subject, name: approver, github_login } = caller;
    await insertVote(tx, { approval_id: approval.id, subject, approver, github_login, action, comment });
    const payload = { approval_id: approval.id, subject, comment, head_sha: run.head_sha, to_env: run.to_env };
    const verb = action === "approve" ? "approved" : "rejected";
    await appendAudit(tx, { actor, action: `approval.${verb}`, repo, run_id, payload });
    if (action === "reject")
      return settle(gateway, tx, run, "rejected", { actor, note: `Rejected by ${approver}: ${comment}` });

    const approvers = [...votes.map((vote) => vote.approver), approver];
    const note = `Approved by ${approvers.join(", ")}`;
    if (approvers.length >= approval.quorum) return settle(gateway, tx, run, "cleared", { actor, note: `${note}.` });
    const waiting = await updateRun(tx, run_id, { note: `${note} (${approvers.length} of ${approval.quorum}).` });
    await appendRunEvent(tx, run_id, { type: "outcome", origin: actor, outcome: "awaiting_approval" });
    await announce(gateway, tx, waiting, ["status", "comment"]);
  });
}
