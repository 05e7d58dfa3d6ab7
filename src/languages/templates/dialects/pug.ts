// Pug, once called Jade.
import { type Ir, literal, opaque, operator } from "../../../analysis/ir.ts";
import type { Builder, Dialect } from "../builder.ts";
import { argumentsOf, expression, parseExpression } from "../expressions.ts";
import { placeOfAttribute } from "../places.ts";
import { lineBreaksIn } from "../tags.ts";
import { closingBracket, Tokens } from "../tokens.ts";
import { openBlock, runStatement } from "./scriptlets.ts";

const BLOCK = "block";
const MAX_TAGS = 20;
/** How many lines the attributes of one tag may take. */
const MAX_LINES = 60;

/** What the lines under a line are. */
interface Level {
  indent: number;
  holds: "tags" | "text" | "nothing";
  isBlock?: boolean;
  isScript?: boolean;
}

function plainText(page: Builder, text: string, line: number): void {
  const pattern = /(?<!\\)[#!]\{|#\[/g;
  let position = 0;
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const end = closingBracket(text, found.index + 1);
    if (end < 0) break;
    page.text(text.slice(position, found.index));
    const [inside, spelled] = [text.slice(found.index + 2, end), text.slice(found.index, end + 1)];
    if (found[0] === "#[") element(page, inside.replaceAll("#[", "["), line);
    else page.output(parseExpression(inside, line), { spelled, line, isRaw: found[0] === "!{" });
    position = pattern.lastIndex = end + 1;
  }
  page.text(`${text.slice(position)}\n`);
}

/** Returns the type that they give the element. */
function attributes(page: Builder, tag: string, source: string, first: number): string {
  let type = "";
  for (const [offset, row] of source.split("\n").entries()) {
    const tokens = new Tokens(row, first + offset);
    while (!tokens.isDone) {
      if (tokens.take(",")) continue;
      const name = tokens.word("=", "!=", ",").replace(/["']/g, "").toLowerCase();
      const sign = tokens.take("=", "!=");
      if (!sign) continue;
      const value = expression(tokens);
      if (name === "type" && value.kind === "literal") type = String(value.value);
      const spelled = `${name}${sign}${/^[^\s,]{0,80}/.exec(row.slice(row.toLowerCase().indexOf(name + sign) + name.length + sign.length))}`;
      page.output(value, { spelled, line: tokens.line, isRaw: sign === "!=", place: placeOfAttribute(tag, name) });
    }
  }
  return type;
}

function element(page: Builder, source: string, first: number): Omit<Level, "indent"> {
  let [rest, line, tag, type] = [source, first, "", ""];
  for (let count = 0; count < MAX_TAGS; count++) {
    const [head = "", name] = /^([\w-]{1,60}(?::\w{1,60})?)?(?:[.#][\w-]{1,200}){0,40}/.exec(rest) ?? [];
    rest = rest.slice(head.length);
    tag = name?.toLowerCase() ?? (count > 0 && !head ? tag : "div");
    const end = rest[0] === "(" ? closingBracket(rest, 0) : -1;
    if (end > 0) {
      type = attributes(page, tag, rest.slice(1, end), line);
      line += lineBreaksIn(rest.slice(0, end));
      rest = rest.slice(end + 1);
    }
    if (rest.startsWith(": ")) rest = rest.slice(2).trimStart();
    else if (end < 0) break;
  }
  const isScript = tag === "script";
  if (isScript) page.text(`<script type="${type}">`);
  const sign = /^!?=/.exec(rest)?.[0];
  if (sign) page.output(parseExpression(rest.slice(sign.length), line), { spelled: rest, line, isRaw: sign === "!=" });
  else plainText(page, rest.replace(/^\|/, ""), line);
  return { holds: rest.trim() === "." ? "text" : "tags", isScript };
}

function keywordLine(page: Builder, keyword: string, rest: string, line: number): boolean {
  const tokens = new Tokens(rest, line);
  if (keyword === "if") page.openIf(BLOCK, expression(tokens), line);
  else if (keyword === "unless") page.openIf(BLOCK, operator("not", expression(tokens)), line);
  else if (keyword === "else") page.otherwise(tokens.take("if") ? expression(tokens) : undefined, line);
  else if (keyword === "each" || keyword === "for") {
    const name = tokens.next();
    while (!tokens.isDone && !tokens.take("in", "of")) tokens.next();
    page.openLoop(BLOCK, [name], expression(tokens), line);
  } else if (keyword === "mixin") {
    const [name = "", ...parameters] = rest.match(/[\w$-]+/g) ?? [];
    page.open(BLOCK, { kind: "macro", name, parameters, body: [] });
  } else if (keyword === "block" && /^[\w-]+$/.test(rest)) page.open(BLOCK, { kind: "block", name: rest, body: [] });
  else if (keyword === "include") {
    page.include(literal(rest), line);
    return false;
  } else page.openIf(BLOCK, opaque(), line);
  return true;
}

function readLine(page: Builder, code: string, line: number): Omit<Level, "indent"> {
  if (/^(\/\/|:|-$)/.test(code)) return { holds: "nothing" };
  const [, keyword] =
    /^(if|unless|else|each|for|while|mixin|block|append|prepend|include|case|when)(?![\w.#=!-])/.exec(code) ?? [];
  if (keyword) return { holds: "tags", isBlock: keywordLine(page, keyword, code.slice(keyword.length).trim(), line) };
  const [call, mixin] = /^\+ ?([\w-]{1,80})\(?/.exec(code) ?? [];
  if (call && mixin) page.call(mixin, argumentsOf(new Tokens(code.slice(call.length), line)).args, line);
  else if (code[0] === "<") plainText(page, code, line);
  else if (code[0] !== "-") return element(page, code, line);
  else if (/^- ?(if|for)\b|\.forEach/.test(code)) {
    openBlock(page, BLOCK, code.slice(1).trim(), line);
    return { holds: "tags", isBlock: true };
  } else runStatement(page, code.slice(1).trim(), line);
  return { holds: "tags" };
}

function read(text: string, page: Builder): void {
  const [lines, levels]: [string[], Level[]] = [text.split(/\r?\n/), []];
  let parent: [Ir, number] | undefined;
  const closeTo = (indent: number, keepsLast: boolean): void => {
    for (let level = levels.at(-1); level && level.indent >= indent; level = levels.at(-1)) {
      levels.pop();
      if (level.isScript) page.text("</script>");
      if (level.isBlock && !(keepsLast && level.indent === indent)) page.close(BLOCK);
    }
  };
  for (let at = 0; at < lines.length; at++) {
    const [row, line] = [lines[at] as string, at + 1];
    let code = row.trim();
    if (!code) continue;
    const indent = row.length - row.trimStart().length;
    closeTo(indent, /^else\b/.test(code));
    const holds = levels.at(-1)?.holds ?? "tags";
    if (holds === "text") plainText(page, code, line);
    if (holds !== "tags") continue;
    const start = /^[+\w.#-]{1,400}\(/.exec(code)?.[0].length;
    if (start && closingBracket(code, start - 1) < 0) {
      const more = [code, ...lines.slice(line, line + MAX_LINES)].join("\n");
      const taken = lineBreaksIn(more.slice(0, Math.max(closingBracket(more, start - 1), 0)));
      code = more
        .split("\n", taken + 1)
        .join("\n")
        .trimEnd();
      at += taken;
    }
    if (/^extends? /.test(code)) parent = [literal(code.slice(code.indexOf(" ")).trim()), line];
    else levels.push({ indent, ...readLine(page, code, line) });
  }
  closeTo(0, false);
  page.hasParent = true;
  if (parent) page.include(...parent);
}

export const pug: Dialect = {
  read,
  escaped: (spelled) => spelled.replace("!=", "=").replace("!{", "#{"),
  forScript: 'write it as JSON with each "<" replaced by "\\u003c"',
  input: /^(req|request)\.(query|body|params)\./,
};
