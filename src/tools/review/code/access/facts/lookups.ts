import type { Call, Ir } from "../../../../../analysis/ir.ts";
import { lastName, textOf } from "../../../../../analysis/ir-search.ts";
import { namesKey, namesOwner, spaced } from "../names.ts";
import { optionOf, optionsOf } from "../nodes.ts";
import type { Lookup } from "./facts.ts";
import { joined, type Traced, type Value } from "./values.ts";

/** A column, and what it is compared with. The column is empty where it cannot be told. */
type Condition = [column: string, value: Value];

const BY_KEY =
  /^(findById\w{0,12}|findByPk|(get|delete|select|remove|getReference)By(Id|PrimaryKey)|getOne|get_or_404|get_by_id|ID|Id)$/;
const BY_FILTER =
  /^(get|aget|filter|filter_by|get_(object|list)_or_404|get_or_none|(and)?[wW]here|And|find(One|First|Unique|Many|All|AndCount)?(By)?(OrFail|OrThrow)?|findOneAnd\w{1,10}|(update|delete)(One|Many)|delete|destroy|remove|count|First|Take|Find|Delete)$/;
const CHANGES = /^(update|delete|destroy|remove|edit)|And(Update|Delete|Remove|Replace)$/i;
const TAKES_MODEL =
  /^(query|select|delete|update|get|get_(object|list)_or_404|get_or_404|getRepository|find\w{0,12}|merge|create|save|insert)$/;
const FILTER_NAME = /option|where|filter|query|criteria|condition/i;
const STORE = /(?<=\w)_?(repository|repo|dao|mapper|model|service|store|collection)$/i;
const NAMED =
  /^(?:(get|find|load|fetch|read|list|delete|remove|update|destroy|edit) )?(?:(?:all|one|single) )?([a-z ]{1,60}?)(?: (by|of|for|with|from|in)(?: ([a-z ]{1,80}))?)?$/;

export const isClassName = (name: string | undefined): name is string => /^[A-Z][a-z]/.test(name ?? "");

/** Whether two subjects are one kind of record: `chat flow` and `chatflow`, `invoice` and `team invoice`. */
export function isSameSubject(one: string, other: string): boolean {
  const [a = "", b = ""] = [one, other].map((each) => each.replaceAll(" ", ""));
  return a.endsWith(b) || b.endsWith(a);
}

export const subjectOf = (name: string): string =>
  spaced(name.replace(/(?<=\w)(Entity|Model)$/, ""))
    .replace(/ies$/, "y")
    .replace(/(?<![su])s$/, "");

/** The model that a chain of calls is about, as the code spells it. */
export function modelOf({ path = [], links = [] }: Value, traced: Traced): string | undefined {
  for (const link of links) {
    const [first] = link.args;
    if (!first) continue;
    const name = lastName(link);
    if (TAKES_MODEL.test(name) && first.kind !== "call" && isClassName(lastName(first))) return lastName(first);
    if (/^(Model|First|Take|Find|Delete|Get|Save|Create|Updates|Insert)$/.test(name) && isClassName(traced(first).type))
      return traced(first).type;
  }
  const manager = path.findIndex((name, at) => /^(objects|query)$/.test(name) && isClassName(path[at - 1]));
  if (manager > 0) return path[manager - 1];
  const at = path.indexOf(lastName(links[0]));
  const holder = path[at - 1] ?? "";
  if (STORE.test(holder)) return holder.replace(STORE, "");
  const isTable = isClassName(holder) || /^(prisma|db|tx|client|models)$/.test(path[at - 2] ?? "");
  return isTable && !/^(session|Object|Array|Promise)$/.test(holder) ? holder : undefined;
}

/** Every column that a clause compares is paired with all the values, since placeholders may come in any order. */
function inClause(clause: string, values: Value[]): Condition[] {
  const columns = [...clause.slice(0, 2000).matchAll(/\b(\w{1,60})["`]?\s{0,9}(?:=|\bin\b)/gi)];
  return columns.map(([, column = ""]) => [column, joined(values)]);
}

function conditionsIn(node: Ir, column: string, traced: Traced): Condition[] {
  if (node.kind === "literal") return [];
  if (node.kind === "list") return node.items.flatMap((item) => conditionsIn(item, column, traced));
  const operands = node.kind === "operator" ? node.operands : node.kind === "call" ? node.args : [];
  const operation = node.kind === "operator" ? node.operator : lastName(node);
  const [left, right] = operands;
  if (/^(===?|eq)$/.test(operation) && left && right) return [[lastName(left), traced(right)]];
  const isGroup = /^(and_?|or_?|Q|[&|])$/.test(operation);
  if (node.kind !== "record" && !isGroup) return [[column, traced(node)]];
  const where = optionOf(node, /^where$/);
  if (where) return conditionsIn(where, column, traced);
  return [
    ...operands.flatMap((each) => conditionsIn(each, column, traced)),
    ...optionsOf(node).flatMap(([key, value]) =>
      conditionsIn(value, namesOwner(column) || /^(in|equals|\$\w{1,9})$/.test(key) ? column : key, traced),
    ),
  ];
}

function conditionsOf(link: Call, traced: Traced): Condition[] {
  const name = lastName(link);
  const args = link.args.filter((each) => each.kind === "call" || !isClassName(lastName(each)));
  const [first, ...rest] = /^(First|Take|Find|Delete)$/.test(name) ? args.slice(1) : args;
  if (BY_KEY.test(name) && !/^findByIdAnd(?!Update|Delete|Remove)/.test(name))
    return first ? [["id", traced(first)]] : [];
  const derived = /^(?:find|get|delete|exists|count)\w{0,20}?By(?!$)(\w{1,80})/.exec(name)?.[1];
  if (derived) return derived.split("And").map((column) => [column, joined(args.map(traced))]);
  const where = link.args.map((each) => optionOf(each, /^where$/)).find(Boolean);
  if (where) return conditionsIn(where, "", traced);
  if (name === "update") return first && rest.length > 0 ? conditionsIn(first, "id", traced) : [];
  if (!BY_FILTER.test(name)) return [];
  if (textOf(first)) return inClause(textOf(first) ?? "", rest.map(traced));
  const positional = /^(filter|where|get_object_or_404)$/.test(name) ? args : first ? [first] : [];
  const column = /^(get|First|Take|Delete|delete|findOne)$/.test(name) ? "id" : "";
  return [
    ...positional.flatMap((each) =>
      conditionsIn(each, each.kind === "record" || FILTER_NAME.test(lastName(each)) ? "" : column, traced),
    ),
    ...(link.keywords ?? []).map(([key, value]): Condition => [key.replace(/__(in|exact)$/, ""), traced(value)]),
  ];
}

function lookupOf(name: string, conditions: Condition[], changes: boolean, isNamed = false): Lookup {
  const subject = subjectOf(name);
  const isKey = ([column]: Condition): boolean =>
    namesKey(column) && [subject, ""].includes(spaced(column).replace(/ ?[a-z]{1,5}$/, ""));
  const others = conditions.filter((condition) => !isKey(condition));
  const isOwned = others.some(([column, value]) => namesOwner(column) || value.isCaller || value.isRequest);
  return {
    subject,
    keys: joined(conditions.filter(isKey).map(([, value]) => value)).sources,
    scope: isOwned ? "owner" : others.length > 0 ? "other" : "none",
    changes,
    isNamed,
  };
}

function inSql(links: Call[], traced: Traced): Lookup | undefined {
  for (const { args } of links) {
    const at = args.findIndex((each) => /^\s{0,99}(select|update|delete)\s/i.test(traced(each).text ?? ""));
    const text = (args[at] && traced(args[at]).text?.slice(0, 4000)) ?? "";
    const [, table] = /\b(?:from|update)\s{1,99}["`]?(\w{1,60})/i.exec(text) ?? [];
    const where = text.search(/\bwhere\b/i);
    if (!table || where < 0) continue;
    const conditions = inClause(text.slice(where), args.slice(at + 1).map(traced));
    return lookupOf(table, conditions, CHANGES.test(text.trim()));
  }
  return undefined;
}

/** `getInvoice(id)`, `InvoiceByID(id)`, `delete_invoice_of_user(user, id)`. */
function byName(call: Call, traced: Traced): Lookup | undefined {
  const [, verb, noun = "", joiner, by = ""] = NAMED.exec(spaced(lastName(call))) ?? [];
  if (!verb && joiner !== "by") return undefined;
  const given = [...call.args, ...(call.keywords ?? []).map(([, value]) => value)].filter(
    (each) => each.kind !== "record" && each.kind !== "literal",
  );
  const isId = (node: Ir): boolean =>
    [lastName(node), ...traced(node).sources].some(namesKey) || (by === "id" && given.length === 1);
  const conditions = given.flatMap((node): Condition[] => {
    const value = traced(node);
    if (value.isCaller || value.isRequest) return [["owner", value]];
    if (!isId(node)) return [];
    const named = spaced(lastName(node)).replace(/ ?[a-z]{1,5}$/, "");
    const isOwnId = node.kind === "call" || isSameSubject(subjectOf(noun), named) || by === "id";
    return [[isOwnId && value.records.length === 0 ? "id" : lastName(node).replace(/^id$/i, "parent"), value]];
  });
  if (conditions.filter(([column]) => column === "id").length > 1 || (by && !namesKey(by)))
    conditions.push([by, joined([])]);
  return conditions.length > 0 ? lookupOf(noun, conditions, CHANGES.test(verb ?? ""), true) : undefined;
}

/** The query that a finished chain of calls makes. */
export function lookupIn(chain: Value, traced: Traced): Lookup | undefined {
  const { links = [] } = chain;
  const model = modelOf(chain, traced);
  const conditions = model ? links.flatMap((link) => conditionsOf(link, traced)) : [];
  const changes = links.some((link) => CHANGES.test(lastName(link)));
  const last = links.at(-1);
  const named = last && byName(last, traced);
  // `Orders.getOrderById` reads as a derived query too, but its name says more.
  if (model && conditions.length > 0 && !(named && isSameSubject(subjectOf(model), named.subject)))
    return lookupOf(model, conditions, changes);
  return inSql(links, traced) ?? named;
}
