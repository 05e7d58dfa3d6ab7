import fc from "fast-check";
import { expect, test } from "vitest";
import type { BacktestCommit } from "../../../../src/contracts/proof/backtest.ts";
import { rankingOf } from "../../../../src/proof/backtest/ranking.ts";
import { tryHistorySignal } from "../../../../src/proof/backtest/trial.ts";

const ranked = (value: (index: number) => number, bad: number[]) =>
  Array.from({ length: 20 }, (_, index) => ({ value: value(index), bad: bad.includes(index) }));

test.each([
  ["a perfect order", ranked((index) => -index, [0, 1]), [0.5, 1, 1, 1]],
  ["a tie at the cut", ranked((index) => Number(index < 4), [0, 19]), [0.125, 0.25, 0.531, 0.688]],
  ["nothing but ties", ranked(() => 0, [0, 1]), [0.05, 0.1, 0.25, 0.5]],
])("the share caught with %s", (_name, items, shares) => {
  expect(rankingOf("score", items).caught.map(({ share }) => share)).toEqual(shares);
});

test("AUC is the share of pairs in which the bad commit ranks higher", () => {
  const values = fc.array(fc.nat(5), { minLength: 1, maxLength: 20 });
  const property = fc.property(values, values, (bad, good) => {
    const wins = bad.flatMap((a) => good.map((b) => (Math.sign(a - b) + 1) / 2));
    const items = [...bad.map((value) => ({ value, bad: true })), ...good.map((value) => ({ value, bad: false }))];
    expect(rankingOf("score", items).auc).toBeCloseTo(wins.reduce((a, b) => a + b) / wins.length, 2);
  });
  fc.assert(property, { seed: 8 });
});

/** Every fourth commit is bad, and touches often fixed code. */
function history(repairedBy: (index: number) => number, lines: (bad: boolean) => number): BacktestCommit[] {
  return Array.from({ length: 80 }, (_, index) => {
    const bad = index % 4 === 0;
    const signal = { commits_read: 9, churn: 9, past_fixes: bad ? 8 : 1, folders: 1, scatter: 0 };
    return {
      ...{ commit: `c${index}`, date: "", title: "", score: 0, decisions: [], guards: [], rules: [] },
      lines_changed: lines(bad),
      history: { ...signal, hotspots: [], missing_companions: [] },
      repairs: bad ? [{ kind: "fix", by: `c${repairedBy(index)}` }] : [],
    };
  });
}

test("the history signal beats lines changed only where it ranks better", () => {
  const next = (index: number) => index + 1;
  expect(tryHistorySignal(history(next, () => 10))).toMatchObject({
    beats_lines_changed: true,
    advantage: { auc: 0.5 },
  });
  expect(tryHistorySignal(history(next, Number))).toMatchObject({ beats_lines_changed: false, advantage: { auc: 0 } });
});

test("the fit does not learn from repairs made after the earlier half", () => {
  expect(tryHistorySignal(history(() => 79, Number))).toBeNull();
});
