import Type from "typebox";
import { type AgentTool, agentTool } from "../../../contracts/api/agent-tool.ts";
import { closed } from "../../../contracts/api/index.ts";
import { type Board, numbered } from "../../../contracts/campaigns/board.ts";
import { Words } from "../../../contracts/campaigns/charter.ts";
import { Assessment, type Draft, type Link, Seq } from "../../../contracts/campaigns/entries.ts";
import { InputError } from "../../../contracts/common/errors.ts";
import { readEntries } from "../../../db/campaigns/campaigns.ts";
import { describeEntry } from "../assignment.ts";
import { objectionToRun } from "../rules.ts";
import { appendSubmission, prepareSubmission } from "../submission.ts";
import type { TurnContext } from "./turn-context.ts";

const Summary = Type.Object({ summary: Words }, closed);
const Assess = Type.Object({ verdict: Assessment, summary: Words }, closed);
const Question = Type.Object({ question: Words }, closed);
const Critique = Type.Object({ verdict: Type.Enum(["accept", "block"]), summary: Words }, closed);
const EntryNumber = Type.Object({ entry: Seq }, closed);
const Nothing = Type.Object({}, closed);

type Unsigned<Each = Draft> = Each extends Draft ? Omit<Each, "author"> : never;

async function post(
  { context, agent, turn, mask }: TurnContext,
  draftFor: (board: Board) => Unsigned,
): Promise<string> {
  const seq = await context.write(({ board, append }) => {
    const draft = draftFor(board);
    return append({ ...draft, summary: mask(draft.summary), author: agent, turn });
  });
  return `Written as entry ${seq}.`;
}

/** A link to the agent's own latest, which is what it means: it has one hypothesis and one run at a time. */
function toLatest({ agent }: TurnContext, relation: Link["relation"], items: { agent: string; seq: number }[]): Link[] {
  const seq = items.findLast((item) => item.agent === agent)?.seq;
  return seq === undefined ? [] : [{ relation, seq }];
}

async function requestRun(turnContext: TurnContext, summary: string): Promise<string> {
  const { context, agent: author, turn, worktree } = turnContext;
  const board = await turnContext.currentBoard();
  const links = toLatest(turnContext, "tests", board.hypotheses);
  const objection = objectionToRun(board, author, links[0]?.seq);
  if (objection) throw new InputError(objection);
  const submission = await prepareSubmission(context, await worktree.exportTree("committed"), summary);
  const seq = await context.write((ledger) => appendSubmission(ledger, { author, turn, summary, links }, submission));
  if (submission.refusals.length > 0) throw new InputError(`Run ${seq} was refused. ${submission.refusals.join(" ")}`);
  return `Run ${seq} is queued. End your turn: you are woken by its result.`;
}

export function implementerTools(turnContext: TurnContext): AgentTool[] {
  return [
    agentTool({
      name: "propose",
      description: "State a hypothesis: what you will change, and why that should meet the criterion.",
      input: Summary,
      run: ({ summary }) => post(turnContext, () => ({ kind: "proposal", summary, body: {} })),
    }),
    agentTool({
      name: "request_run",
      description: "Have your latest hypothesis tested on what you have committed. The summary is the commit's title.",
      input: Summary,
      run: ({ summary }) => requestRun(turnContext, turnContext.mask(summary)),
    }),
    agentTool({
      name: "assess",
      description: "Say what your latest run means when it did not meet the criterion, and what you will try next.",
      input: Assess,
      run: ({ verdict, summary }) =>
        post(turnContext, ({ runs }) => ({
          kind: "assessment",
          summary,
          links: toLatest(turnContext, "judges", runs),
          body: { verdict },
        })),
    }),
    agentTool({
      name: "post_finding",
      description: "Claim what your latest run shows, once it has met the criterion.",
      input: Summary,
      run: ({ summary }) =>
        post(turnContext, ({ runs }) => ({
          kind: "finding",
          summary,
          links: toLatest(turnContext, "cites", runs),
          body: {},
        })),
    }),
    agentTool({
      name: "ask",
      description: "Ask a person, when you are stuck, disagree with the criterion or have nothing left to try.",
      input: Question,
      run: ({ question }) => post(turnContext, () => ({ kind: "question", summary: question, body: {} })),
    }),
  ];
}

export function criticTools(turnContext: TurnContext, finding: number): AgentTool[] {
  const links: Link[] = [{ relation: "reviews", seq: finding }];
  return [
    agentTool({
      name: "critique",
      description: "Accept the finding, or block it and say what is wrong or what evidence it lacks.",
      input: Critique,
      run: ({ verdict, summary }) => post(turnContext, () => ({ kind: "critique", summary, links, body: { verdict } })),
    }),
  ];
}

export function ledgerReaders({ context, currentBoard }: TurnContext): AgentTool[] {
  return [
    agentTool({
      name: "read_board",
      description: "Read who is trying what, and where each run and finding now stands.",
      input: Nothing,
      readOnly: true,
      async run() {
        const { hypotheses, runs, findings, questions } = await currentBoard();
        return { hypotheses, runs, findings, questions };
      },
    }),
    agentTool({
      name: "read_entry",
      description: "Read one entry of the ledger in full. A run request comes with its diff.",
      input: EntryNumber,
      readOnly: true,
      async run({ entry: seq }) {
        const entry = numbered(await readEntries(context.db, context.id, seq - 1), seq);
        if (!entry) throw new InputError("The ledger has no such entry.");
        return describeEntry(entry, "full");
      },
    }),
  ];
}
