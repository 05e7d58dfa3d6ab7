import type { Board } from "../../../contracts/campaigns/board.ts";
import type { Masker } from "../../../tools/review/secrets/masker.ts";
import type { TaskContext } from "../ports.ts";
import type { Worktree } from "../worktree.ts";

/** Whose turn it is. Tools take the author from here, never from their arguments. */
export interface TurnContext {
  context: TaskContext;
  agent: string;
  turn: number;
  worktree: Worktree;
  mask: Masker;
  currentBoard(): Promise<Board>;
}
