import type { Agent, Board, CampaignFinding } from "../../contracts/campaigns/board.ts";

export const INTEGRATOR = "integrator";

/** A piece of work that a board calls for. It ends by writing an entry after which the board no longer does. */
export type Task =
  | { kind: "turn"; agent: string; nth: number }
  | { kind: "run" | "conclude" | "publish"; seq: number }
  | { kind: "integrate"; findings: number[] };

const isAccepted = ({ state }: CampaignFinding): boolean => ["accepted", "unpublished", "published"].includes(state);

/** It now waits for someone else, so nothing is lost if its turn is cut short. */
export function hasHandedOff({ wrote }: Agent): boolean {
  return ["run_request", "finding", "question", "critique"].includes(wrote.at(-1) ?? "");
}

export function submissionsLeft({ charter, runs }: Board): number {
  return charter.budget.submissions - runs.length;
}

export function secondsLeft({ charter, spent }: Board): number {
  return charter.budget.minutes * 60 - spent.seconds;
}

/** Why no agent will have another turn, whatever anyone says. */
export function closure(board: Board): string | null {
  const { charter, spent, findings } = board;
  if (charter.criterion.kind === "repair" && findings.some(isAccepted)) return "A repair was accepted.";
  if (spent.tokens >= charter.budget.tokens) return "The budget of tokens is spent.";
  if (secondsLeft(board) <= 0) return "The budget of time is spent.";
  return board.stopped ?? board.exhausted;
}

function hasWork(board: Board, { name, role, news }: Agent): boolean {
  if (role === "critic") return board.findings.some(({ state }) => state === "in_review");
  const own = <Item extends { agent: string }>(items: Item[]): Item[] => items.filter(({ agent }) => agent === name);
  const waits =
    own(board.runs).some(({ outcome }) => !outcome) ||
    own(board.findings).some(({ state }) => state === "in_review") ||
    own(board.questions).length > 0;
  const hasResult = own(board.runs).some(({ judged, result }) => !judged && news.includes(result ?? 0));
  return !waits && (hasResult || (news.length > 0 && submissionsLeft(board) > 0));
}

/** An implementer's later finding builds on its earlier ones, so only the latest of each is merged. */
function toCombine(board: Board): number[] | undefined {
  const accepted = board.findings.filter((finding) => isAccepted(finding) && finding.agent !== INTEGRATOR);
  const parts = [...new Map(accepted.map(({ agent, seq }) => [agent, seq])).values()].sort((a, b) => a - b);
  const tried = board.hypotheses.some(({ combines }) => `${combines}` === `${parts}`);
  const busy = board.runs.some(({ agent, judged }) => agent === INTEGRATOR && !judged);
  return parts.length > 1 && !tried && !busy && submissionsLeft(board) > 0 ? parts : undefined;
}

export function tasksOf(board: Board): Task[] {
  const open = !closure(board) && !board.fault;
  const findings = open && toCombine(board);
  return [
    ...board.agents
      .filter((agent) => agent.turn !== null || (open && hasWork(board, agent)))
      .map(({ name, turns_ended }): Task => ({ kind: "turn", agent: name, nth: turns_ended + 1 })),
    ...board.runs.flatMap(({ seq, agent, outcome, judged }): Task[] => {
      if (!outcome) return [{ kind: "run", seq }];
      return agent === INTEGRATOR && !judged ? [{ kind: "conclude", seq }] : [];
    }),
    ...(findings ? [{ kind: "integrate" as const, findings }] : []),
    ...board.findings.flatMap(({ seq, state }): Task[] => (state === "accepted" ? [{ kind: "publish", seq }] : [])),
  ];
}

/** `blocked` means that nothing will happen until a person acts. */
export function standingOf(board: Board): Pick<Board, "status" | "reason"> {
  const blocked = (reason: string): Pick<Board, "status" | "reason"> => ({ status: "blocked", reason });
  const closed = closure(board);
  if (board.stopped) return { status: "stopped", reason: board.stopped };
  if (board.fault && !closed) return blocked(board.fault);
  if (tasksOf(board).length > 0) return { status: "active", reason: null };

  const [question] = board.questions;
  if (question && !closed) return blocked(`${question.agent} asks: ${question.summary}`);
  const failed = board.findings.find(({ state }) => state === "unpublished");
  if (failed) return blocked(`Finding ${failed.seq} could not be published. Accept it again to retry.`);
  const succeeded = board.findings.some(isAccepted);
  const waiting = board.findings.find(({ state }) => state === "needs_person" || state === "in_review");
  if (waiting && !(closed && succeeded))
    return blocked(`Finding ${waiting.seq} waits for a person to accept or reject it.`);

  const spent = submissionsLeft(board) === 0 ? "The submissions are spent." : null;
  const reason = closed ?? spent ?? (succeeded ? "Every agent has finished." : null);
  return reason ? { status: "done", reason } : blocked("No agent has anything left to act on. Steer, or stop.");
}
