import { readText } from "../../config/operator.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { RunDocument } from "../../contracts/decision/run-document.ts";
import { Attestation, type Statement } from "../../contracts/proof/attestation.ts";
import { openAttestation } from "../../proof/attestation/envelope.ts";
import { readPublicKeys } from "../../proof/attestation/keys.ts";
import { objectionsTo } from "../../proof/attestation/statement.ts";
import { plain } from "../../reporters/terminal.ts";
import { readJsonFile, readPolicyFile } from "../terminal/input-files.ts";
import { writeResult } from "../terminal/output.ts";

export interface AttestationFlags {
  key?: string[];
  commit?: string;
  env?: string;
  repo?: string;
  run?: string;
  policy?: string;
}

const FULL_COMMIT = /^([0-9a-f]{40}|[0-9a-f]{64})$/i;

function describe({ subject: [subject], predicate }: Statement): string[] {
  const { run_id, transition, decision, score, outcome, approvers, override, signed_at } = predicate;
  return [
    `${subject?.name} at ${subject?.digest.gitCommit}, ${transition.from_env} → ${transition.to_env}`,
    `run ${run_id}: ${decision ? `${decision}, risk ${score}` : "no verdict"}; ${outcome}, signed ${signed_at}`,
    ...(approvers.length > 0 ? [`approved by ${approvers.join(", ")}`] : []),
    ...(override ? [`overridden by ${override.by}: ${override.reason}`] : []),
  ];
}

/** True when a trusted key attests that this commit was cleared for this environment. */
export function verifyAttestation(path: string, { key, commit, env, repo, run, policy }: AttestationFlags): boolean {
  // Each is required, so that a variable left unset in a deploy job cannot turn a check off.
  if (!key) throw new InputError("Name the gateway's public keys with --key FILE.");
  if (!env?.trim()) throw new InputError("Name the environment to be deployed with --env.");
  if (!commit || !FULL_COMMIT.test(commit)) throw new InputError("Name the commit by its full id, with --commit.");

  const trusted = key.flatMap((file) => readPublicKeys(readText(file), file));
  const statement = openAttestation(readJsonFile(path, Attestation, "an attestation"), trusted);
  const document = run === undefined ? undefined : readJsonFile(run, RunDocument, "a run document");
  const expected = { commit, env, repo, document, policy: policy === undefined ? undefined : readPolicyFile(policy) };
  const objections = statement
    ? objectionsTo(statement, expected)
    : ["It is not an outcome signed by one of these keys: it was altered, or the keys are older than it is."];

  const verdict =
    objections.length === 0 ? [`Verified: cleared for ${env}.`] : objections.map((why) => `Refused. ${why}`);
  writeResult([...verdict, ...(statement ? describe(statement) : []).map((line) => `  ${line}`)].map(plain).join("\n"));
  return objections.length === 0;
}
