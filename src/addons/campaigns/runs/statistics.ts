import type { MetricCriterion } from "../../../contracts/campaigns/charter.ts";
import type { Measurement } from "../../../contracts/campaigns/entries.ts";

/** Stricter than the usual 5%, since a campaign makes many attempts. */
export const SIGNIFICANCE = 0.02;

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

/** The ways to pick `count` of `ranks`, from `start` on, that add up to `least` or more. */
function waysToReach(ranks: number[], count: number, least: number, start = 0): number {
  if (count === 0) return Number(least <= 0);
  let ways = 0;
  for (let index = start; index <= ranks.length - count; index++) {
    ways += waysToReach(ranks, count - 1, least - (ranks[index] ?? 0), index + 1);
  }
  return ways;
}

/** The exact one-sided Mann-Whitney test. It goes by ranks, so one slow repeat neither makes nor hides a gain. */
function chanceOfLead(ahead: number[], behind: number[]): number {
  const all = [...ahead, ...behind];
  const ranks = all.map((value) => all.reduce((rank, other) => rank + Math.sign(value - other), 0));
  const lead = ranks.slice(0, ahead.length).reduce((a, b) => a + b);
  return waysToReach(ranks, ahead.length, lead) / waysToReach(ranks, ahead.length, Number.NEGATIVE_INFINITY);
}

export function compareSamples(goal: MetricCriterion["goal"], baseline: number[], candidate: number[]): Measurement {
  const [ahead, behind] = goal === "max" ? [candidate, baseline] : [baseline, candidate];
  // From a baseline of 0, the gain is the difference itself.
  const gain = (median(ahead) - median(behind)) / (Math.abs(median(baseline)) || 1);
  return { baseline, candidate, gain, p_value: chanceOfLead(ahead, behind) };
}

export function isRealGain({ gain, p_value }: Measurement, minGain: number): boolean {
  return p_value <= SIGNIFICANCE && gain > 0 && gain >= minGain;
}
