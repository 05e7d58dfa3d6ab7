import { BREAK, HOLE } from "./built-text.ts";

/** A stretch of SQL that a parameter can stand for. */
export interface ValueSpan {
  start: number;
  end: number;
  /** What the parameter must hold, with its holes: the inside of the quotes. */
  shape: string;
  isQuoted: boolean;
}

const TOKEN = /'[^']{0,500}'|"[^"]{0,500}"|\0|--|\/\*|['";]/g;
const COMPARES = /(?:[^-<>@#][<>]|=|<>|\bI?LIKE)\s?$/i;
const IN_VALUES = /\bVALUES\s?\((?:[^()]{0,2000},)?\s?$/i;
const IN_LIST = /\bIN\s?\((?:[^()]{0,2000},)?\s?$/i;
const ENDS_VALUE = /^(?:$|[\s),;<])/;
/** In a join's condition, either side may be a column. */
const IN_JOIN = /\bON\s(?![\s\S]{0,2000}\bWHERE\b)/i;

/** The values that the holes of a statement are, in order. Nothing if any hole is something else, such as a name. */
export function valueSpans(sql: string): ValueSpan[] | undefined {
  const spans: ValueSpan[] = [];
  for (const { 0: token, index: start } of sql.matchAll(TOKEN)) {
    const end = start + token.length;
    const [before, after] = [sql.slice(0, start), sql.slice(end)].map((part) =>
      part.replaceAll(BREAK, "").replace(/\s+/g, " "),
    ) as [string, string];
    if (/^(--|\/\*|['"])$/.test(token) || (token === ";" && after.trim())) return undefined;
    if (!token.includes(HOLE)) continue;
    const isQuoted = token.startsWith("'");
    const near = before.slice(-2000);
    const isValue = COMPARES.test(near.slice(-9)) || IN_VALUES.test(near) || (isQuoted && IN_LIST.test(near));
    if (token.startsWith('"') || !isValue || !ENDS_VALUE.test(after) || (!isQuoted && IN_JOIN.test(near)))
      return undefined;
    spans.push({ start, end, shape: (isQuoted ? token.slice(1, -1) : token).replaceAll(BREAK, ""), isQuoted });
  }
  return spans;
}

/** Code that by its words gives SQL, or a value that is already quoted. */
export const mayHoldSql = (code: string): boolean =>
  /col(umn)?s?\b|field|table|clause|sql|expr|cond|quot|escap|placeh|join\(|\?|\bif\b/i.test(code);
