import { oncePer } from "../git/once-per.ts";
import { takesGuard } from "./engine/addresses.ts";
import { prefixVerdict } from "./engine/guards.ts";
import type { Behaviour, Test } from "./engine/model.ts";
import { segmentsOf } from "./engine/path-checks.ts";
import { partOf } from "./engine/taint.ts";
import { concatenate } from "./engine/text.ts";
import type { CallSite, Value } from "./engine/value.ts";
import { anyElement, HOLE, isContainer, shapeOf, taintsIn, UNKNOWN } from "./engine/values.ts";
import { childrenOf, dottedName, type FunctionIr, type Ir } from "./ir.ts";
import { namesSecret } from "./secret-words.ts";
import { mentions, wordsIn } from "./words.ts";

export { mentions, wordsIn };

const SQL =
  /\b(select\b(?:(?!\bselect\b)[\s\S])*\bfrom|insert\s+(\w+\s+){0,3}into|update\s+\S+\s+set|delete\s+from|(drop|alter|create|truncate)\s+table|order\s+by|where\s+\S+\s*(=|like\b|in\b))/i;
const DATABASE =
  /(^|[^a-z])(db|database|conn|connection|pool|cursor|cur|knex|sequelize|sqlite3?|mysql2?|pg|postgres|psycopg2?|pymysql|mssql|sqlalchemy|tx|trx|datasource)([^a-z]|$)/i;
const SHELL = /(^|[/\\])(sh|bash|zsh|dash|ksh|cmd|powershell|pwsh|python3?|node|perl|ruby)(\.exe)?$/i;

/** A setting given by keyword, or in an object of options. */
export function option(site: CallSite, name: string): Value | undefined {
  return (
    site.keywords?.get(name) ??
    site.keywords?.get("**")?.fields?.get(name) ??
    site.args.findLast(({ fields }) => fields?.has(name))?.fields?.get(name)
  );
}

const argumentMatches =
  (position: number, pattern: RegExp) =>
  ({ args }: CallSite): boolean =>
    pattern.test(args[position]?.name ?? "") || pattern.test(shapeOf(args[position]));
export const isMarked = (value: Value | undefined, mark: string): boolean => value?.marks?.includes(mark) ?? false;

/** The callee as the engine knows it and as the code spells it. */
export function spelling({ name, node }: CallSite): string {
  return `${name} ${dottedName(node).replace(/([a-z])([A-Z])/g, "$1_$2")}`;
}

/** A value as a page's body: a list or an object would be sent as JSON. */
export function asPage(value: Value | undefined): Value | undefined {
  return value && (!isContainer(value) || value.buffer)
    ? { taints: value.taints?.filter(({ whole }) => !whole) }
    : undefined;
}

export const hasMarkup = (value: Value | undefined): boolean => /<[a-z!]/i.test(shapeOf(value));

const namesHtmlType = (node: Ir): boolean =>
  node.kind === "literal" ? String(node.value).startsWith("text/html") : childrenOf(node).some(namesHtmlType);

/** Whether a function gives its response the type of a page. */
export const servesHtml = oncePer((fn: FunctionIr): boolean => namesHtmlType(fn.body));

export const looksLikeSql = (value: Value | undefined): boolean => SQL.test(shapeOf(value));

/** Methods named `query` or `execute` abound: this one is given SQL, or belongs to something named for a database. */
function runsSql(site: CallSite): boolean {
  const [first = site.keywords?.values().next().value] = site.args;
  return first !== undefined && !isContainer(first) && (looksLikeSql(first) || DATABASE.test(spelling(site)));
}

/** An unknown value stands where a parameter could: a table's name cannot be one, so it does not count. */
export const splicesValue = (shape: string): boolean =>
  SQL.test(shape) && /(=|<|>|\blike)\s*['"]?%?\0|[(,]\s*'\0'/i.test(shape);
export const isBuilt = (shape: string): boolean => /[a-z]/i.test(shape);
export const isAnything = (): boolean => true;

/** What input must not choose when no shell is asked for: the program, or the script that a shell is handed. */
export function programOf(program: Value | undefined, rest: Value[] = []): Value | undefined {
  if (!program) return undefined;
  if (program.items?.length)
    return programOf(program.items[0], [...program.items.slice(1), ...(program.element ? [program.element] : [])]);
  const script = rest.findIndex((argument) => /^(-l?c|\/c|-e|-command)$/i.test(shapeOf(argument)));
  if (script >= 0 && SHELL.test(shapeOf(program))) return concatenate(rest.slice(script + 1, script + 2));
  return shapeOf(program) === HOLE ? { taints: taintsIn(program) } : undefined;
}

/** Programs with an option that runs a command, or writes a file of the caller's choice. */
const OPTION_RUNS_CODE =
  /(^|[/\\])(git|hg|svn|ssh|scp|rsync|curl|wget|tar|zip|find|sed|awk|sendmail|psql|nmap)(\.exe)?$/i;

/** The arguments that such a program may read as options: those before `--`, but for an option's own value. */
export function optionsOf(program: Value | undefined, rest: Value[]): Value | undefined {
  if (program?.items?.length)
    return optionsOf(program.items[0], [...program.items.slice(1), ...(program.element ? [program.element] : [])]);
  if (!OPTION_RUNS_CODE.test(shapeOf(program))) return undefined;
  const end = rest.findIndex((argument) => /^--(end-of-options)?$/.test(shapeOf(argument)));
  const before = end < 0 ? rest : rest.slice(0, end);
  return {
    items: before.filter((_, at) => !/^-[a-zA-Z]$|^--(message|output|url|branch)$/.test(shapeOf(before[at - 1]))),
  };
}

/** The arguments of a hash call are named for a secret, or were read from a request under such a name. */
function hashesSecret({ node, args }: CallSite): boolean {
  const names = [
    ...(node.kind === "call" ? node.args.flatMap(wordsIn) : []),
    ...args.flatMap(taintsIn).map(({ id }) => id),
  ];
  return names.some((name) => /pass|pwd|secret/i.test(name) && namesSecret(name, "digest"));
}

const namesWeakHash = argumentMatches(0, /^(md[245]|sha-?1?)$/i);

/** A cookie that carries a login is named for it. */
export const namesLoginCookie = (name: Value | undefined): boolean =>
  /sess|token|auth|jwt|^sid$/i.test(shapeOf(name)) && !/[cx]srf/i.test(shapeOf(name));

const namesSlash = (node: Ir): boolean =>
  node.kind === "literal" ? node.value === "/" : childrenOf(node).some(namesSlash);

/** The summaries that a library of any language may name. */
export const SHARED_SUMMARIES: Record<string, Behaviour> = {
  "precedes-routes": { precedes: true },
  "looks-up-host": { looksUp: true },
  /** A list of tests, taken together. Where the list is a fixed one, each outcome speaks of the same input. */
  "of-each": {
    result({ args: [tests = UNKNOWN] }) {
      const { ifTrue, ifFalse } = anyElement(tests) ?? {};
      return { ifTrue, ifFalse };
    },
  },
  /** It cuts a text wherever a function says, which for a path is at its slashes. */
  "cut-where": {
    result({ args: [text, isCut] }) {
      const cutsAtSlash = isCut?.closure && namesSlash(isCut.closure.fn.body);
      return { taints: cutsAtSlash ? segmentsOf(text?.taints) : partOf(text?.taints, "split()") };
    },
  },
  "instance-of": { result: ({ args }) => ({ instanceOf: args[0]?.class }) },
  "lies-within": { result: ({ receiver = UNKNOWN, args }) => prefixVerdict(receiver, args[0], true) },
};

function namesDownload(node: Ir): boolean {
  if (node.kind === "literal") return /^attachment\b|^content-security-policy$/i.test(String(node.value));
  const isCall = node.kind === "call" && node.callee.kind === "member" && /^attachment$/i.test(node.callee.name);
  return isCall || childrenOf(node).some(namesDownload);
}

/** Whether a function makes the browser save what it serves, or gives it a policy. Either keeps a script from running. */
const containsFile = oncePer((fn: FunctionIr): boolean => namesDownload(fn.body));

/** The tests that a library of any language may name. */
export const SHARED_TESTS: Record<string, Test> = {
  "runs-sql": runsSql,
  "takes-guard": takesGuard,
  "follows-middleware": ({ receiver }) => receiver?.marks?.some((mark) => mark.startsWith("checked ")) ?? false,
  "hashes-secret": hashesSecret,
  "names-weak-hash": namesWeakHash,
  "names-login-cookie": ({ args }) => namesLoginCookie(args[0]),
  "contains-file": (_, within) => within !== undefined && containsFile(within),
  "serves-html": (_, within) => within !== undefined && servesHtml(within),
};
