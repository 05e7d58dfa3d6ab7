import type { Ranking } from "../../contracts/proof/backtest.ts";

export interface Ranked {
  value: number;
  bad: boolean;
}

const TOP_PERCENTS = [5, 10, 25, 50];
const RESAMPLES = 1000;

/**
 * The share of bad commits caught against the share of commits gated, highest value first. Commits that tie make one
 * straight step, which is what gating them in a random order would give on average.
 */
export function gainCurve(items: Ranked[]): [gated: number, caught: number][] {
  const sorted = items.toSorted((a, b) => b.value - a.value);
  const bad = sorted.filter((item) => item.bad).length;
  const points: [number, number][] = [[0, 0]];
  let caught = 0;
  for (const [index, item] of sorted.entries()) {
    caught += Number(item.bad);
    if (sorted[index + 1]?.value !== item.value) points.push([(index + 1) / sorted.length, caught / bad]);
  }
  return points;
}

function caughtAt(curve: [number, number][], gated: number): number {
  const after = curve.findIndex(([share]) => share >= gated);
  const [[x0, y0], [x1, y1]] = [curve[after - 1] ?? [0, 0], curve[after] ?? [1, 1]];
  return y0 + ((y1 - y0) * (gated - x0)) / (x1 - x0);
}

/** The chance that a bad commit ranks above a good one, a tie counting half. It follows from the curve's area. */
function aucOf(items: Ranked[]): number {
  const curve = gainCurve(items);
  const area = curve.reduce((sum, [x, y], index) => {
    const [lastX, lastY] = curve[index - 1] ?? [0, 0];
    return sum + ((x - lastX) * (y + lastY)) / 2;
  }, 0);
  const badShare = items.filter(({ bad }) => bad).length / items.length;
  return (area - badShare / 2) / (1 - badShare);
}

const rounded = (value: number): number => Math.round(value * 1000) / 1000 + 0;

/** `items` must hold both bad and good commits. */
export function rankingOf(by: Ranking["by"], items: Ranked[]): Ranking {
  const curve = gainCurve(items);
  const caught = TOP_PERCENTS.map((top) => ({ top_percent: top, share: rounded(caughtAt(curve, top / 100)) }));
  return { by, caught, auc: rounded(aucOf(items)) };
}

/** How much better `first` ranks the same commits than `second`, and how sure that is. The same on every run. */
export function advantageOf(first: Ranked[], second: Ranked[]): { auc: number; low: number; high: number } {
  let state = 1;
  const draw = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state % first.length;
  };
  const gaps = Array.from({ length: RESAMPLES }, () => {
    const picks = first.map(draw);
    const resampled = (items: Ranked[]): number => aucOf(picks.flatMap((index) => items[index] ?? []));
    return resampled(first) - resampled(second);
  })
    .filter(Number.isFinite)
    .sort((a, b) => a - b);
  const quantile = (share: number): number => rounded(gaps[Math.floor(share * gaps.length)] ?? 0);
  return { auc: rounded(aucOf(first) - aucOf(second)), low: quantile(0.025), high: quantile(0.975) };
}
