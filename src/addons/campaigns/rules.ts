import { type Board, type CampaignRun, isUndecided, numbered } from "../../contracts/campaigns/board.ts";
import { type Draft, type EntryKind, linked } from "../../contracts/campaigns/entries.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { closure, INTEGRATOR, submissionsLeft } from "./agenda.ts";

export const SYSTEM = "system";

/** An agent has no tool for any other kind. This is the same table, held against every write. */
const AUTHORITY: Record<string, EntryKind[]> = {
  implementer: ["proposal", "run_request", "assessment", "finding", "question"],
  [INTEGRATOR]: ["proposal", "run_request", "assessment", "finding"],
  critic: ["critique"],
  [SYSTEM]: ["result", "publication", "turn_start", "turn_end"],
  user: ["opening", "steering"],
};

type Objection = string | false | undefined | null;
type DraftOf<Kind extends EntryKind> = Extract<Draft, { kind: Kind }>;

function toJudging(run: CampaignRun | undefined, author: string): Objection {
  if (run?.agent !== author) return "You have no such run.";
  if (!run.outcome) return `Run ${run.seq} has no result yet. End your turn: you are woken when it has.`;
  return run.judged && `Run ${run.seq} has already been judged.`;
}

export function objectionToRun(board: Board, author: string, hypothesis: number | undefined): Objection {
  if (numbered(board.hypotheses, hypothesis)?.agent !== author) return "Propose a hypothesis of your own first.";
  const outstanding = board.runs.find(({ agent, outcome }) => agent === author && !outcome);
  if (outstanding) return `Your run ${outstanding.seq} is outstanding. End your turn: you are woken by its result.`;
  return closure(board) ?? (submissionsLeft(board) === 0 && "The campaign has no submissions left.");
}

function toSteering(board: Board, draft: DraftOf<"steering">): Objection {
  switch (draft.body.action) {
    case "stop":
      return board.stopped;
    case "steer":
      return closure(board);
    case "answer":
      return closure(board) ?? (!numbered(board.questions, linked(draft, "answers")) && "That is no open question.");
    case "cancel":
      return numbered(board.runs, linked(draft, "cancels"))?.outcome !== null && "That is no outstanding run.";
    default: {
      const finding = numbered(board.findings, linked(draft, "reviews"));
      return finding ? !isUndecided(finding) && `The finding is already ${finding.state}.` : "That is no finding.";
    }
  }
}

const RULES: { [Kind in EntryKind]?: (board: Board, draft: DraftOf<Kind>) => Objection } = {
  opening: (board) => board.entries > 0 && "A campaign's charter is fixed.",
  run_request: (board, draft) => objectionToRun(board, draft.author, linked(draft, "tests")),
  result: (board, draft) => numbered(board.runs, linked(draft, "reports"))?.outcome !== null && "The run has ended.",
  assessment(board, draft) {
    // Findings that do not merge never come to a run.
    if (draft.author === INTEGRATOR && linked(draft, "tests")) return undefined;
    const run = numbered(board.runs, linked(draft, "judges"));
    const isEvidence = run?.outcome === "met" || run?.outcome === "not_met";
    const overreach = draft.body.verdict === "refuted" && !isEvidence;
    return (
      toJudging(run, draft.author) || (overreach && `A run that is ${run?.outcome} is no evidence against the idea.`)
    );
  },
  finding(board, draft) {
    const run = numbered(board.runs, linked(draft, "cites"));
    const unmet =
      run?.outcome !== "met" && `Only a run that met the criterion supports a finding; this is ${run?.outcome}.`;
    return toJudging(run, draft.author) || unmet;
  },
  critique: (board, draft) =>
    numbered(board.findings, linked(draft, "reviews"))?.state !== "in_review" && "That is no finding in review.",
  steering: toSteering,
};

/** Throws an `InputError` unless the board, as it stands, can take this entry from this author. */
export function admit(board: Board, draft: Draft): void {
  const role = board.agents.find(({ name }) => name === draft.author)?.role ?? draft.author.split(":")[0] ?? "";
  if (!AUTHORITY[role]?.includes(draft.kind)) throw new InputError(`${draft.author} may not write a ${draft.kind}.`);
  const objection = RULES[draft.kind]?.(board, draft as never);
  if (objection) throw new InputError(objection);
}
