import { numbered } from "../../../contracts/campaigns/board.ts";
import { maskedOutput } from "../../../graph/mask.ts";
import { secondsLeft } from "../agenda.ts";
import { baseOf, contextOf, restoreCommit } from "../commits.ts";
import type { TaskContext } from "../ports.ts";
import { SYSTEM } from "../rules.ts";
import { timeLimited } from "../time-limit.ts";
import { runRepair } from "./gate.ts";
import { openJournal, type Report } from "./journal.ts";
import { runMetric } from "./metric.ts";

export async function writeResult(
  { write }: Pick<TaskContext, "write">,
  seq: number,
  { summary, ...report }: Report,
): Promise<void> {
  const body = { details: [], flags: [], seconds: 0, jobs: [], ...report };
  await write(({ append }) =>
    append({ kind: "result", author: SYSTEM, summary, links: [{ relation: "reports", seq }], body }),
  );
}

/** Executes a run's pinned commit, or goes on with one that another worker began. */
export async function executeRun(context: TaskContext, seq: number): Promise<void> {
  const { charter, runs } = context.board;
  const commit = await restoreCommit(context, numbered(runs, seq)?.commit ?? "");
  const journal = await openJournal(context, seq);
  const { criterion } = charter;
  const limit = timeLimited(context, secondsLeft(context.board));
  const running =
    criterion.kind === "repair"
      ? runRepair(limit.context, journal, commit)
      : runMetric(limit.context, journal, criterion, commit);
  const report = await running.catch((error): Report => {
    if (!limit.isUp()) throw error;
    return { outcome: "unexecuted", summary: "The campaign's time ran out before the run ended." };
  });
  const baseline = await contextOf(context, baseOf(charter), charter.baseline);
  await writeResult(context, seq, {
    ...(await maskedOutput(baseline, context.executor, report)),
    seconds: limit.elapsed(),
    jobs: journal.jobIds(),
  });
}
