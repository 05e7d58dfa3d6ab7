// JSP escapes nothing but what <c:out> writes.
import { type Ir, literal, operator } from "../../../analysis/ir.ts";
import type { Builder, Dialect } from "../builder.ts";
import { interpolated, parseExpression } from "../expressions.ts";
import { type FoundTag, tagsIn } from "../tags.ts";
import { readScriptlet } from "./scriptlets.ts";

const OPENERS =
  /<%(--|[=@!])?|\$\{|<\/?[a-z]{1,20}:[a-zA-Z]{1,40}(?:\s{1,80}[\w:-]{1,40}\s{0,9}=\s{0,9}(?:"[^"]{0,400}"|'[^']{0,400}')){0,20}/;

const closerOf = (opener: string): string =>
  opener === "${" ? "}" : opener === "<%--" ? "--%>" : opener[1] === "%" ? "%>" : ">";

/** A function's prefix, as in `fn:escapeXml`, says only which library has it. */
const withoutPrefixes = (code: string): string => code.replace(/\b(\w{1,20}):(?=\w{1,40}\()/g, "$1.");

function attribute({ opener, line }: FoundTag, name: string): Ir | undefined {
  const [, double, single] = new RegExp(`\\s${name}\\s{0,9}=\\s{0,9}(?:"([^"]*)"|'([^']*)')`).exec(opener) ?? [];
  const source = (double ?? single)?.replace(/^<%=(.{0,400})%>$/, "$${$1}");
  if (!source?.includes("${")) return source === undefined ? undefined : literal(source);
  const isWhole = source.lastIndexOf("${") === 0 && source.endsWith("}");
  return isWhole
    ? parseExpression(withoutPrefixes(source.slice(2, -1)), line)
    : interpolated(withoutPrefixes(source), line);
}

function libraryTag(page: Builder, tag: FoundTag): void {
  const { opener, spelled, line } = tag;
  const [name, value] = [attribute(tag, "var"), attribute(tag, "value")];
  const [variable, items] = [name?.kind === "literal" && String(name.value), attribute(tag, "items")];
  if (/^<\w+:out\b/.test(opener) && value) {
    const escapes = attribute(tag, "escapeXml");
    page.output(value, { spelled, line, isRaw: escapes?.kind === "literal" && escapes.value === "false" });
  } else if (variable && items) page.bind(variable, operator("element", items), line);
  else if (variable) page.set(variable, (/:set\b/.test(opener) && value) || literal("/"), line);
  else if (/:include\b/.test(opener)) page.include(attribute(tag, "page"), line);
  else page.run(literal(null), line);
}

function read(text: string, page: Builder): void {
  for (const tag of tagsIn(text, page, OPENERS, closerOf)) {
    const { opener, inside, spelled, line } = tag;
    if (opener === "${" || opener === "<%=")
      page.output(parseExpression(withoutPrefixes(inside), line), { spelled, line, isRaw: true, isUsual: true });
    else if (opener === "<%") readScriptlet(page, inside, line);
    else if (opener === "<%@") page.include(attribute({ ...tag, opener: inside }, "file"), line);
    else if (opener[1] !== "%") libraryTag(page, tag);
  }
}

export const jsp: Dialect = {
  read,
  escaped: (spelled) =>
    spelled.startsWith("<c:")
      ? spelled.replace(/ escapeXml=.false./, "")
      : `<c:out value="${spelled.replaceAll('"', "'")}"/>`,
  forScript: "pass it through an encoder for JavaScript",
  input: /^(param|paramValues)\.|^request\.(?!\w*(Path|URI|URL)$)/,
};
