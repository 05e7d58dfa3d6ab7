import { rungFor } from "../../config/policy.ts";
import { type Identity, isWaiting, type Outcome } from "../../contracts/api.ts";
import type { Policy } from "../../contracts/policy.ts";
import type { RunDocument } from "../../contracts/run-document.ts";
import { findApproval, insertApproval } from "../../db/approvals.ts";
import { appendAudit } from "../../db/audit.ts";
import { addNotification } from "../../db/notifications.ts";
import { readContracts, writeContracts } from "../../db/run-contracts.ts";
import { hasSuccessor, lockRun, updateRun } from "../../db/runs.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { repoTransaction, type Tx } from "../../db/transaction.ts";
import { recordFigures } from "../../db/trends.ts";
import { ApiError } from "../api-error.ts";
import { actorOf } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { pickForFullSuite } from "../proof/full-suite.ts";
import { scheduleLearning } from "../runs/learning.ts";
import { shareFailures } from "../runs/test-knowledge.ts";
import { deploys, guardsInForce } from "./holds.ts";
import { finish, GATE, staleness } from "./settle.ts";

const APPROVAL_HOURS = 72;

/** A transition that is not listed needs as many as the strictest way into its target, or skipping a rung would pay. */
function quorumFor(policy: Policy, run: RunRow): number {
  const listed = rungFor(policy, run);
  const waysIn = Object.entries(policy.transitions).flatMap(([key, rung]) =>
    key.endsWith(`->${run.to_env}`) ? rung : [],
  );
  return Math.max(1, ...(listed ? [listed] : waysIn).map((rung) => rung.quorum ?? 1));
}

/**
 * Where a decided run stands, opening its approval if one is due. An override lifts guards only: what the ladder held
 * still needs approvers, or a failing test would be a way around them.
 */
export async function standingOf(tx: Tx, run: RunRow): Promise<Outcome> {
  const { decision, inputs } = await readContracts(tx, run.run_id, ["decision", "inputs"]);
  if (!decision || !inputs) throw new Error("The run has no decision.");
  const held = (await guardsInForce(tx, run)).length > 0;
  const needsApprovers = decision.decision === "escalate" || (decision.ladder === "hold" && !held);
  if (needsApprovers && !(await findApproval(tx, "run_id", run.run_id))) {
    const quorum = quorumFor(inputs.policy, run);
    await insertApproval(tx, run.run_id, quorum, inputs.settings.approval_expiry_hours ?? APPROVAL_HOURS);
  }
  return held ? "held" : needsApprovers ? "awaiting_approval" : "cleared";
}

async function whyOutdated(tx: Tx, run: RunRow): Promise<string | undefined> {
  if (deploys(run)) return staleness(tx, run);
  const replaced =
    run.kind === "pull_request" && run.decision !== "promote" && (await hasSuccessor(tx, run, ["change_key"]));
  return replaced ? "The pull request has a newer run." : undefined;
}

export async function concludeRun(gateway: Gateway, tx: Tx, claimed: RunRow, document: RunDocument): Promise<void> {
  const { run_id, repo } = claimed;
  const { score, band } = document.risk_score ?? {};
  const { decision, rule_fired, guards = [] } = document.decision ?? {};
  await writeContracts(tx, run_id, document);
  await recordFigures(tx, document);
  await shareFailures(tx, document);
  // The graph has masked any secret in the event's text.
  const run = await updateRun(tx, run_id, { decision, score, band, title: document.event.change.title });
  const { base_sha, head_sha, advisory } = run;
  const payload = { decision, score, rule_fired, guards: guards.map(({ id }) => id), base_sha, head_sha, advisory };
  await appendAudit(tx, { actor: GATE, action: "run.decided", repo, run_id, payload });

  await pickForFullSuite(tx, document);
  await scheduleLearning(gateway, tx, run, document);

  const note = await whyOutdated(tx, run);
  const outcome = run.observe ? "observed" : note ? "superseded" : await standingOf(tx, run);
  await finish(gateway, tx, run, { state: "done", outcome }, { actor: GATE, note });
  if (isWaiting(outcome)) {
    const summary = `${run.title || run.branch} (${run.from_env} → ${run.to_env}): risk ${score}, ${band}.`;
    await addNotification(tx, run, decision === "escalate" ? "escalate" : "hold", summary);
  }
}

/** Ends a run that cannot reach a decision, with the cause in its document. */
export async function failRun(gateway: Gateway, tx: Tx, run: RunRow, message: string): Promise<void> {
  const stage = run.prepared_at ? "gateway" : "clone";
  await writeContracts(tx, run.run_id, { stage_failures: [{ stage, kind: "error", message }] });
  await finish(gateway, tx, run, { state: "failed", outcome: "failed" }, { actor: GATE, note: message });
  await addNotification(tx, run, "run_failed", message);
}

export function stopRun(gateway: Gateway, { run_id, repo }: RunRow, caller: Identity): Promise<void> {
  return repoTransaction(gateway.db, repo, async (tx) => {
    const run = await lockRun(tx, run_id);
    if (run.finished_at) throw new ApiError(409, "finished", `The run has already finished: it is ${run.state}.`);
    const cause = { actor: actorOf(caller), note: `Stopped by ${caller.name}.` };
    await finish(gateway, tx, run, { state: "stopped", outcome: "stopped" }, cause);
  });
}
