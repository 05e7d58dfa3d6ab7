import { Lexer, Parser } from "@actions/expressions";
import {
  ContextAccess,
  type Expr,
  FunctionCall,
  Grouping,
  IndexAccess,
  Literal,
  Logical,
} from "@actions/expressions/ast";
import { TokenType } from "@actions/expressions/lexer";
import type { Field } from "./workflow.ts";

/** A context whose value can end up in a field. */
export interface Reference {
  /** Lower case, with indexes as `*`: `github.event.commits.*.message`. A final `.**` stands for a whole object. */
  path: string;
  line: number;
}

const CONTEXTS = "github env vars job jobs steps runner secrets strategy matrix needs inputs".split(" ");
const FUNCTIONS = ["success", "failure", "always", "cancelled", "hashFiles"].map((name) => ({
  name,
  minArgs: 0,
  maxArgs: 255,
}));
/** Braces inside a string do not end an expression. */
const EXPRESSION = /\$\{\{((?:[^'}$]|'[^']{0,2000}'){1,2000})\}\}/g;

/** The contexts whose text the result can hold. A test or a hash yields none. */
function pathsOf(node: Expr | undefined): string[] {
  if (node instanceof ContextAccess) return [node.name.lexeme.toLowerCase()];
  if (node instanceof Grouping) return pathsOf(node.group);
  if (node instanceof IndexAccess) {
    const key = node.index instanceof Literal ? node.index.literal.coerceString().toLowerCase() : "";
    return pathsOf(node.expr).map((path) => `${path.replace(/\.\*\*$/, "")}.${/^\d*$/.test(key) ? "*" : key}`);
  }
  // `a && b` gives `a` only when it is empty.
  if (node instanceof Logical) return node.args.slice(node.operator.type === TokenType.AND ? -1 : 0).flatMap(pathsOf);
  if (!(node instanceof FunctionCall)) return [];
  const name = node.functionName.lexeme.toLowerCase();
  // An object prints as "Object" unless it is written out whole.
  if (name === "tojson") return pathsOf(node.args[0]).flatMap((path) => [path, `${path}.**`]);
  if (name === "case") return node.args.filter((_, at, all) => at % 2 === 1 || at === all.length - 1).flatMap(pathsOf);
  return ["format", "join", "fromjson"].includes(name) ? node.args.flatMap(pathsOf) : [];
}

function parsed(expression: string): Expr | undefined {
  try {
    return new Parser(new Lexer(expression).lex().tokens, CONTEXTS, FUNCTIONS).parse();
  } catch {
    // GitHub refuses to run a workflow with such an expression.
    return undefined;
  }
}

/** What GitHub pastes into `text`, by the offset of each expression. */
export function pastedInto(text: string): { path: string; offset: number }[] {
  return [...text.matchAll(EXPRESSION)].flatMap(({ 1: expression = "", index: offset }) =>
    [...new Set(pathsOf(parsed(expression)))].map((path) => ({ path, offset })),
  );
}

export const referencesOf = (field: Field): Reference[] =>
  pastedInto(field.text).map(({ path, offset }) => ({ path, line: field.lineAt(offset) }));
