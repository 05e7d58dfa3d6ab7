import type { Analysed } from "../../../../analysis/engine/analyse.ts";
import type { Slots } from "../../../../analysis/engine/compose.ts";
import type { Library } from "../../../../analysis/library/schema.ts";

export interface Job {
  language: Library["language"];
  team: Library[];
  cacheDir: string;
  /** A thread keeps what it has summarised for as long as its jobs are of one scan. */
  scan: number;
  round: number;
  slots: Slots;
  paths: string[];
}

/** A thread waits for the reply to a question. A program's key lets it read the cache itself. */
export type Request = { question: string } | { keyOf: string } | { program: string };
export type FileResult = Analysed | { failure: string };
export type Message = Request | { path: string; result: string } | { isDone: true };

export interface KeyReply {
  key?: string;
  /** What it is about to ask. */
  answers: [question: string, answer: unknown][];
}
