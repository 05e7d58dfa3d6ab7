// The statements of JavaScript or Java that stand between a template's tags.
import { operator } from "../../../analysis/ir.ts";
import type { Builder } from "../builder.ts";
import { expression, parseExpression } from "../expressions.ts";
import { closingBracket, isName, stringEnd, Tokens } from "../tokens.ts";

const BRACE = "{";
const MAX_STRING = 400;
const ITERATION = /\.(?:forEach|map|each) ?\( ?(?:async )?(?:function ?\w{0,60} ?)?\(? ?([\w$]{1,60})/;
const FOR_EACH = /^for ?\([\w<>. ]{0,80}?([\w$]{1,60}) ?(?: of |:)/;
const ASSIGNMENT = /^(?:[\w<>.]{1,60} ){0,2}([\w$]{1,60}) ?(\+?)=(?![=>])/;

function condition(head: string, line: number): ReturnType<typeof parseExpression> | undefined {
  const start = head.indexOf("(");
  return start < 0 ? undefined : parseExpression(head.slice(start, closingBracket(head, start) + 1), line);
}

/** Opens the block that `head` stands before. */
export function openBlock(page: Builder, name: string, head: string, line: number): void {
  const [each, loop] = [ITERATION.exec(head), FOR_EACH.exec(head)];
  const test = /^if\b/.test(head) && condition(head, line);
  if (test) page.openIf(name, test, line);
  else if (loop)
    page.openLoop(name, [loop[1] as string], expression(new Tokens(head.slice(loop[0].length), line)), line);
  else if (each) page.openLoop(name, [each[1] as string], parseExpression(head.slice(0, each.index), line), line);
  else page.open(name);
}

export function runStatement(page: Builder, code: string, line: number): void {
  const [whole, name, adds] = ASSIGNMENT.exec(code) ?? [];
  if (!whole || !name || !isName(name)) return;
  const value = parseExpression(code.slice(whole.length), line);
  page.set(name, adds ? operator("+", parseExpression(name, line), value) : value, line);
}

/** Each statement or head of a block, and after it the sign that ends it. */
function splitCode(code: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at < code.length; at++) {
    const sign = code[at] as string;
    if ("\"'`".includes(sign)) at = Math.max(stringEnd(code, at, Math.min(code.length, at + MAX_STRING)) - 1, at);
    else if ("{};\n".includes(sign)) {
      parts.push(code.slice(start, at), sign);
      start = at + 1;
    }
  }
  return [...parts, code.slice(start)];
}

/** Reads code whose braces may be closed in a later tag. */
export function readScriptlet(page: Builder, code: string, line: number): void {
  const parts = splitCode(code).map((part) => part.replace(/\s+/g, " ").trim());
  for (let at = 0; at < parts.length; at += 2) {
    const [head = "", sign, following = ""] = parts.slice(at, at + 3);
    if (sign === "{" && /^else\b/.test(head)) page.otherwise(condition(head, line), line);
    else if (sign === "{") openBlock(page, BRACE, head, line);
    else runStatement(page, head, line);
    if (sign === "}" && !/^else\b/.test(following)) page.close(BRACE);
  }
}
