import { numbered } from "../../contracts/campaigns/board.ts";
import { masked } from "../../graph/mask.ts";
import { secondsLeft } from "../agenda.ts";
import { baseOf, contextOf, restoreCommit } from "../commits.ts";
import type { Shift } from "../ports.ts";
import { SYSTEM } from "../rules.ts";
import { timeLimited } from "../time-limit.ts";
import { runRepair } from "./gate.ts";
import { openJournal, type Report } from "./journal.ts";
import { runMetric } from "./metric.ts";

export async function writeResult(
  { write }: Pick<Shift, "write">,
  seq: number,
  { summary, ...report }: Report,
): Promise<void> {
  const body = { details: [], flags: [], seconds: 0, jobs: [], ...report };
  await write(({ append }) =>
    append({ kind: "result", author: SYSTEM, summary, links: [{ relation: "reports", seq }], body }),
  );
}

/** Executes a run's pinned commit, or goes on with one that another worker began. */
export async function executeRun(shift: Shift, seq: number): Promise<void> {
  const { charter, runs } = shift.board;
  const commit = await restoreCommit(shift, numbered(runs, seq)?.commit ?? "");
  const journal = await openJournal(shift, seq);
  const { criterion } = charter;
  const limit = timeLimited(shift, secondsLeft(shift.board));
  const running =
    criterion.kind === "repair"
      ? runRepair(limit.shift, journal, commit)
      : runMetric(limit.shift, journal, criterion, commit);
  const report = await running.catch((error): Report => {
    if (!limit.isUp()) throw error;
    return { outcome: "unexecuted", summary: "The campaign's time ran out before the run ended." };
  });
  const { workspace } = await contextOf(shift, baseOf(charter), charter.baseline);
  await writeResult(shift, seq, {
    ...(await masked(workspace, report)),
    seconds: limit.elapsed(),
    jobs: journal.jobIds(),
  });
}
