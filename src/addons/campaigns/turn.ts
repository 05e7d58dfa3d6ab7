import type { AgentTool } from "../../contracts/api/agent-tool.ts";
import { type Agent, type Board, numbered } from "../../contracts/campaigns/board.ts";
import type { BodyOf } from "../../contracts/campaigns/entries.ts";
import { InputError, messageOf } from "../../contracts/common/errors.ts";
import { chargeTurn, findCampaign, findTurn, insertTurn, readEntries } from "../../db/campaigns/campaigns.ts";
import { GitError } from "../../git/command.ts";
import { masked } from "../../graph/mask.ts";
import { oneLine } from "../../reporters/markdown-text.ts";
import { describeFile } from "../../tools/change/profile.ts";
import type { ToolContext } from "../../tools/change/workspace.ts";
import { type Masker, secretMasker } from "../../tools/review/secrets/masker.ts";
import { hasHandedOff, secondsLeft } from "./agenda.ts";
import { setupFor } from "./agent-choice.ts";
import { BudgetSpent } from "./agents/agent-runner.ts";
import { play } from "./agents/index.ts";
import { findingInReview, renderAssignment, renderDiff } from "./assignment.ts";
import { baseOf, contextOf, restoreCommit } from "./commits.ts";
import type { TaskContext } from "./ports.ts";
import { SYSTEM } from "./rules.ts";
import { keepDraft } from "./submission.ts";
import { timeLimited } from "./time-limit.ts";
import { fileEditors, fileReaders } from "./tools/file-tools.ts";
import { criticTools, implementerTools, ledgerReaders } from "./tools/ledger-tools.ts";
import type { TurnContext } from "./tools/turn-context.ts";
import { openWorktree } from "./worktree.ts";

const LONGEST_TURN_SECONDS = 1800;
const LONGEST_WORDS = 600;
const MOST_FILES_LISTED = 100;

type Ending = Partial<Pick<BodyOf<"turn_end">, "ending" | "seconds" | "draft">> & { said: string };

const agentOn = (board: Board, name: string): Agent => board.agents.find((agent) => agent.name === name) as Agent;

/** `ending` is what went wrong, if anything did. It counts only if the agent had not yet handed its work in. */
export function endTurn(
  { write, id }: Pick<TaskContext, "write" | "id">,
  name: string,
  { said, seconds = 0, draft = null, ...outcome }: Ending,
): Promise<number> {
  return write(async ({ tx, board, append }) => {
    const agent = agentOn(board, name);
    const fault = outcome.ending === "failed" && hasHandedOff(agent) ? undefined : outcome.ending;
    const ending = fault ?? (agent.wrote.length > 0 ? "finished" : "silent");
    const words = oneLine(said, LONGEST_WORDS);
    const summary = {
      finished: `${name} ended its turn. ${words}`,
      silent: `${name} wrote nothing in its turn. ${words && `It said: ${words}`}`,
      failed: `The turn of ${name} failed: ${words}`,
      exhausted: words,
      interrupted: `The turn of ${name} was lost with its worker.`,
    }[ending].trim();
    const tokens = (await findTurn(tx, id, agent.turn ?? 0))?.tokens ?? 0;
    const body = { agent: name, ending, tokens, seconds, draft };
    return append({ kind: "turn_end", author: SYSTEM, turn: agent.turn, summary, body });
  });
}

async function materialOf({ board }: TaskContext, held: ToolContext): Promise<Record<string, string>> {
  if (board.charter.criterion.kind === "research") {
    return { Files: [...held.workspace.head.files.keys()].slice(0, MOST_FILES_LISTED).join("\n") };
  }
  const files = (await held.workspace.changes()).map(describeFile);
  return { "The change that was held": renderDiff(await masked(held.workspace, files)) };
}

/** A role is its tools: it has none for what it may not do. */
function toolsOf(turnContext: TurnContext, finding: number | undefined): AgentTool[] {
  const own = finding
    ? criticTools(turnContext, finding)
    : [...implementerTools(turnContext), ...fileEditors(turnContext)];
  return [...own, ...fileReaders(turnContext), ...ledgerReaders(turnContext)];
}

interface Started {
  agent: Agent;
  turn: number;
  assignment: string;
  board: Board;
}

async function startTurn(context: TaskContext, name: string, held: ToolContext, mask: Masker): Promise<Started> {
  const material = await materialOf(context, held);
  return context.write(async ({ tx, board, append }) => {
    const agent = agentOn(board, name);
    const assignment = mask(renderAssignment(board, await readEntries(tx, context.id), agent, material));
    const summary = `${name} began a turn.`;
    const turn = await append({ kind: "turn_start", author: SYSTEM, summary, body: { agent: name } });
    await insertTurn(tx, context.id, turn, assignment);
    return { agent, turn, assignment, board };
  });
}

async function playTurn(turnContext: TurnContext, { agent, assignment, board }: Started): Promise<string> {
  const { context, turn } = turnContext;
  const { charter, spent } = board;
  const finding = agent.role === "critic" ? findingInReview(board) : undefined;
  const setup = setupFor(context.roster, (finding && charter.critic) || charter.implementer);
  const charge = async (tokens: number): Promise<void> => {
    if ((await chargeTurn(context.db, context.id, turn, tokens)) >= charter.budget.tokens) throw new BudgetSpent();
  };
  const tools = await context.serveTools(toolsOf(turnContext, finding?.seq));
  const tokensLeft = charter.budget.tokens - spent.tokens;
  return play(setup, { ...turnContext, assignment, tools, tokensLeft, charge }).finally(tools.close);
}

/** A critic gets the commit under review, and an implementer the one that it left off at. */
async function turnContextOf(
  context: TaskContext,
  { agent, turn, board }: Started,
  mask: Masker,
): Promise<TurnContext> {
  const isCritic = agent.role === "critic";
  const commit = isCritic ? numbered(board.runs, findingInReview(board)?.run)?.commit : agent.draft;
  const start = commit ? await restoreCommit(context, commit) : board.charter.baseline;
  const worktree = await openWorktree(context, start, isCritic ? "read" : "write");
  const currentBoard = async (): Promise<Board> => (await findCampaign(context.db, context.id))?.board ?? board;
  return { context, agent: agent.name, turn, worktree, mask, currentBoard };
}

/** Null when there is nothing new to keep, or the agent has left its worktree broken or too large. */
async function draftOf({ context, agent, worktree, currentBoard }: TurnContext): Promise<string | null> {
  const board = await currentBoard();
  try {
    return await keepDraft(
      context,
      await worktree.exportTree("working"),
      agentOn(board, agent).draft ?? board.charter.baseline,
    );
  } catch (error) {
    if (error instanceof InputError || error instanceof GitError) return null;
    throw error;
  }
}

/** A critic has nothing to write once a person has decided its finding. */
async function wasOvertaken({ currentBoard }: TurnContext, { agent, board }: Started): Promise<boolean> {
  if (agent.role !== "critic") return false;
  return numbered((await currentBoard()).findings, findingInReview(board)?.seq)?.state !== "in_review";
}

export async function takeTurn(context: TaskContext, name: string): Promise<void> {
  const { charter } = context.board;
  const held = await contextOf(context, baseOf(charter), charter.baseline);
  const mask = await secretMasker(held.workspace);
  const started = await startTurn(context, name, held, mask);

  const limit = timeLimited(context, Math.min(secondsLeft(started.board), LONGEST_TURN_SECONDS));
  let turnContext: TurnContext | undefined;
  let ending: Ending;
  try {
    turnContext = await turnContextOf(limit.context, started, mask);
    ending = { said: mask(await playTurn(turnContext, started)) };
  } catch (error) {
    context.signal.throwIfAborted();
    const said = limit.isUp() ? "it ran out of time." : mask(messageOf(error));
    ending =
      error instanceof BudgetSpent
        ? { ending: "exhausted", said: "The budget of tokens is spent." }
        : { ending: "failed", said };
  }
  if (turnContext && (await wasOvertaken(turnContext, started))) ending = { ending: "finished", said: ending.said };
  const draft =
    turnContext && started.agent.role === "implementer" && !limit.isUp() ? await draftOf(turnContext) : null;
  await endTurn(context, name, { ...ending, seconds: limit.elapsed(), draft });
}
