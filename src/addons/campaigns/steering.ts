import type { SteeringRequest } from "../../contracts/api/campaigns.ts";
import { type Agent, type Board, isUndecided } from "../../contracts/campaigns/board.ts";
import type { Link } from "../../contracts/campaigns/entries.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { appendAudit } from "../../db/access/audit.ts";
import { findTurn, readEntries } from "../../db/campaigns/campaigns.ts";
import type { Db } from "../../db/connection/transaction.ts";
import { type OpenLedger, withLedger } from "./ledger.ts";
import { SYSTEM } from "./rules.ts";

type Action = SteeringRequest["action"];

/** For the actions that need no words of their own. */
const SUMMARIES: Partial<Record<Action, string>> = {
  stop: "Stopped the campaign.",
  cancel: "Cancelled the run.",
  accept: "Accepted the finding.",
};

function subjectsOf(board: Board, action: Action): [Link["relation"], string, { seq: number }[]] | undefined {
  if (action === "answer") return ["answers", "open question", board.questions];
  if (action === "cancel") return ["cancels", "outstanding run", board.runs.filter(({ outcome }) => !outcome)];
  if (action === "accept" || action === "reject")
    return ["reviews", "open finding", board.findings.filter(isUndecided)];
  return undefined;
}

function linksOf(board: Board, { action, entry }: SteeringRequest): Link[] {
  const subjects = subjectsOf(board, action);
  if (!subjects) return [];
  const [relation, noun, candidates] = subjects;
  const seq = entry ?? (candidates.length === 1 ? candidates[0]?.seq : undefined);
  if (seq !== undefined) return [{ relation, seq }];
  const numbers = candidates.map((each) => each.seq).join(", ");
  throw new InputError(numbers ? `Say which ${noun} you mean: ${numbers}.` : `The campaign has no ${noun}.`);
}

/** A stop takes each turn from its worker, which can then no longer write what the turn spent. */
async function endOpenTurns({ tx, append }: OpenLedger, id: string, agents: Agent[]): Promise<void> {
  for (const { name, turn } of agents) {
    if (turn === null) continue;
    const [start] = await readEntries(tx, id, turn - 1);
    const seconds = start ? Math.max(0, Date.now() - Date.parse(start.at)) / 1000 : 0;
    const tokens = (await findTurn(tx, id, turn))?.tokens ?? 0;
    const body = { agent: name, ending: "interrupted", tokens, seconds, draft: null } as const;
    await append({ kind: "turn_end", author: SYSTEM, turn, summary: `The turn of ${name} was stopped.`, body });
  }
}

/** A person's word. The ledger is the only way to control a campaign. */
export function steerCampaign(db: Db, id: string, request: SteeringRequest, actor: string): Promise<Board> {
  const { action } = request;
  const summary = request.text?.trim() || SUMMARIES[action];
  if (!summary) throw new InputError(`To ${action}, give a text for the agents to read.`);
  return withLedger(db, id, async (ledger) => {
    const links = linksOf(ledger.board, request);
    const { agents } = ledger.board;
    const entry = await ledger.append({ kind: "steering", author: actor, summary, links, body: { action } });
    if (action === "stop") await endOpenTurns(ledger, id, agents);
    const { repo } = ledger.board.charter;
    await appendAudit(ledger.tx, { actor, action: `campaign.${action}`, repo, payload: { campaign: id, entry } });
    return ledger.board;
  });
}
