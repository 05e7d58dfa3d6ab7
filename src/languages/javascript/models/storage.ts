// How the libraries that keep or forward input name the place where they do so.
import type { Behaviour } from "../../../analysis/engine/model.ts";
import { tableKey } from "../../../analysis/engine/slots.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { HOLE, shapeOf, UNKNOWN } from "../../../analysis/engine/values.ts";
import { dottedName, lastSegment } from "../../../analysis/ir.ts";
import { FRAGMENT_SUMMARIES } from "./query-fragments.ts";

const INSERT = /\binto\s+([^\s(]+)\s*\(([^()]*)\)\s*values\s*\(/i;
const UPDATE = /\bupdate\s+(\S+)\s+set\s/i;
const SELECT = /\bfrom\s+([^\s,;()]+)/i;
const PLACEHOLDER = /^(?:\?|\$(\d+))$/;
const QUEUE = "queue ";
const STATEMENT = "statement ";

const lastWord = (name: string): string => lastSegment(name.replace(/["`]/g, "")).trim();
const markAfter = (value: Value | undefined, start: string): string | undefined =>
  value?.marks?.find((mark) => mark.startsWith(start))?.slice(start.length);

/** `knex("users")`, `getRepository(User)` and `db.insert(users)` each stand for a table. */
function namedTable({ args: [given = UNKNOWN], node }: CallSite): Value {
  const spelled = node.kind === "call" ? dottedName(node.args[0]) : "";
  const name = typeof given.constant === "string" ? given.constant.split(" ")[0] : (given.class?.node.name ?? spelled);
  return name ? { table: tableKey(lastWord(name)) } : UNKNOWN;
}

/** `new User(fields)` is those fields, bound for the model's table. */
function newDocument({ args: [fields], node }: CallSite): Value {
  return { ...fields, name: undefined, table: tableKey(lastWord(dottedName(node))) };
}

/** The SQL of a call and the values of its placeholders. A prepared statement was given its SQL earlier. */
function statementAt({ receiver, args }: CallSite): [sql: string, values: Value[]] {
  const prepared = markAfter(receiver, STATEMENT);
  const values = prepared === undefined ? args.slice(1) : args;
  return [prepared ?? shapeOf(args[0]), values[0]?.items ?? values];
}

/** The table that a statement writes to, and what it writes to each column, as SQL spells it. */
function writesOf(sql: string): [table: string, columns: string[][]] | undefined {
  const insert = INSERT.exec(sql);
  const match = insert ?? UPDATE.exec(sql);
  if (!match) return undefined;
  const [whole, table = "", columns = ""] = match;
  const rest = sql.slice(match.index + whole.length).replaceAll("()", "");
  const parts = (rest.split(insert ? ")" : /\bwhere\b/i)[0] ?? "").split(",");
  const pairs = insert
    ? columns.split(",").map((name, at) => [name, parts[at] ?? ""])
    : parts.map((part) => part.split("="));
  return [table, pairs];
}

function writtenRow(site: CallSite): Value[] {
  const [sql, values] = statementAt(site);
  const fields = new Map<string, Value>();
  let next = 0;
  for (const [column = "", written = ""] of writesOf(sql)?.[1] ?? []) {
    const [hole, number] = PLACEHOLDER.exec(written.trim()) ?? [];
    if (hole) fields.set(lastWord(column), values[number ? Number(number) - 1 : next] ?? UNKNOWN);
    next += written.split("?").length - 1;
  }
  return [{ fields }];
}

const asTable = (name: string | undefined): Value | undefined =>
  name && !name.includes(HOLE) ? { constant: lastWord(name) } : undefined;

function readTable(site: CallSite): Value | undefined {
  const [sql] = statementAt(site);
  return /^\s*select\b/i.test(sql) ? asTable(SELECT.exec(sql)?.[1]) : undefined;
}

const queueOf = ({ receiver }: CallSite): Value => ({ constant: QUEUE + (markAfter(receiver, QUEUE) ?? HOLE) });

/** A job's name is optional in Bull, and comes first. */
function jobOf({ args }: CallSite): Value[] {
  const data = typeof args[0]?.constant === "string" ? args[1] : args[0];
  return [{ fields: new Map([["data", data ?? UNKNOWN]]) }];
}

export const STORAGE_SUMMARIES: Record<string, Behaviour> = {
  ...FRAGMENT_SUMMARIES,
  "names-table": { result: namedTable },
  "new-document": { result: newDocument },
  "prepares-sql": { marks: ({ args }) => STATEMENT + shapeOf(args[0]) },
  "writes-row": {
    saves: { space: "database", under: (site) => asTable(writesOf(statementAt(site)[0])?.[0]), value: writtenRow },
  },
  "reads-rows": { loads: { space: "database", under: readTable } },
  "names-queue": { marks: ({ args }) => QUEUE + shapeOf(args[0]) },
  "adds-job": { saves: { space: "event", under: queueOf, value: jobOf } },
  "processes-jobs": { loads: { space: "event", under: queueOf, into: ({ args }) => args.at(-1) } },
  "works-queue": {
    loads: {
      space: "event",
      under: ({ args }) => ({ constant: QUEUE + shapeOf(args[0]) }),
      into: ({ args }) => args[1],
    },
  },
};
