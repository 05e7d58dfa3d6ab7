import type { BacktestCommit, HistoryTrial, Ranking } from "../../contracts/proof/backtest.ts";
import { advantageOf, type Ranked, rankingOf } from "./ranking.ts";

const FEWEST_OF_EACH_KIND = 5;
const FIT = { steps: 2000, rate: 0.2, penalty: 0.01 };

export const isBad = ({ repairs }: BacktestCommit): boolean => repairs.length > 0;

export function rankedBy(commits: BacktestCommit[], measure: (commit: BacktestCommit) => number): Ranked[] {
  return commits.map((commit) => ({ value: measure(commit), bad: isBad(commit) }));
}

/** The score, and what it has to beat. */
export function baselineRankings(commits: BacktestCommit[]): Ranking[] {
  return [
    rankingOf(
      "score",
      rankedBy(commits, ({ score }) => score),
    ),
    rankingOf(
      "lines_changed",
      rankedBy(commits, ({ lines_changed }) => lines_changed),
    ),
    rankingOf(
      "chance",
      rankedBy(commits, () => 0),
    ),
  ];
}

/** A constant, then each part of the signal on a logarithmic scale. */
function featuresOf({ history }: BacktestCommit): number[] {
  const { past_fixes = 0, churn = 0, folders = 0, scatter = 0, missing_companions = [] } = history ?? {};
  return [1, ...[past_fixes, churn, folders, scatter, missing_companions.length].map(Math.log1p)];
}

const dot = (a: number[], b: number[]): number => a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);

/** Logistic regression by gradient descent, with a small ridge penalty. */
function fit(examples: { features: number[]; bad: boolean }[]): number[] {
  let weights = examples[0]?.features.map(() => 0) ?? [];
  const columns = weights.map((_, index) => examples.map(({ features }) => features[index] ?? 0));
  for (let step = 0; step < FIT.steps; step++) {
    const errors = examples.map(({ features, bad }) => 1 / (1 + Math.exp(-dot(weights, features))) - Number(bad));
    weights = weights.map((weight, index) => {
      const slope = dot(errors, columns[index] ?? []) / examples.length + (index > 0 ? FIT.penalty * weight : 0);
      return weight - FIT.rate * slope;
    });
  }
  return weights;
}

/** Fits the history signal on the earlier half of `commits`, and judges it on the later. */
export function tryHistorySignal(commits: BacktestCommit[]): HistoryTrial | null {
  const half = Math.floor(commits.length / 2);
  const [earlier, later] = [commits.slice(0, half), commits.slice(half)];
  // A repair made in the later half was not known when the fit would have been made.
  const known = new Set(earlier.map(({ commit }) => commit));
  const examples = earlier.map((commit) => ({
    features: featuresOf(commit),
    bad: commit.repairs.some(({ by }) => known.has(by)),
  }));
  const fitted_on = { commits: earlier.length, bad: examples.filter(({ bad }) => bad).length };
  const judged_on = { commits: later.length, bad: later.filter(isBad).length };
  const tooFew = ({ commits: all, bad }: typeof fitted_on): boolean => Math.min(bad, all - bad) < FEWEST_OF_EACH_KIND;
  if (tooFew(fitted_on) || tooFew(judged_on)) return null;

  const weights = fit(examples);
  const byHistory = rankedBy(later, (commit) => dot(weights, featuresOf(commit)));
  const advantage = advantageOf(
    byHistory,
    rankedBy(later, ({ lines_changed }) => lines_changed),
  );
  const rankings = [rankingOf("history", byHistory), ...baselineRankings(later)];
  return { fitted_on, judged_on, rankings, advantage, beats_lines_changed: advantage.low > 0 };
}
