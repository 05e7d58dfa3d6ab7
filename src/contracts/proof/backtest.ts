import Type from "typebox";
import { nullable } from "../api/common.ts";
import { Transition } from "../change/event.ts";
import { HistorySignal } from "../change/history-signal.ts";
import { Count, Percent, Strings, Timestamp } from "../common/envelope.ts";
import { GuardId, Verdict } from "../decision/decision.ts";
import { VerdictCounts } from "./replay.ts";

const Share = Type.Number({ minimum: 0, maximum: 1 });

/** A later commit that reverted this one, or a fix that changed lines which this one wrote. Inferred, not known. */
export const Repair = Type.Object({ kind: Type.Enum(["revert", "fix"]), by: Type.String() });
export type Repair = Type.Static<typeof Repair>;

export const BacktestCommit = Type.Object({
  commit: Type.String(),
  date: Timestamp,
  title: Type.String(),
  score: Percent,
  /** Lockfiles and generated files aside. */
  lines_changed: Count,
  /** One for each policy. */
  decisions: Type.Array(Verdict),
  /** Under the first policy. */
  guards: Type.Array(GuardId),
  /** The rule of each finding. */
  rules: Strings,
  history: nullable(HistorySignal),
  /** A commit with any is called bad. */
  repairs: Type.Array(Repair),
});
export type BacktestCommit = Type.Static<typeof BacktestCommit>;

export const Ranking = Type.Object({
  by: Type.Enum(["score", "lines_changed", "history", "chance"]),
  /** The share of bad commits among the top percent. Commits that tie at the cut count in proportion. */
  caught: Type.Array(Type.Object({ top_percent: Percent, share: Share })),
  /** The chance that a bad commit ranks above a good one. */
  auc: Share,
});
export type Ranking = Type.Static<typeof Ranking>;

export const HistoryTrial = Type.Object({
  /** The earlier commits, labelled by what was known when the last of them was made. */
  fitted_on: Type.Object({ commits: Count, bad: Count }),
  judged_on: Type.Object({ commits: Count, bad: Count }),
  /** On the later commits alone. */
  rankings: Type.Array(Ranking),
  /** Its AUC less that of lines changed, with a 95% bootstrap interval. */
  advantage: Type.Object({ auc: Type.Number(), low: Type.Number(), high: Type.Number() }),
  beats_lines_changed: Type.Boolean(),
});
export type HistoryTrial = Type.Static<typeof HistoryTrial>;

export const Backtest = Type.Object({
  schema_version: Type.Literal("1"),
  repository: Type.String(),
  transition: Transition,
  ran_tests: Type.Boolean(),
  /** Labels are inferred from reverts and from blame. */
  labels: Type.Literal("inferred"),
  bad: Count,
  policies: Type.Array(Type.Object({ name: Type.String(), verdicts: VerdictCounts, bad_stopped: Count })),
  guards: Type.Array(Type.Object({ id: GuardId, commits: Count })),
  /** Noisiest first: by the commits that it fired on and that nobody later repaired. */
  rules: Type.Array(Type.Object({ rule: Type.String(), findings: Count, commits: Count, good_commits: Count })),
  /** Empty unless there are both bad and good commits. */
  rankings: Type.Array(Ranking),
  /** Null when either half has too few bad commits. */
  history: nullable(HistoryTrial),
  notes: Strings,
  /** Oldest first. */
  commits: Type.Array(BacktestCommit),
  not_gated: Type.Array(Type.Object({ commit: Type.String(), reason: Type.String() })),
});
export type Backtest = Type.Static<typeof Backtest>;
