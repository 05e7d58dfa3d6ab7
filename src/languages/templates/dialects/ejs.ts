// EJS, and Eta, which marks raw output with `~`.
import { dottedName, type Ir, literal } from "../../../analysis/ir.ts";
import type { Builder, Dialect } from "../builder.ts";
import { entriesOf, parseExpression } from "../expressions.ts";
import { tagsIn } from "../tags.ts";
import { readScriptlet } from "./scriptlets.ts";

/** What a layout is handed of the page inside it. */
const INNER_PAGE = /^(it\.|locals\.)?(body|script|style|meta|blocks?\.\w+)$/;

function included(page: Builder, value: Ir, line: number): boolean {
  if (value.kind !== "call" || !/^(include|includeAsync|partial|layout)$/.test(dottedName(value))) return false;
  page.include(value.args[0], line, { given: entriesOf(value.args[1]) });
  return true;
}

function read(text: string, page: Builder): void {
  const isLayout = /<(html|body)\b/i.test(text);
  for (const { opener, inside, spelled, line } of tagsIn(text, page, /<%[-=~#%_]?/, () => "%>")) {
    const code = inside
      .replace(/[-_]$/, "")
      .trim()
      .replace(/\blocals\./g, "");
    const old = /^include\s+["']?([\w./-]+)/.exec(code);
    if (/[#%]$/.test(opener.slice(2))) continue;
    if (old) page.include(literal(old[1] as string), line);
    else if (included(page, parseExpression(code, line), line)) continue;
    else if (!/[-=~]$/.test(opener)) readScriptlet(page, code, line);
    else if (opener === "<%=" || !isLayout || !INNER_PAGE.test(code))
      page.output(parseExpression(code, line), { spelled, line, isRaw: opener !== "<%=" });
  }
}

export const ejs: Dialect = {
  read,
  escaped: (spelled) => spelled.replace(/^<%[-~]/, "<%="),
  forScript: 'write it as JSON with each "<" replaced by "\\u003c"',
  input: /^(req|request)\.(query|body|params)\./,
};
