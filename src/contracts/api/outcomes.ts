import Type from "typebox";
import { Count, Strings, Timestamp } from "../common/envelope.ts";
import { Band } from "../decision/risk-score.ts";
import { closed, Id, nullable, Remark } from "./common.ts";
import { Deployment, Incident } from "./environments.ts";

/** From 0 to 1; null when there is nothing to divide by. */
const Rate = nullable(Type.Number({ minimum: 0, maximum: 1 }));

export const OutcomeTrends = Type.Object({
  /** Every band, lowest first. A promotion has `failed` when an incident, a revert or a rollback points at its run. */
  bands: Type.Array(Type.Object({ band: Band, promoted: Count, failed: Count, failure_rate: Rate })),
  /**
   * By repository: the runs that also ran the full suite, those in which it showed that the change broke a test, and
   * of these, those whose selected tests had all passed.
   */
  selection: Type.Array(
    Type.Object({ repo: Type.String(), sampled: Count, broken: Count, missed: Count, miss_rate: Rate }),
  ),
  /** Least precise first. A finding counts once however many runs repeat it, and as true until it is marked false. */
  rules: Type.Array(Type.Object({ rule: Type.String(), findings: Count, marked_false: Count, precision: Rate })),
});
export type OutcomeTrends = Type.Static<typeof OutcomeTrends>;

export const FalseMarkRequest = Type.Object(
  { fingerprint: Type.String({ minLength: 1, maxLength: 200 }), reason: Type.String({ ...Remark, pattern: "\\S" }) },
  closed,
);
export type FalseMarkRequest = Type.Static<typeof FalseMarkRequest>;

/** It holds for that finding in every run of the repository, and changes no verdict. */
export const FalseMark = Type.Object({
  fingerprint: Type.String(),
  reason: Type.String(),
  by: Type.String(),
  at: Timestamp,
});
export type FalseMark = Type.Static<typeof FalseMark>;

export const FullSuiteSample = Type.Object({
  /** `missed`: the change broke a test, and the selected ones passed. `caught`: a selected one failed too. */
  result: Type.Enum(["pending", "passed", "caught", "missed", "could_not_run"]),
  /** Tests that the change broke and that were not selected. */
  missed_tests: Strings,
  detail: nullable(Type.String()),
});
export type FullSuiteSample = Type.Static<typeof FullSuiteSample>;

/** What became known about a run after its verdict. */
export const RunAftermath = Type.Object({
  run_id: Id,
  incidents: Type.Array(Incident),
  /** The deployment that took this run's commit out of its environment again. */
  rollback: nullable(Deployment),
  full_suite: nullable(FullSuiteSample),
  false_findings: Type.Array(FalseMark),
});
export type RunAftermath = Type.Static<typeof RunAftermath>;
