import type { Board } from "../../contracts/campaigns/board.ts";
import type { Masker } from "../../tools/review/secrets/masker.ts";
import type { Shift } from "../ports.ts";
import type { Worktree } from "../worktree.ts";

/** Whose turn it is. Tools take the author from here, never from their arguments. */
export interface Seat {
  shift: Shift;
  agent: string;
  turn: number;
  worktree: Worktree;
  mask: Masker;
  currentBoard(): Promise<Board>;
}
