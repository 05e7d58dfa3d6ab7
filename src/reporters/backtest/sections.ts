import { counted } from "../../contracts/common/wording.ts";
import type { Backtest, BacktestCommit, Ranking } from "../../contracts/proof/backtest.ts";

/** What the text and the page both say. Nothing in it is escaped yet. */
export interface Section {
  title: string;
  prose?: string[];
  /** The first row is the heading. */
  table?: string[][];
}

export const RANKING_NAMES: Record<Ranking["by"], string> = {
  score: "risk score",
  lines_changed: "lines changed",
  history: "history signal",
  chance: "chance",
};
const MOST_ROWS = 10;

const percent = (share: number): string => `${Math.round(share * 100)}%`;
const shareOf = (count: number, total: number): string =>
  total ? `${count} (${((count / total) * 100).toFixed(1)}%)` : "0";
const signed = (value: number): string => `${value > 0 ? "+" : ""}${value.toFixed(2)}`;

export function headline({ repository, commits, transition }: Backtest): string {
  const span = [commits[0], commits.at(-1)].map((commit) => commit?.date.slice(0, 10)).join(" to ");
  return `${repository}: ${counted(commits.length, "commit")}, ${span}, ${transition.from_env} → ${transition.to_env}`;
}

function rankingTable(rankings: Ranking[]): string[][] {
  return [
    ["ranked by", ...(rankings[0]?.caught ?? []).map(({ top_percent }) => `top ${top_percent}%`), "AUC"],
    ...rankings.map(({ by, caught, auc }) => [
      RANKING_NAMES[by],
      ...caught.map(({ share }) => percent(share)),
      auc.toFixed(2),
    ]),
  ];
}

/** The riskiest of `commits`. */
function commitSection(title: string, commits: BacktestCommit[], most: number): Section[] {
  if (commits.length === 0) return [];
  const rows = commits
    .toSorted((a, b) => b.score - a.score)
    .slice(0, most)
    .map(({ commit, score, decisions, guards, repairs, title: subject }) => {
      const later = repairs.some(({ kind }) => kind === "revert") ? "reverted" : repairs.length > 0 ? "fixed" : "";
      return [commit.slice(0, 10), String(score), decisions.join(" / "), guards.join(", "), later, subject];
    });
  const heading = ["commit", "risk", "verdict", "guards", "later", "title"];
  const count = commits.length > most ? `the riskiest ${most} of ${commits.length}` : commits.length;
  return [{ title: `${title} (${count})`, table: [heading, ...rows] }];
}

function verdictSection({ policies, commits, bad, guards }: Backtest): Section {
  const fired = guards.map(({ id, commits: count }) => `${id} on ${count}`);
  return {
    title: "Verdicts",
    table: [
      ["", "promoted", "held", "escalated", "bad commits stopped"],
      ...policies.map(({ name, verdicts: { promote, hold, escalate }, bad_stopped }) => [
        name,
        ...[promote, hold, escalate].map((count) => shareOf(count, commits.length)),
        `${bad_stopped} of ${bad}`,
      ]),
    ],
    prose: fired.length > 0 ? [`Guards fired: ${fired.join(", ")}.`] : [],
  };
}

function caughtSection({ rankings, bad, commits }: Backtest): Section {
  const labels = `${bad} of ${counted(commits.length, "commit")} count as bad: a later one reverted it, or a fix changed lines that it wrote. These labels are inferred from commit messages and blame, and recent commits have had less time to be fixed.`;
  if (rankings.length === 0) return { title: "Bad commits", prose: [labels] };
  return {
    title: "Bad commits caught by gating the top share",
    table: rankingTable(rankings),
    prose: [labels, "AUC is the chance that a bad commit ranks above a good one."],
  };
}

function historySection({ history }: Backtest): Section {
  if (!history)
    return { title: "History signal", prose: ["Too few bad commits to fit it on one half and judge it on the other."] };
  const { fitted_on, judged_on, advantage, beats_lines_changed } = history;
  return {
    title: "History signal, judged on the later half",
    table: rankingTable(history.rankings),
    prose: [
      `Fitted on the earlier ${fitted_on.commits} commits (${fitted_on.bad} known to be bad by then), judged on the later ${judged_on.commits} (${judged_on.bad} bad).`,
      `It ${beats_lines_changed ? "beats" : "does not clearly beat"} lines changed: ${signed(advantage.auc)} AUC, 95% interval ${signed(advantage.low)} to ${signed(advantage.high)}.`,
    ],
  };
}

export function sectionsOf(report: Backtest, mostRows: number = MOST_ROWS): Section[] {
  const { rules, commits, notes, not_gated } = report;
  const noisiest = rules
    .slice(0, mostRows)
    .map((row) => [row.rule, row.findings, row.commits, row.good_commits].map(String));
  const stopped = commits.filter(({ decisions }) => decisions[0] !== "promote");
  const disputed = commits.filter(({ decisions }) => new Set(decisions).size > 1);
  const skipped = not_gated.slice(0, mostRows).map(({ commit, reason }) => `${commit.slice(0, 10)}: ${reason}`);
  return [
    verdictSection(report),
    caughtSection(report),
    historySection(report),
    ...(rules.length > 0
      ? [{ title: "Noisiest rules", table: [["rule", "findings", "commits", "of them good"], ...noisiest] }]
      : []),
    ...commitSection("Held or escalated", stopped, mostRows),
    ...commitSection("Where the policies differ", disputed, mostRows),
    ...(skipped.length > 0 ? [{ title: `Not gated (${not_gated.length})`, prose: skipped }] : []),
    ...(notes.length > 0 ? [{ title: "Notes", prose: notes }] : []),
  ];
}
