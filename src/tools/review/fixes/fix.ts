import type { Finding } from "../../../contracts/review/findings.ts";
import type { PlainNode } from "../../../languages/syntax/plain-tree.ts";
import type { Place } from "../../../languages/syntax/walk.ts";

/** Puts `text` in place of what stands between two offsets. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

export interface Fix {
  advice: string;
  /** Only where the change is surely right. Their line breaks are LF, whatever the file's. */
  edits?: Edit[];
}

/** A finding in its file. */
export interface Site {
  finding: Finding;
  /** The first part of its rule. */
  language: string;
  text: string;
  /** The offsets between which its lines lie. */
  start: number;
  end: number;
  /** The nodes that begin on its lines, and the calls that reach them. None unless the file parses as it stands. */
  places: Place[];
  /** The texts of the manifests above the file, and of the project's modules that are named for a database. */
  surroundings(): Promise<string[]>;
}

export type Fixer = (site: Site) => Fix | undefined | Promise<Fix | undefined>;

const LONGEST_QUOTE = 60;

export const replacing = ({ start, end }: Pick<PlainNode, "start" | "end">, text: string): Edit => ({
  start,
  end,
  text,
});
export const inserting = (at: number, text: string): Edit => ({ start: at, end: at, text });

/** Code as a sentence shows it. What is long is left out whole, since half of a secret could not be masked. */
export function shown(code: string): string {
  const flat = code.replace(/\s+/g, " ");
  return flat.length > LONGEST_QUOTE || flat.includes("`") ? "the value" : `\`${flat}\``;
}

export const lineStart = (text: string, offset: number): number =>
  offset > 0 ? text.lastIndexOf("\n", offset - 1) + 1 : 0;

/** Where the next line begins, or the text ends. */
export const nextLine = (text: string, offset: number): number => text.indexOf("\n", offset) + 1 || text.length;

export const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), offset))?.[0] ?? "";
