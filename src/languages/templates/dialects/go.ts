// Go's html/template and text/template.
import { type Ir, literal, member, opaque, operator, variable } from "../../../analysis/ir.ts";
import { CURRENT, ROOT } from "../../../analysis/template.ts";
import type { Builder, Dialect } from "../builder.ts";
import { constantOf, helperCall } from "../expressions.ts";
import { tagsIn, trimmed } from "../tags.ts";
import { isName, Tokens, unquoted } from "../tokens.ts";

const BLOCK = "block";
const MAX_CHAIN = 40;
const OPERATORS = new Map([
  ["and", "and"],
  ["eq", "=="],
  ["ne", "!="],
  ["not", "not"],
]);

function operand(tokens: Tokens): Ir {
  const { line } = tokens;
  const token = tokens.next();
  let node: Ir;
  if (token === "(") {
    node = tokens.nested(() => pipeline(tokens), opaque());
    tokens.take(")");
  } else if (token === ".") {
    node = variable(CURRENT);
    if (tokens.isJoined && isName(tokens.peek())) node = member(node, tokens.next(), line);
  } else node = constantOf(token) ?? (token[0] === ROOT ? variable(token) : helperCall(token, [], line));
  for (let length = 0; length < MAX_CHAIN && tokens.isJoined && tokens.take("."); length++)
    node = member(node, tokens.next(), line);
  return node;
}

function command(tokens: Tokens, piped: Ir[]): Ir {
  const { line } = tokens;
  const name = /^[a-z_]/i.test(tokens.peek()) ? tokens.peek() : undefined;
  const [first, args]: [Ir, Ir[]] = [operand(tokens), []];
  while (!tokens.isDone && tokens.peek() !== "|" && tokens.peek() !== ")") args.push(operand(tokens));
  args.push(...piped);
  const [object, key] = args;
  if (!object) return first;
  if (!name) return { kind: "call", callee: first, args, line, end: line };
  if (name === "index" && key) return { kind: "index", object, key, line };
  if (name === "dict")
    return { kind: "record", entries: args.flatMap((value, at) => (at % 2 ? { key: args[at - 1], value, line } : [])) };
  return OPERATORS.has(name) ? operator(OPERATORS.get(name) as string, ...args) : helperCall(name, args, line);
}

function pipeline(tokens: Tokens): Ir {
  let node = command(tokens, []);
  for (let length = 0; length < MAX_CHAIN && tokens.take("|"); length++) node = command(tokens, [node]);
  return node;
}

/** The last of the variables that an action declares: `$key, $item :=`. */
function declared(tokens: Tokens): string | undefined {
  if (tokens.peek(1) === ",") for (const _ of [0, 1]) tokens.next();
  const name = tokens.peek()[0] === ROOT && /^:?=$/.test(tokens.peek(1)) ? tokens.next() : undefined;
  return name && tokens.next() && name;
}

function action(page: Builder, tokens: Tokens, spelled: string): void {
  const { line } = tokens;
  const keyword = tokens.take("if", "else", "end", "range", "with", "define", "template", "block", "break", "continue");
  if (keyword === "end") {
    page.close(BLOCK);
    return;
  }
  if (keyword === "else") {
    page.otherwise(tokens.take("if") ? pipeline(tokens) : undefined, line);
    return;
  }
  if (keyword === "define" || keyword === "template" || keyword === "block") {
    const name = unquoted(tokens.next());
    const dot = tokens.isDone ? literal(null) : pipeline(tokens);
    const given: [string, Ir][] = [CURRENT, ROOT].map((key) => [key, dot]);
    if (keyword !== "define") page.include(literal(name), line, { as: "part", given });
    else page.hasParent = true;
    if (keyword !== "template") page.open(BLOCK, { kind: "macro", name, parameters: [], body: [] });
    return;
  }
  const name = declared(tokens);
  const value = tokens.isDone ? opaque() : pipeline(tokens);
  if (keyword === "range" || keyword === "with") {
    page.open(BLOCK);
    page.bind(CURRENT, keyword === "range" ? operator("element", value) : value, line);
    if (name) page.bind(name, variable(CURRENT), line);
    return;
  }
  if (name) page.set(name, value, line);
  if (keyword === "if") page.openIf(BLOCK, value, line);
  else if (!name && !keyword) page.output(value, { spelled, line });
}

function read(text: string, page: Builder): void {
  for (const { inside, spelled, line } of tagsIn(text, page, /\{\{/, () => "}}")) {
    const code = trimmed(inside);
    if (!code.startsWith("/*")) action(page, new Tokens(code, line), spelled);
  }
}

/** The names of the parts that a file defines. */
export const partsDefinedIn = (text: string): string[] =>
  Array.from(text.matchAll(/\{\{-?\s{0,9}define\s{1,9}["`]([^"`\n]{1,200})/g), ([, name]) => name as string);

export const go: Dialect = {
  read,
  escaped: (spelled) => spelled.replace(/ ?\| ?\w{0,20}(safe|raw|noescape)\w{0,20}/gi, ""),
  forScript: "let html/template write it, with no function that marks it as safe",
  isContextual: true,
  isConfigurable: true,
};
