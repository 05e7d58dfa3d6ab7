// Handlebars and Mustache.
import { type Ir, literal, member, opaque, operator, variable } from "../../../analysis/ir.ts";
import { CURRENT, ROOT } from "../../../analysis/template.ts";
import type { Builder, Dialect } from "../builder.ts";
import { constantOf, helperCall } from "../expressions.ts";
import { tagsIn, trimmed } from "../tags.ts";
import { isString, Tokens, unquoted } from "../tokens.ts";

const BLOCK = "block";
const MAX_NESTING = 60;

/** For each open block, the variable that holds its context. In a Mustache section, the outer names are seen too. */
type Contexts = { name: string; isSection?: boolean; aliases?: string[] }[];

function pathValue(path: string, contexts: Contexts, line: number): Ir {
  const ups = path.split("../").length - 1;
  const keys = path
    .replaceAll("../", "")
    .split(/[./]/)
    .filter((key) => key && key !== "this");
  const [first = "", ...rest] = keys;
  const from = (object: Ir, names: string[]): Ir => names.reduce((node, name) => member(node, name, line), object);
  if (first === "@root") return rest[0] ? from(variable(rest[0]), rest.slice(1)) : variable(ROOT);
  if (first[0] === "@") return opaque();
  if (contexts.some(({ aliases }) => aliases?.includes(first))) return from(variable(first), rest);
  const names = [...new Set(contexts.map(({ name }) => name))].filter((name) => name !== CURRENT);
  const name = names.at(-1 - ups);
  if (!first) return variable(name ?? CURRENT);
  const outer = from(variable(first), rest);
  if (name)
    return contexts.at(-1)?.isSection ? operator("or", from(variable(name), keys), outer) : from(variable(name), keys);
  // A partial is handed a context of its own, or its caller's.
  return outer;
}

function operand(tokens: Tokens, contexts: Contexts): Ir {
  if (tokens.take("(")) return tokens.nested(() => invocation(tokens, contexts), opaque());
  const word = isString(tokens.peek()) ? tokens.next() : tokens.word(")", "=");
  return constantOf(word) ?? pathValue(word, contexts, tokens.line);
}

function operands(tokens: Tokens, contexts: Contexts): { args: Ir[]; keywords: [string, Ir][] } {
  const [args, keywords]: [Ir[], [string, Ir][]] = [[], []];
  while (!tokens.isDone && !tokens.take(")") && tokens.peek() !== "as") {
    const key = tokens.peek(1) === "=" ? tokens.next() : undefined;
    if (key && tokens.next()) keywords.push([key, operand(tokens, contexts)]);
    else args.push(operand(tokens, contexts));
  }
  return { args, keywords };
}

function invocation(tokens: Tokens, contexts: Contexts): Ir {
  const name = tokens.word(")");
  const { args, keywords } = operands(tokens, contexts);
  const isCall = args.length + keywords.length > 0;
  return isCall
    ? helperCall(name, args, tokens.line, keywords)
    : (constantOf(name) ?? pathValue(name, contexts, tokens.line));
}

function partial(page: Builder, tokens: Tokens, contexts: Contexts): void {
  const word = tokens.word();
  const { args, keywords } = operands(tokens, contexts);
  const name = contexts.at(-1)?.name ?? CURRENT;
  const context = args[0] ?? (name === CURRENT ? undefined : variable(name));
  page.include(literal(isString(word) ? unquoted(word) : word), tokens.line, { given: keywords, context });
}

function open(page: Builder, tokens: Tokens, contexts: Contexts, isInverted: boolean): void {
  const { line } = tokens;
  const helper = tokens.word();
  const [subject] = operands(tokens, contexts).args;
  const aliases = tokens.take("as") && tokens.take("|") ? [tokens.next()] : [];
  if (isInverted || (subject && helper !== "each" && helper !== "with")) {
    page.openIf(BLOCK, helper === "if" && subject ? subject : opaque(), line);
    contexts.push(contexts.at(-1) ?? { name: CURRENT });
    return;
  }
  const value = subject ?? pathValue(helper, contexts, line);
  const item = helper === "with" ? value : operator("element", value);
  const name = `this${new Set(contexts.map((each) => each.name).filter((each) => each !== CURRENT)).size}`;
  page.open(BLOCK);
  for (const each of [name, ...aliases]) page.bind(each, subject ? item : operator("or", value, item), line);
  contexts.push({ name, isSection: !subject, aliases });
}

function read(text: string, page: Builder): void {
  const contexts: Contexts = [];
  const closerOf = (opener: string): string => (opener.endsWith("--") ? "--}}" : "}}");
  const isLayout = /<(html|body)\b/i.test(text);
  for (const tag of tagsIn(text, page, /\{\{(!--)?/, closerOf)) {
    const { line } = tag;
    const inside = trimmed(tag.inside);
    const [sign = ""] = /^(#>|[{&#^/>!=])?/.exec(inside) ?? [];
    const tokens = new Tokens(inside.slice(sign.length).replace(/\}$/, ""), line);
    if (contexts.length > MAX_NESTING) contexts.shift();
    if (tag.opener !== "{{" || sign === "!" || sign === "=") continue;
    if (sign.endsWith(">")) partial(page, tokens, contexts);
    if (sign[0] === "#" || (sign === "^" && !tokens.isDone)) open(page, tokens, contexts, sign !== "#");
    else if (sign === "/") {
      page.close(BLOCK);
      contexts.pop();
    } else if (sign === "^" || tokens.peek() === "else") page.otherwise(undefined, line);
    else if (sign !== ">" && !(isLayout && sign && /^\W{1,9}body$/.test(inside)))
      page.output(invocation(tokens, contexts), {
        spelled: tag.spelled + (sign === "{" ? "}" : ""),
        line,
        isRaw: sign !== "",
      });
  }
}

export const handlebars: Dialect = {
  read,
  escaped: (spelled) => spelled.replace(/^\{\{[{&]/, "{{").replace(/\}\}\}$/, "}}"),
  forScript: 'write it with a helper that gives JSON with each "<" replaced by "\\u003c"',
  isConfigurable: true,
};
