import type { Tx } from "../../db/connection/transaction.ts";
import { saveAttestation } from "../../db/outcomes/attestations.ts";
import { findApproval, votesOn } from "../../db/releases/approvals.ts";
import { readDocument } from "../../db/runs/contracts.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { signStatement } from "../../proof/attestation/envelope.ts";
import { statementOf } from "../../proof/attestation/statement.ts";
import type { Gateway } from "../gateway.ts";
import { signingKey } from "./signing-key.ts";

/** Signs in the transaction that makes the outcome final, so that no later edit of the database gets signed. */
export async function attestOutcome(gateway: Gateway, tx: Tx, run: RunRow): Promise<void> {
  const { run_id, kind, from_env, to_env, outcome, advisory, override } = run;
  if (!outcome) throw new Error("The run has no outcome to attest.");
  const found = await findApproval(tx, "run_id", run_id);
  const votes = found ? await votesOn(tx, found.approval.id) : [];
  const statement = statementOf(run.repo, run.head_sha, await readDocument(tx, run), {
    kind,
    transition: { from_env, to_env },
    outcome,
    advisory,
    approvers: votes.filter(({ action }) => action === "approve").map(({ approver }) => approver),
    override,
    signed_at: new Date().toISOString(),
  });
  await saveAttestation(tx, run_id, signStatement(statement, await signingKey(gateway, tx)));
}
