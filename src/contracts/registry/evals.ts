import Type from "typebox";
import { closed, Id, nullable } from "../api/common.ts";
import { Count, Strings, Timestamp } from "../common/envelope.ts";
import { JsonSchema, Share } from "./tools.ts";

const Seconds = Type.Number({ exclusiveMinimum: 0, maximum: 3600 });

const ExpectedFinding = Type.Object(
  {
    file: Type.String(),
    line: Type.Integer({ minimum: 1 }),
    cwe: Type.Optional(Type.String({ pattern: "^CWE-[0-9]+$" })),
  },
  closed,
);

/** Each key but `at` is a grader, and a case passes when all of its graders do. */
export const Expectation = Type.Object(
  {
    /** A JSON Pointer to the part of the output that is graded. */
    at: Type.Optional(Type.String({ pattern: "^/" })),
    json_schema: Type.Optional(JsonSchema),
    regex: Type.Optional(Type.String()),
    numeric_tolerance: Type.Optional(
      Type.Object({ expected: Type.Unknown(), tolerance: Type.Number({ minimum: 0 }) }, closed),
    ),
    exact: Type.Optional(Type.Unknown()),
    /** All of these, and nothing else. */
    findings: Type.Optional(Type.Array(ExpectedFinding)),
  },
  closed,
);
export type Expectation = Type.Static<typeof Expectation>;

export const EvalCase = Type.Object(
  {
    id: Type.String({ minLength: 1, maxLength: 100 }),
    weight: Type.Optional(Type.Number({ exclusiveMinimum: 0, maximum: 1000 })),
    secret: Type.Optional(Type.Boolean()),
    timeout_seconds: Type.Optional(Seconds),
    input: Type.Unknown(),
    expect: Expectation,
  },
  closed,
);
export type EvalCase = Type.Static<typeof EvalCase>;

/** The operator's file for one capability. */
export const EvalSuite = Type.Object(
  {
    description: Type.String({ minLength: 1 }),
    /** With these, its tools may review changes, and are sent the files that match. */
    reviews: Type.Optional(Type.Array(Type.String({ minLength: 1 }), { minItems: 1 })),
    /** An endpoint's owner can read the input of a secret case. A command has no network. */
    commands_only: Type.Optional(Type.Boolean()),
    case_timeout_seconds: Type.Optional(Seconds),
    total_timeout_seconds: Type.Optional(Seconds),
    cases: Type.Array(EvalCase, { minItems: 1, maxItems: 500 }),
  },
  closed,
);
export type EvalSuite = Type.Static<typeof EvalSuite>;

/** A suite as anyone may read it. */
export const SuiteView = Type.Object({
  capability: Type.String(),
  description: Type.String(),
  reviews: nullable(Strings),
  cases: Type.Array(EvalCase),
  secret_cases: Count,
});
export type SuiteView = Type.Static<typeof SuiteView>;

/** Of a secret case only its number, its weight and whether it passed are kept. */
export const CaseResult = Type.Object({
  id: Type.String(),
  secret: Type.Boolean(),
  weight: Type.Number(),
  passed: Type.Boolean(),
  duration_ms: Type.Optional(Count),
  detail: Type.Optional(Type.String()),
});
export type CaseResult = Type.Static<typeof CaseResult>;

export const EvalRun = Type.Object({
  id: Id,
  name: Type.String(),
  version: Type.String(),
  capability: Type.String(),
  trigger: Type.Enum(["push", "reset", "manual", "schedule"]),
  state: Type.Enum(["queued", "running", "done", "failed"]),
  cases: Type.Array(CaseResult),
  total_cases: Count,
  /** Null until it is done. */
  reliability: nullable(Share),
  /** Why it failed, which is never the tool's fault and changes no score. */
  error: nullable(Type.String()),
  queued_at: Timestamp,
  finished_at: nullable(Timestamp),
});
export type EvalRun = Type.Static<typeof EvalRun>;
