import Type from "typebox";
import { closed, nullable, RepoName } from "../api/common.ts";
import { RunSummary } from "../api/runs.ts";
import { Count, Percent } from "../common/envelope.ts";
import { Verdict } from "../decision/decision.ts";

export const Ruling = Type.Object({
  decision: Verdict,
  score: nullable(Percent),
  rule_fired: Type.String(),
  policy_version: Type.String(),
});
export type Ruling = Type.Static<typeof Ruling>;

/** Null where one side lacks the factor or guard. */
export const Difference = Type.Object({
  fact: Type.String(),
  recorded: nullable(Type.String()),
  replayed: nullable(Type.String()),
});
export type Difference = Type.Static<typeof Difference>;

export const VerdictCounts = Type.Object({ promote: Count, hold: Count, escalate: Count });
export type VerdictCounts = Type.Static<typeof VerdictCounts>;

export const PolicyTrialRequest = Type.Object(
  {
    /** The text of a `trust_ladder_policy.yaml`. */
    policy: Type.String({ maxLength: 100_000 }),
    repo: Type.Optional(RepoName),
    /** How many of the latest decided runs to replay. */
    last: Type.Optional(Type.Integer({ minimum: 1, maximum: 2000 })),
  },
  closed,
);
export type PolicyTrialRequest = Type.Static<typeof PolicyTrialRequest>;

export const PolicyTrial = Type.Object({
  policy_version: Type.String(),
  runs: Count,
  recorded: VerdictCounts,
  replayed: VerdictCounts,
  /** The runs whose verdict would be another, newest first. `failed`: an incident or a rollback followed it. */
  changed: Type.Array(Type.Object({ run: RunSummary, replayed: Ruling, failed: Type.Boolean() })),
});
export type PolicyTrial = Type.Static<typeof PolicyTrial>;
