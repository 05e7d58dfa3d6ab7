/** A statement that deletes or updates rows. */
export interface Write {
  verb: "delete" | "update";
  /** The table, or the chain of calls without its filters. */
  target: string;
  /** The function or mapped statement around it. */
  within: string;
  /** `unknown` where other code may add a filter. */
  filter: "some" | "none" | "unknown";
  line: number;
}

/** Stands in SQL for a part that is not constant. */
export const HOLE = "\0";

const STATEMENT =
  /^\s{0,200}(?:DELETE\s{1,200}FROM\s{1,200}(?:ONLY )?([^\s;()]{1,200})|UPDATE\s{1,200}(?:ONLY )?([^\s;()]{1,200})(?: (?:AS )?\w{1,60})?\s{1,200}SET\s)/i;
const ALWAYS_TRUE = /\bWHERE\s{1,200}(?:1 ?= ?1|true)\s{0,200}$/i;
const NARROWS = /\b(?:WHERE|USING|JOIN|LIMIT)\b/i;
/** A hole that is not a value or a name may hold a whole clause. */
const OPEN_HOLE = /(?<!(?:[=,('"`._]|\bFROM|\bUPDATE) ?)(?:\0|%[sv]|\{\w{0,60}\})/i;
const COMMENT = /--[^\n]{0,2000}/g;

/** The writes among SQL statements, each with the offset at which it begins. */
export function sqlWrites(sql: string): (Pick<Write, "verb" | "target" | "filter"> & { offset: number })[] {
  let next = 0;
  return sql
    .replace(COMMENT, (comment) => " ".repeat(comment.length))
    .replace(/'[^'\n]{0,200}'/g, (text) => text.replaceAll(";", " "))
    .split(";")
    .flatMap((statement) => {
      const offset = next + statement.length - statement.trimStart().length;
      next += statement.length + 1;
      const [, deleted, updated] = STATEMENT.exec(statement.trimStart()) ?? [];
      const table = deleted ?? updated;
      if (!table) return [];
      const rest = statement.replace(/\s+/g, " ").replace(ALWAYS_TRUE, "");
      const filter = NARROWS.test(rest) ? "some" : OPEN_HOLE.test(rest) ? "unknown" : "none";
      return {
        verb: deleted ? "delete" : "update",
        target: table.replace(/["`[\]\\]/g, "").toLowerCase(),
        filter,
        offset,
      };
    });
}
