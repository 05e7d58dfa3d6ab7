// One lenient reader for the infix expressions of Jinja, Django, JavaScript and Java's expression languages.
import {
  type Call,
  choice,
  type Entry,
  type Ir,
  literal,
  member,
  opaque,
  operator,
  variable,
} from "../../analysis/ir.ts";
import { HELPER } from "../../analysis/template.ts";
import { isName, isString, Tokens, unquoted } from "./tokens.ts";

const CONSTANTS = new Map<string, boolean | null>([
  ["true", true],
  ["false", false],
  ["none", null],
  ["null", null],
  ["nil", null],
  ["undefined", null],
]);

/** From the loosest to the tightest: each spelling, with the IR's operator. */
const LEVELS: Record<string, string>[] = [
  { or: "or", "||": "or", "??": "or", "?:": "or" },
  { and: "and", "&&": "and" },
  { "==": "==", "===": "==", eq: "==", "!=": "!=", "!==": "!=", ne: "!=", in: "in", is: "is" },
  { "<": "number", ">": "number", "<=": "number", ">=": "number" },
  { "+": "+", "~": "+", "-": "number" },
  { "*": "number", "/": "number", "%": "%" },
];

export const helperCall = (name: string, args: Ir[], line: number, keywords?: Call["keywords"]): Call => ({
  kind: "call",
  callee: variable(HELPER + name),
  args,
  keywords,
  line,
  end: line,
});

/** A number, a quoted text or a constant's name. */
export function constantOf(token: string): Ir | undefined {
  if (isString(token)) return literal(unquoted(token));
  if (/^\d/.test(token)) return literal(Number(token) || 0);
  const constant = CONSTANTS.get(token.toLowerCase());
  return constant === undefined ? undefined : literal(constant);
}

function listUntil(tokens: Tokens, closer: string): Pick<Call, "args"> & { keywords: [string, Ir][] } {
  const [args, keywords]: [Ir[], [string, Ir][]] = [[], []];
  while (!tokens.isDone && !tokens.take(closer)) {
    if (tokens.take(",", ":")) continue;
    const key = isName(tokens.peek()) && tokens.peek(1) === "=" ? tokens.next() : undefined;
    if (key && tokens.next()) keywords.push([key, expression(tokens)]);
    else args.push(expression(tokens));
  }
  return { args, keywords };
}

function record(tokens: Tokens): Ir {
  const entries: Entry[] = [];
  const { line } = tokens;
  while (!tokens.isDone && !tokens.take("}")) {
    if (tokens.take(",")) continue;
    const key = tokens.next();
    if (key === "...") entries.push({ value: expression(tokens), line });
    else {
      const value = tokens.take(":") ? expression(tokens) : variable(key);
      entries.push({ key: literal(isString(key) ? unquoted(key) : key), value, line });
    }
  }
  return { kind: "record", entries };
}

/** A text with `${…}` in it. */
export function interpolated(text: string, line: number): Ir {
  const parts = text.split(/\$\{([^{}]{1,400})\}/);
  return { kind: "text", parts: parts.map((part, at) => (at % 2 ? parseExpression(part, line) : literal(part))) };
}

function primary(tokens: Tokens): Ir {
  const token = tokens.next();
  if (token[0] === "`") return interpolated(unquoted(token), tokens.line);
  if (token === "{") return record(tokens);
  if (token === "[") return { kind: "list", items: listUntil(tokens, "]").args };
  if (token === "(") {
    const { args } = listUntil(tokens, ")");
    return args.length === 1 ? (args[0] as Ir) : { kind: "list", items: args };
  }
  if (token === "/") {
    let source = token;
    while (!tokens.isDone && !tokens.take("/")) source += tokens.next();
    return { kind: "regex", source: `${source}/${tokens.isJoined && isName(tokens.peek()) ? tokens.next() : ""}` };
  }
  if (token === "#") return variable(`#${tokens.next()}`);
  return constantOf(token) ?? (isName(token) ? variable(token) : opaque());
}

function postfix(tokens: Tokens, takesFilters: boolean): Ir {
  const { line } = tokens;
  let node = primary(tokens);
  for (let length = 0; length < MAX_CHAIN; length++) {
    const sign = tokens.take(".", "?.", "[", "(", ...(takesFilters ? ["|"] : []));
    if (!sign) break;
    if (sign === "(") node = { kind: "call", callee: node, ...listUntil(tokens, ")"), line, end: line };
    else if (sign === "[") {
      const { args } = listUntil(tokens, "]");
      const [key = opaque()] = args;
      node = args.length > 1 ? operator("slice", node, ...args) : { kind: "index", object: node, key, line };
    } else if (sign === "|") node = filtered(tokens, node);
    else node = member(node, tokens.next(), line);
  }
  return node;
}

const MAX_CHAIN = 40;

/** Jinja writes `value|name(a, b)`, and Django `value|name:a`. */
function filtered(tokens: Tokens, value: Ir): Ir {
  const name = tokens.next();
  if (tokens.take(":")) return helperCall(name, [value, postfix(tokens, false)], tokens.line);
  const { args, keywords } = tokens.take("(") ? listUntil(tokens, ")") : { args: [], keywords: undefined };
  return helperCall(name, [value, ...args], tokens.line, keywords);
}

function unary(tokens: Tokens): Ir {
  const sign = tokens.take("!", "-", "typeof", "await", "new", "...");
  if (!sign) return postfix(tokens, true);
  const operand = tokens.nested(() => unary(tokens), opaque());
  return sign === "!" ? operator("not", operand) : /-|typeof/.test(sign) ? operator("number") : operand;
}

function binary(tokens: Tokens, level: number): Ir {
  const spellings = LEVELS[level];
  if (!spellings) return unary(tokens);
  if (level === 2 && tokens.take("not"))
    return operator(
      "not",
      tokens.nested(() => binary(tokens, level), opaque()),
    );
  let left = binary(tokens, level + 1);
  for (let length = 0; length < MAX_CHAIN; length++) {
    const isNegated = level === 2 && tokens.peek(1) === "in" && tokens.take("not");
    if (!Object.hasOwn(spellings, tokens.peek())) break;
    const name = spellings[tokens.next()] as string;
    if (name === "is") tokens.take("not");
    const right = binary(tokens, level + 1);
    left = name === "number" || name === "is" ? operator("number") : operator(name, left, right);
    if (isNegated) left = operator("not", left);
  }
  return left;
}

function conditional(tokens: Tokens): Ir {
  const first = binary(tokens, 0);
  // What an arrow function gives is not followed.
  if (tokens.take("=>")) return expression(tokens) && opaque();
  if (tokens.take("?")) return choice(first, expression(tokens), tokens.take(":") ? expression(tokens) : undefined);
  if (!tokens.take("if")) return first;
  return choice(binary(tokens, 0), first, tokens.take("else") ? expression(tokens) : undefined);
}

export const expression = (tokens: Tokens): Ir => tokens.nested(() => conditional(tokens), opaque());

export const parseExpression = (source: string, line: number): Ir => expression(new Tokens(source, line));

/** The rest of a tag: its values, and its `name=value` pairs. */
export const argumentsOf = (tokens: Tokens): ReturnType<typeof listUntil> => listUntil(tokens, "");

/** The entries of a record that have names. */
export function entriesOf(node: Ir | undefined): [string, Ir][] {
  if (node?.kind !== "record") return [];
  return node.entries.flatMap(({ key, value }) => (key?.kind === "literal" ? [[String(key.value), value]] : []));
}
