import { InputError } from "../../contracts/common/errors.ts";
import { holdTask } from "../../db/campaigns/campaign-tasks.ts";
import { LeaseLost } from "../../db/queue/leases.ts";
import type { CampaignRow, TaskRow } from "../../db/schema/campaigns.ts";
import type { Task } from "./agenda.ts";
import { concludeIntegration, integrate, recordIntegration } from "./integrator.ts";
import { withLedger } from "./ledger.ts";
import type { CampaignPorts, TaskContext } from "./ports.ts";
import { publishFinding, writePublication } from "./publication.ts";
import { executeRun, writeResult } from "./runs/index.ts";
import { endTurn, takeTurn } from "./turn.ts";

export interface Claim {
  campaign: CampaignRow;
  row: TaskRow;
  leaseSeconds: number;
  signal: AbortSignal;
}

function withoutRepository(
  ports: CampaignPorts,
  { campaign, row, leaseSeconds, signal }: Claim,
): Omit<TaskContext, "repo"> {
  const { id, board, conditions } = campaign;
  const write: TaskContext["write"] = (work) =>
    withLedger(ports.db, id, async (ledger) => {
      if (!(await holdTask(ledger.tx, row, leaseSeconds))) throw new LeaseLost("This worker no longer holds the task.");
      return work(ledger);
    });
  return { ...ports, id, board, conditions, signal, write };
}

/** Does one task, up to the entry that ends it. It may be begun again, by any worker, until that is written. */
export async function workTask(ports: CampaignPorts, claim: Claim): Promise<unknown> {
  const task: Task = JSON.parse(claim.row.key);
  const claimed = withoutRepository(ports, claim);
  const { charter, agents } = claimed.board;
  if (task.kind === "conclude") return concludeIntegration(claimed, task.seq);
  if (task.kind === "turn" && agents.some(({ name, turn }) => name === task.agent && turn !== null)) {
    return endTurn(claimed, task.agent, { ending: "interrupted", said: "" });
  }
  return ports.withRepository(charter, claim.signal, (repo) => {
    const context = { ...claimed, repo };
    if (task.kind === "turn") return takeTurn(context, task.agent);
    if (task.kind === "integrate") return integrate(context, task.findings);
    return task.kind === "run" ? executeRun(context, task.seq) : publishFinding(context, task.seq);
  });
}

/** Ends a task that cannot be done, with the reason on the ledger. */
export async function giveUpTask(ports: CampaignPorts, claim: Claim, reason: string): Promise<unknown> {
  const task: Task = JSON.parse(claim.row.key);
  const claimed = withoutRepository(ports, claim);
  switch (task.kind) {
    case "turn":
      return endTurn(claimed, task.agent, { ending: "failed", said: reason });
    case "run":
      return writeResult(claimed, task.seq, {
        outcome: "unexecuted",
        summary: "The run could not be made.",
        details: [reason],
      });
    case "publish":
      return writePublication(claimed, task.seq, `Could not publish: ${reason}`, { branch: null, url: null });
    case "integrate":
      return recordIntegration(claimed, task.findings, new InputError(reason));
    case "conclude":
      return concludeIntegration(claimed, task.seq);
  }
}
