import type { Grammar } from "../names.ts";

/** Puts `text` in place of the characters from `start` up to `end`. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

/** Source that the grammar could not read in full. */
export interface Faulty {
  text: string;
  /** Whether these characters lie on or beside a line that did not parse. */
  isAtFault(start: number, end: number): boolean;
  /** Whether this character is outside strings and comments. */
  isCode(index: number): boolean;
}

/**
 * A language outgrows its grammar. This gives the same program in forms that the grammar knows, with each line where
 * it was, and leaves real mistakes alone.
 */
export type Respeller = (source: Faulty, grammar: Grammar) => string | Promise<string>;

/** A form, and what to write for it. */
export type Respelling = [pattern: RegExp, text: string | ((match: RegExpExecArray) => TextEdit | undefined)];

const lineBreaksOf = (text: string): string => text.replace(/[^\n]+/g, "");

/** Keeps the line breaks of what it replaces. An edit that begins inside another is dropped. */
export function withEdits(text: string, edits: TextEdit[]): string {
  let [result, done] = ["", 0];
  for (const { start, end, text: fresh } of edits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start < done) continue;
    result += text.slice(done, start) + fresh + lineBreaksOf(text.slice(start, end));
    done = end;
  }
  return result + text.slice(done);
}

/** The edits for each form that stands in code where the parse failed. */
export function editsFor({ text, isAtFault, isCode }: Faulty, respellings: Respelling[]): TextEdit[] {
  return respellings.flatMap(([pattern, fresh]) =>
    [...text.matchAll(pattern)].flatMap((match) => {
      const [start, end] = [match.index, match.index + match[0].length];
      if (!isCode(start)) return [];
      const edit = typeof fresh === "string" ? { start, end, text: fresh } : fresh(match);
      return edit && isAtFault(start, Math.max(end, edit.end)) ? edit : [];
    }),
  );
}

const MAX_BRACKET_LENGTH = 4000;

/** For a match that ends with an opening bracket: where that opens and closes, and how many commas are its own. */
export function bracketAfter(match: RegExpExecArray): { open: number; close: number; commas: number } | undefined {
  const open = match.index + match[0].length - 1;
  let [depth, commas] = [0, 0];
  const tokens = /"(?:[^"\\\n]|\\.){0,200}"|'(?:[^'\\\n]|\\.){0,200}'|[()[\]{},]/g;
  for (const { 0: token, index } of match.input.slice(open, open + MAX_BRACKET_LENGTH).matchAll(tokens)) {
    if ("([{".includes(token)) depth++;
    else if (")]}".includes(token) && --depth === 0) return { open, close: open + index, commas };
    else if (token === "," && depth === 1) commas++;
  }
  return undefined;
}
