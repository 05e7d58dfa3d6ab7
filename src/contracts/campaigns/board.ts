import Type from "typebox";
import { nullable } from "../api/common.ts";
import { Count, Strings } from "../common/envelope.ts";
import { Charter } from "./charter.ts";
import { Assessment, GateEvidence, Measurement, RunOutcome, Seq } from "./entries.ts";

export const CampaignStatus = Type.Enum(["active", "blocked", "stopped", "done"]);
export type CampaignStatus = Type.Static<typeof CampaignStatus>;

export const Agent = Type.Object({
  name: Type.String(),
  role: Type.Enum(["implementer", "critic"]),
  /** Entries that concern it and that it has not had a turn on. */
  news: Type.Array(Seq),
  /** The turn that is under way. */
  turn: nullable(Seq),
  turns_ended: Count,
  /** The kinds of entry that it has written in that turn. */
  wrote: Strings,
  interruptions: Count,
  /** The commit at which its next worktree starts. */
  draft: nullable(Type.String()),
});
export type Agent = Type.Static<typeof Agent>;

const claim = { seq: Seq, agent: Type.String(), summary: Type.String() };

export const Hypothesis = Type.Object({
  ...claim,
  state: Type.Enum(["proposed", "testing", "supported", ...Assessment.enum, "rejected", "abandoned"]),
  /** Of the integrator's, the findings that it merges. */
  combines: Type.Array(Seq),
});
export type Hypothesis = Type.Static<typeof Hypothesis>;

export const CampaignRun = Type.Object({
  ...claim,
  hypothesis: Seq,
  commit: nullable(Type.String()),
  flags: Strings,
  /** Null while it is outstanding. */
  outcome: nullable(RunOutcome),
  /** The entry that gave the outcome. */
  result: nullable(Seq),
  /** It has an assessment or a finding. */
  judged: Type.Boolean(),
  gate: nullable(GateEvidence),
  measurement: nullable(Measurement),
});
export type CampaignRun = Type.Static<typeof CampaignRun>;

export const CampaignFinding = Type.Object({
  ...claim,
  hypothesis: Seq,
  run: Seq,
  state: Type.Enum(["in_review", "needs_person", "blocked", "rejected", "accepted", "unpublished", "published"]),
  branch: nullable(Type.String()),
  url: nullable(Type.String()),
});
export type CampaignFinding = Type.Static<typeof CampaignFinding>;

/** Where a campaign stands. All of it follows from the ledger's entries. */
export const Board = Type.Object({
  charter: Charter,
  entries: Count,
  status: CampaignStatus,
  /** Why it is not active. */
  reason: nullable(Type.String()),
  stopped: nullable(Type.String()),
  /** What went wrong in a turn. Steering clears it. */
  fault: nullable(Type.String()),
  /** The budget that a turn ran out of. */
  exhausted: nullable(Type.String()),
  spent: Type.Object({ tokens: Count, seconds: Type.Number() }),
  agents: Type.Array(Agent),
  hypotheses: Type.Array(Hypothesis),
  runs: Type.Array(CampaignRun),
  findings: Type.Array(CampaignFinding),
  /** Those not yet answered. */
  questions: Type.Array(Type.Object(claim)),
});
export type Board = Type.Static<typeof Board>;

export function numbered<Item extends { seq: number }>(items: Item[], seq: number | undefined): Item | undefined {
  return items.find((item) => item.seq === seq);
}

/** A person may still accept or reject it. */
export function isUndecided({ state }: CampaignFinding): boolean {
  return ["in_review", "needs_person", "blocked", "unpublished"].includes(state);
}
