import type { HistorySignal } from "../contracts/change/history-signal.ts";
import { counted } from "../contracts/common/wording.ts";

/** The history signal as sentences, not yet escaped. None for a change that touches no code. */
export function describeHistory(history: HistorySignal | undefined): string[] {
  if (!history?.folders) return [];
  const { churn, commits_read, past_fixes, folders, hotspots, missing_companions } = history;
  const [worst] = hotspots;
  return [
    `${churn} of the last ${counted(commits_read, "commit")} touched this code, with ${counted(past_fixes, "fix", "fixes")}` +
      (worst ? ` (${worst.fixes} in ${worst.path}).` : "."),
    ...(folders > 1 ? [`It is spread over ${folders} folders.`] : []),
    ...missing_companions.map(
      ({ path, usually_with, together, changes }) =>
        `${path} is unchanged, though it changed with ${usually_with} ${together} times out of ${changes}.`,
    ),
  ];
}
