import type { Board } from "../contracts/campaigns/board.ts";
import { type Entry, verdictOf } from "../contracts/campaigns/entries.ts";
import { plain } from "./terminal.ts";

const INDENT = " ".repeat(6);

/** Nothing for the start and the ordinary end of a turn. */
export function entryLines(entry: Entry): string[] {
  const { seq, kind, author, summary, body } = entry;
  if (kind === "turn_start" || (kind === "turn_end" && body.ending === "finished")) return [];
  const what = [kind, verdictOf(entry) ?? []].flat().join(": ").replaceAll("_", " ");
  const notes = [
    ...("details" in body ? body.details : []),
    ...("files" in body
      ? body.files.map(({ path, loc_added, loc_removed }) => `${path} +${loc_added} -${loc_removed}`)
      : []),
    ...("flags" in body ? body.flags.map((flag) => `Flagged: ${flag}`) : []),
    ...("url" in body && body.url ? [body.url] : []),
  ];
  return [
    `${`${seq}`.padStart(4)}  ${plain(author)}, ${what}. ${plain(summary)}`,
    ...notes.map((note) => `${INDENT}- ${plain(note)}`),
  ];
}

export function standingLine({ status, reason }: Board): string {
  return `${status.toUpperCase()}${reason ? `  ${plain(reason)}` : ""}`;
}

export function boardLines(board: Board): string[] {
  const { charter, spent, runs, hypotheses, findings } = board;
  const { submissions, tokens, minutes } = charter.budget;
  const row = (noun: string, { seq, state, agent, summary }: (typeof hypotheses | typeof findings)[number]): string =>
    `  ${noun} ${seq}, ${state.replaceAll("_", " ")} (${agent}): ${plain(summary)}`;
  return [
    "",
    standingLine(board),
    ...hypotheses.map((each) => row("Hypothesis", each)),
    ...findings.map((each) => row("Finding", each)),
    `  Spent: ${runs.length} of ${submissions} submissions, ${spent.tokens} of ${tokens} tokens, ${(spent.seconds / 60).toFixed(1)} of ${minutes} minutes.`,
  ];
}
