import type { Identity } from "../../contracts/api/index.ts";
import type { FalseMark, FalseMarkRequest, RunAftermath } from "../../contracts/api/outcomes.ts";
import type { Finding } from "../../contracts/review/findings.ts";
import { appendAudit } from "../../db/access/audit.ts";
import { type Db, transaction } from "../../db/connection/transaction.ts";
import { falseMarksAmong, markFalse, unmarkFalse } from "../../db/outcomes/false-findings.ts";
import { incidentsOfRun, rollbackOfRun } from "../../db/outcomes/outcomes.ts";
import { findSample } from "../../db/outcomes/suite-samples.ts";
import { readContracts } from "../../db/runs/contracts.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { found } from "../api-error.ts";
import { actorOf } from "../auth/access.ts";

async function findingsOf(db: Db, { run_id }: RunRow): Promise<Finding[]> {
  return (await readContracts(db, run_id, ["review_report"])).review_report?.findings ?? [];
}

export async function aftermathOf(db: Db, run: RunRow): Promise<RunAftermath> {
  const fingerprints = (await findingsOf(db, run)).map(({ fingerprint }) => fingerprint);
  return {
    run_id: run.run_id,
    incidents: await incidentsOfRun(db, run),
    rollback: (await rollbackOfRun(db, run.run_id)) ?? null,
    full_suite: (await findSample(db, run.run_id)) ?? null,
    false_findings: await falseMarksAmong(db, run.repo, fingerprints),
  };
}

export async function markFinding(
  db: Db,
  run: RunRow,
  request: FalseMarkRequest,
  caller: Identity,
): Promise<FalseMark> {
  const { repo, run_id } = run;
  const { fingerprint, reason } = request;
  const finding = (await findingsOf(db, run)).find((each) => each.fingerprint === fingerprint);
  const payload = { fingerprint, reason, rule: found(finding, "finding").rule };
  return transaction(db, async (tx) => {
    await appendAudit(tx, { actor: actorOf(caller), action: "finding.marked_false", repo, run_id, payload });
    return markFalse(tx, repo, { fingerprint, reason: reason.trim(), by: caller.name });
  });
}

export function unmarkFinding(db: Db, { repo, run_id }: RunRow, fingerprint: string, caller: Identity): Promise<void> {
  return transaction(db, async (tx) => {
    const payload = { fingerprint };
    await appendAudit(tx, { actor: actorOf(caller), action: "finding.unmarked", repo, run_id, payload });
    found(await unmarkFalse(tx, repo, fingerprint), "mark");
  });
}
