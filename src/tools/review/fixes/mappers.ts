import { HOLE } from "./built-text.ts";
import { type Fixer, shown } from "./fix.ts";
import { mayHoldSql, valueSpans } from "./sql-values.ts";

const PASTED = /\$\{(\s{0,9}[\w.]{1,200}\s{0,9})\}/g;
const NOT_SQL = /<\/?[a-z][^<>]{0,500}>|\]\]>|["+]/g;

/** MyBatis pastes `${name}` into a statement, and binds `#{name}`. */
export const fixMapper: Fixer = ({ text, start, end, language }) => {
  const lines = text.slice(start, end);
  const holes = [...lines.matchAll(PASTED)];
  if (language !== "java" || holes.length === 0) return undefined;
  const edits = holes.flatMap(({ 0: whole, 1: name = "", index }) => {
    const blank = (part: string): string =>
      part
        .replace(NOT_SQL, " ")
        .replace(/&[lg]t;/g, " =")
        .replace(PASTED, "0");
    const [before, after] = [
      blank(lines.slice(0, index)),
      blank(lines.slice(index + whole.length)).replace(/;[\s\S]*/, ""),
    ];
    const [span] = valueSpans(before + HOLE + after) ?? [];
    if (span?.shape !== HOLE || mayHoldSql(name)) return [];
    const quote = Number(span.isQuoted);
    return { start: start + index - quote, end: start + index + whole.length + quote, text: `#{${name}}` };
  });
  const [first] = holes;
  const [pasted, bound] = [shown(first?.[0] ?? ""), shown(`#{${first?.[1]}}`)];
  if (edits.length === holes.length && !/statementType/i.test(text))
    return { advice: `Write ${bound} in place of ${pasted}, with no quotes, so that MyBatis binds it.`, edits };
  return {
    advice: `MyBatis pastes ${pasted} into the statement. Write ${bound} for a value, joined to any % by the database, and check a column or a table against a fixed list.`,
  };
};
