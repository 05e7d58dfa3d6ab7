import { InputError } from "../contracts/errors.ts";
import { holdTask } from "../db/campaign-tasks.ts";
import { LeaseLost } from "../db/leases.ts";
import type { CampaignRow, TaskRow } from "../db/schema/campaigns.ts";
import type { Task } from "./agenda.ts";
import { concludeIntegration, integrate, recordIntegration } from "./integrator.ts";
import { withLedger } from "./ledger.ts";
import type { CampaignPorts, Shift } from "./ports.ts";
import { publishFinding, writePublication } from "./publication.ts";
import { executeRun, writeResult } from "./runs/index.ts";
import { endTurn, takeTurn } from "./turn.ts";

export interface Claim {
  campaign: CampaignRow;
  row: TaskRow;
  leaseSeconds: number;
  signal: AbortSignal;
}

function withoutRepository(ports: CampaignPorts, { campaign, row, leaseSeconds, signal }: Claim): Omit<Shift, "repo"> {
  const { id, board, conditions } = campaign;
  const write: Shift["write"] = (work) =>
    withLedger(ports.db, id, async (ledger) => {
      if (!(await holdTask(ledger.tx, row, leaseSeconds))) throw new LeaseLost("This worker no longer holds the task.");
      return work(ledger);
    });
  return { ...ports, id, board, conditions, signal, write };
}

/** Does one task, up to the entry that ends it. It may be begun again, by any worker, until that is written. */
export async function workTask(ports: CampaignPorts, claim: Claim): Promise<unknown> {
  const task: Task = JSON.parse(claim.row.key);
  const desk = withoutRepository(ports, claim);
  const { charter, agents } = desk.board;
  if (task.kind === "conclude") return concludeIntegration(desk, task.seq);
  if (task.kind === "turn" && agents.some(({ name, turn }) => name === task.agent && turn !== null)) {
    return endTurn(desk, task.agent, { ending: "interrupted", said: "" });
  }
  return ports.withRepository(charter, claim.signal, (repo) => {
    const shift = { ...desk, repo };
    if (task.kind === "turn") return takeTurn(shift, task.agent);
    if (task.kind === "integrate") return integrate(shift, task.findings);
    return task.kind === "run" ? executeRun(shift, task.seq) : publishFinding(shift, task.seq);
  });
}

/** Ends a task that cannot be done, with the reason on the ledger. */
export async function giveUpTask(ports: CampaignPorts, claim: Claim, reason: string): Promise<unknown> {
  const task: Task = JSON.parse(claim.row.key);
  const desk = withoutRepository(ports, claim);
  switch (task.kind) {
    case "turn":
      return endTurn(desk, task.agent, { ending: "failed", said: reason });
    case "run":
      return writeResult(desk, task.seq, {
        outcome: "unexecuted",
        summary: "The run could not be made.",
        details: [reason],
      });
    case "publish":
      return writePublication(desk, task.seq, `Could not publish: ${reason}`, { branch: null, url: null });
    case "integrate":
      return recordIntegration(desk, task.findings, new InputError(reason));
    case "conclude":
      return concludeIntegration(desk, task.seq);
  }
}
