import Type from "typebox";
import { nullable } from "../api/common.ts";
import { ChangedFile } from "../change/change-profile.ts";
import { Count, Percent, Strings, Timestamp } from "../common/envelope.ts";
import { Verdict } from "../decision/decision.ts";
import { Charter } from "./charter.ts";

/** An entry's number in its campaign's ledger. It also names the hypothesis, run, finding or turn that it starts. */
export const Seq = Type.Integer({ minimum: 1, maximum: 2 ** 31 - 1 });

export const Link = Type.Object({
  relation: Type.Enum([
    "tests",
    "reports",
    "judges",
    "cites",
    "reviews",
    "answers",
    "cancels",
    "combines",
    "publishes",
  ]),
  seq: Seq,
});
export type Link = Type.Static<typeof Link>;

/** Only `met` and `not_met` are evidence about an idea. */
export const RunOutcome = Type.Enum(["met", "not_met", "refused", "unexecuted", "incomplete", "unknown", "cancelled"]);
export type RunOutcome = Type.Static<typeof RunOutcome>;

export const Measurement = Type.Object({
  baseline: Type.Array(Type.Number()),
  candidate: Type.Array(Type.Number()),
  /** Of the medians, as a share of the baseline's. Above 0 is better, whichever way the goal points. */
  gain: Type.Number(),
  /** How often chance alone would part the two sides this far. */
  p_value: Type.Number(),
});
export type Measurement = Type.Static<typeof Measurement>;

export const GateEvidence = Type.Object({ decision: Verdict, score: nullable(Percent), tests_passed: Count });
export type GateEvidence = Type.Static<typeof GateEvidence>;

export const Assessment = Type.Enum(["refuted", "inconclusive", "unexecuted"]);

const BODIES = {
  opening: Type.Object({ charter: Charter }),
  proposal: Type.Object({}),
  run_request: Type.Object({
    /** Null when it was refused, and so not kept. */
    commit: nullable(Type.String()),
    /** From the baseline, with secrets masked. */
    files: Type.Array(ChangedFile),
    /** What code could not tell from a cheat. */
    flags: Strings,
  }),
  result: Type.Object({
    outcome: RunOutcome,
    details: Strings,
    flags: Strings,
    seconds: Type.Number({ minimum: 0 }),
    /** As the executor names them. */
    jobs: Strings,
    gate: Type.Optional(GateEvidence),
    measurement: Type.Optional(Measurement),
  }),
  assessment: Type.Object({ verdict: Assessment }),
  finding: Type.Object({}),
  question: Type.Object({}),
  steering: Type.Object({ action: Type.Enum(["steer", "answer", "stop", "cancel", "accept", "reject"]) }),
  critique: Type.Object({ verdict: Type.Enum(["accept", "block"]) }),
  publication: Type.Object({ branch: nullable(Type.String()), url: nullable(Type.String()) }),
  turn_start: Type.Object({ agent: Type.String() }),
  turn_end: Type.Object({
    agent: Type.String(),
    /** `silent` wrote nothing; `exhausted` met the end of a budget; `interrupted` lost its worker, or was stopped. */
    ending: Type.Enum(["finished", "silent", "failed", "exhausted", "interrupted"]),
    tokens: Count,
    seconds: Type.Number({ minimum: 0 }),
    /** The worktree as the agent left it. */
    draft: nullable(Type.String()),
  }),
};
type Bodies = { [Kind in keyof typeof BODIES]: Type.Static<(typeof BODIES)[Kind]> };
export type EntryKind = keyof Bodies;
export type BodyOf<Kind extends EntryKind> = Bodies[Kind];

const common = {
  seq: Seq,
  /** An agent's name, `integrator`, `system`, or `user:` and a name. */
  author: Type.String(),
  turn: nullable(Seq),
  summary: Type.String(),
  links: Type.Array(Link),
  at: Timestamp,
};
type Common = Type.Static<Type.TObject<typeof common>>;

export type EntryOf<Kind extends EntryKind> = Common & { kind: Kind; body: Bodies[Kind] };
export type Entry = { [Kind in EntryKind]: EntryOf<Kind> }[EntryKind];
export const Entry = Type.Unsafe<Entry>(
  Type.Union(Object.entries(BODIES).map(([kind, body]) => Type.Object({ ...common, kind: Type.Literal(kind), body }))),
);

/** An entry before the ledger has numbered it. */
export type Draft = {
  [Kind in EntryKind]: Pick<EntryOf<Kind>, "kind" | "author" | "summary" | "body"> &
    Partial<Pick<Common, "turn" | "links">>;
}[EntryKind];

export function linked({ links = [] }: Pick<Draft, "links">, relation: Link["relation"]): number | undefined {
  return links.find((link) => link.relation === relation)?.seq;
}

/** The one word that says how an entry came out, where it has one. */
export function verdictOf({ body }: Entry): string | undefined {
  if ("outcome" in body) return body.outcome;
  if ("verdict" in body) return body.verdict;
  return "action" in body ? body.action : undefined;
}
