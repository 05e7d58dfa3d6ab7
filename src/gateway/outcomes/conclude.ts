import { type Identity, isWaiting } from "../../contracts/api/index.ts";
import type { RunDocument } from "../../contracts/decision/run-document.ts";
import { appendAudit } from "../../db/access/audit.ts";
import { repoTransaction, type Tx } from "../../db/connection/transaction.ts";
import { addNotification } from "../../db/messages/notifications.ts";
import { recordFigures } from "../../db/outcomes/trends.ts";
import { writeContracts } from "../../db/runs/contracts.ts";
import { hasSuccessor, lockRun, updateRun } from "../../db/runs/runs.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { ApiError } from "../api-error.ts";
import { actorOf } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { pickForFullSuite } from "../proof/full-suite.ts";
import { scheduleLearning } from "../runs/learning.ts";
import { shareFailures } from "../runs/test-knowledge.ts";
import { deploys, knownSettings } from "./holds.ts";
import { keepReading, type Reading } from "./reread.ts";
import { finish, GATE, staleness } from "./settle.ts";
import { standingOf } from "./standing.ts";

async function whyOutdated(tx: Tx, run: RunRow): Promise<string | undefined> {
  if (deploys(run)) return staleness(tx, run);
  const replaced =
    run.kind === "pull_request" && run.decision !== "promote" && (await hasSuccessor(tx, run, ["change_key"]));
  return replaced ? "The pull request has a newer run." : undefined;
}

/** A promotion that may deploy at once comes with a `reading`, since its tests may have taken long. */
export async function concludeRun(
  gateway: Gateway,
  tx: Tx,
  claimed: RunRow,
  document: RunDocument,
  reading?: Reading,
): Promise<void> {
  const { run_id, repo } = claimed;
  const { score, band } = document.risk_score ?? {};
  const { decision, rule_fired, guards = [] } = document.decision ?? {};
  if (reading) await keepReading(tx, claimed, reading);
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

  const outdated = reading?.lapse ?? (await whyOutdated(tx, run));
  const { outcome, note } =
    run.observe || outdated
      ? ({ outcome: run.observe ? "observed" : "superseded", note: outdated } as const)
      : await standingOf(tx, run, reading?.settings ?? (await knownSettings(gateway, tx, repo)));
  await finish(gateway, tx, run, { state: "done", outcome }, { actor: GATE, note });
  if (isWaiting(outcome)) {
    const summary = `${run.title || run.branch} (${run.from_env} → ${run.to_env}): risk ${score}, ${band}.`;
    await addNotification(tx, run, decision === "escalate" ? "escalate" : "hold", `${summary} ${note ?? ""}`.trim());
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
