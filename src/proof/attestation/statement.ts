import { environmentName } from "../../config/policy.ts";
import { digestOf } from "../../contracts/common/digest.ts";
import type { RunDocument } from "../../contracts/decision/run-document.ts";
import {
  type OutcomePredicate,
  PREDICATE_TYPE,
  STATEMENT_TYPE,
  type Statement,
} from "../../contracts/proof/attestation.ts";
import type { Policy } from "../../contracts/settings/policy.ts";

type Settled = Omit<OutcomePredicate, "run_id" | "decision" | "score" | "evidence_digest" | "policy_digest">;

/** What a deploy job is about to do. */
export interface Expectation {
  commit: string;
  env: string;
  repo?: string;
  document?: RunDocument;
  policy?: Policy;
}

/** The state, the approval's status and the actions taken move on after the verdict; all else is evidence. */
function evidenceDigest({ state: _state, decision, ...rest }: RunDocument): string {
  return digestOf({ ...rest, decision: decision && { ...decision, approval_status: null, actions_taken: null } });
}

export function statementOf(repo: string, commit: string, document: RunDocument, settled: Settled): Statement {
  return {
    _type: STATEMENT_TYPE,
    subject: [{ name: repo, digest: { gitCommit: commit } }],
    predicateType: PREDICATE_TYPE,
    predicate: {
      run_id: document.run_id,
      decision: document.decision?.decision ?? null,
      score: document.risk_score?.score ?? null,
      ...settled,
      evidence_digest: { sha256: evidenceDigest(document) },
      policy_digest: document.inputs?.policy ? { sha256: digestOf(document.inputs.policy) } : null,
    },
  };
}

/** Every reason why a genuine statement does not clear what is expected. */
export function objectionsTo({ subject: [subject], predicate }: Statement, expected: Expectation): string[] {
  const { outcome, advisory, kind, transition, evidence_digest, policy_digest } = predicate;
  const { commit, env, repo, document, policy } = expected;
  const sameRepo = repo === undefined || repo.trim().toLowerCase() === subject?.name.toLowerCase();
  const checks: [holds: boolean, objection: string][] = [
    [subject?.digest.gitCommit === commit.toLowerCase(), `It is for commit ${subject?.digest.gitCommit}.`],
    [transition.to_env === environmentName(env), `It is for the environment ${transition.to_env}.`],
    [sameRepo, `It is for the repository ${subject?.name}.`],
    [outcome === "cleared", `The outcome is ${outcome}, not cleared.`],
    [advisory === null, `The run was advisory: ${advisory}`],
    [kind === "promotion", `The run judged a ${kind.replace("_", " ")}, not a promotion.`],
    [!document || evidenceDigest(document) === evidence_digest.sha256, "The run document is not the one signed."],
    [!policy || digestOf(policy) === policy_digest?.sha256, "The run was judged under another policy."],
  ];
  return checks.flatMap(([holds, objection]) => (holds ? [] : objection));
}
