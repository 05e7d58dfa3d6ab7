// Plain SQL has no records to say what is stored where, so its statements are read for their tables and columns.
import { looksLikeSql } from "../../../analysis/conditions.ts";
import type { Behaviour, Caller } from "../../../analysis/engine/model.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { shapeOf, UNKNOWN } from "../../../analysis/engine/values.ts";
import { lastSegment } from "../../../analysis/ir.ts";

const INSERT = /\binto ([\w.]{1,100}) ?\(([^()]{1,2000})\) ?values ?\(/;
const UPDATE = /^ ?update ([\w.]{1,100}) set /;
const TABLE = /\b(?:from|join) ([\w.]{1,100})(?=(?: as)? (\w{1,100})|)/g;
const COLUMN = /^(?:distinct )?(?:(\w{1,100})\.)?(\w{1,100})(?: as \w{1,100})?$/;
const PLACEHOLDER = /\?|\$(\d{1,3})/;

interface Statement {
  /** In lower case, with single spaces and without quoted names. */
  text: string;
  values: Value[];
}

function statementOf({ receiver, args, name }: CallSite): Statement | undefined {
  const given = [receiver ?? UNKNOWN, ...args];
  const at = given.slice(0, 3).findIndex(looksLikeSql);
  if (at < 0) return undefined;
  const text = shapeOf(given[at]).toLowerCase().replace(/["`]/g, "").replace(/\s+/g, " ");
  // A prepared statement is the receiver, and its values may follow a context.
  return { text, values: args.slice(at === 0 && name.endsWith("Context") ? 1 : at) };
}

/** The items of the list that starts at `start`, each with its offset. It ends at its bracket, or at a clause. */
function listAt(text: string, start: number): [item: string, offset: number][] {
  const items: [string, number][] = [];
  let [from, depth] = [start, 0];
  for (const { 0: sign, index } of text.matchAll(/[(),]| (?:from|where|returning) |$/g)) {
    if (index < start) continue;
    depth += sign === "(" ? 1 : sign === ")" ? -1 : 0;
    if (depth > 0 || (depth === 0 && sign === ")")) continue;
    items.push([text.slice(from, index).trim(), from]);
    if (sign !== ",") break;
    from = index + 1;
  }
  return items;
}

/** A column goes by the name that a struct's field would have, so that either may read what the other saved. */
const fieldName = (column: string): string =>
  column
    .trim()
    .split("_")
    .map((word) => (/^(id|url|html)$/.test(word) ? word.toUpperCase() : word.charAt(0).toUpperCase() + word.slice(1)))
    .join("");

function writtenBy(site: CallSite): { table: string; row: Value } | undefined {
  const { text = "", values = [] } = statementOf(site) ?? {};
  const head = INSERT.exec(text) ?? UPDATE.exec(text);
  if (!head) return undefined;
  const [opening, table = "", columns] = head;
  const names = columns?.split(",");
  const fields = listAt(text, head.index + opening.length).flatMap(([item, offset], at): [string, Value][] => {
    const [placeholder, number] = PLACEHOLDER.exec(item) ?? [];
    const value = placeholder && values[number ? Number(number) - 1 : text.slice(0, offset).split("?").length - 1];
    return value ? [[fieldName((names ? names[at] : item.split("=")[0]) ?? ""), value]] : [];
  });
  return { table: lastSegment(table), row: { fields: new Map(fields) } };
}

function selectedBy({ text }: Statement, call: Caller): Value[] {
  const start = /^ ?select /.exec(text)?.[0].length;
  if (start === undefined) return [];
  const tables = Array.from(text.matchAll(TABLE), ([, table = "", alias]) => ({ table: lastSegment(table), alias }));
  return listAt(text, start).map(([item]) => {
    const [, owner, column] = COLUMN.exec(item) ?? [];
    const { table } = tables.find((each) => !owner || owner === each.alias || owner === each.table) ?? {};
    if (!table || !column) return UNKNOWN;
    const row = call({ name: "sql.table" }, [{ constant: table }]);
    return { taints: call({ name: "sql.column" }, [row, { constant: fieldName(column) }]).taints };
  });
}

export const STORED_COLUMNS: Record<string, Behaviour> = {
  statement: {
    saves: {
      space: "database",
      under: (site) => ({ constant: writtenBy(site)?.table }),
      value: (site) => [writtenBy(site)?.row ?? []].flat(),
    },
    result(site, call) {
      const statement = statementOf(site);
      const columns = statement ? selectedBy(statement, call) : [];
      return columns.some(({ taints }) => taints) ? { name: "sql.Rows()", items: columns } : UNKNOWN;
    },
  },
  prepared: { result: (site) => ({ shape: statementOf(site)?.text }) },
  /** The lowering gives each argument of `Scan` one of the results that follow the error. */
  scan: { result: ({ receiver }) => ({ name: "results", items: [UNKNOWN, ...(receiver?.items ?? [])] }) },
};
