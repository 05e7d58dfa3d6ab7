import { type Ir, literal, operator } from "../../../analysis/ir.ts";
import type { Builder, Dialect } from "../builder.ts";
import { parseExpression } from "../expressions.ts";
import { placeOfAttribute } from "../places.ts";
import { lineBreaksIn } from "../tags.ts";

const SELECTED = "selected";
const PART =
  /<!--|<([a-z][\w:-]{0,60})|(?<=\s)(?:data-)?(?:th|layout)[:-]([\w-]{1,40})\s{0,9}=\s{0,9}(["'])|\[[[(](?=\s{0,9}[$*#]\{)/gi;
const INLINE_CLOSERS: Record<string, string> = { "[[": "]]", "[(": ")]", "<!--": "-->" };
/** Whatever their order in a tag, these are worked out before its other attributes. */
const FIRST = ["each", "object", "with"];

interface Attribute {
  name: string;
  source: string;
  spelled: string;
  line: number;
}

/** The variables in `${…}` and `*{…}`, within whatever text or message is around them. */
function valueIn(source: string, line: number): Ir {
  const pieces = source
    .trim()
    .replace(/^\|/, "")
    .split(/([$*]\{[^{}]{1,1000}\})/);
  const parts = pieces.flatMap((piece, at): Ir[] => {
    if (at % 2 === 0) return piece ? [literal(piece)] : [];
    // What stands before `?` is only tested.
    if (/^\s{0,9}(\?(?!:)|[=!]=)/.test(pieces[at + 1] ?? "")) return [];
    const code = piece.slice(2, -1).replace(/#(request|httpServletRequest)\b/, "request");
    return [parseExpression(piece[0] === "*" ? `${SELECTED}.${code}` : code, line)];
  });
  return parts.length === 1 ? (parts[0] as Ir) : { kind: "text", parts };
}

function apply(page: Builder, tag: string, { name, source, spelled, line }: Attribute): void {
  if (name === "each") {
    const [, item = "", list = ""] = /^\s{0,9}(\w{1,80})[^:]{0,80}:(.*)/s.exec(source) ?? [];
    page.bind(item, operator("element", valueIn(list, line)), line);
  } else if (name === "object") page.bind(SELECTED, valueIn(source, line), line);
  else if (name === "with") {
    for (const [, key = "", value = ""] of source.matchAll(/\b(\w{1,80}) ?= ?([$*]\{[^{}]{1,1000}\})/g))
      page.set(key, valueIn(value, line), line);
  } else if (/^(replace|insert|include|decorat(e|or))$/.test(name)) {
    const file = /^[\s~{]{0,9}([\w/.-]+)/.exec(source)?.[1];
    if (file) page.include(literal(file), line);
  } else if (name === "text" || name === "utext") {
    page.output(valueIn(source, line), { spelled, line, isRaw: name === "utext", place: { kind: "text" } });
  } else {
    // It refuses text in an event's handler by itself.
    const place = placeOfAttribute(tag, name);
    if (place.kind === "url") page.output(valueIn(source, line), { spelled, line, place });
  }
}

function read(text: string, page: Builder): void {
  const pattern = new RegExp(PART);
  let [tag, line, position, pending]: [string, number, number, Attribute[]] = ["", 1, 0, []];
  const flush = (): void => {
    const rank = ({ name }: Attribute): number => (FIRST.includes(name) ? FIRST.indexOf(name) : FIRST.length);
    for (const attribute of pending.sort((a, b) => rank(a) - rank(b))) apply(page, tag, attribute);
    pending = [];
  };
  for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
    const [opener, element, name, quote] = found;
    line += lineBreaksIn(text.slice(position, found.index));
    position = found.index;
    if (!name) flush();
    if (element) tag = element.toLowerCase();
    // A comment that opens with `/*/` is taken away, and what it holds is run.
    if (element || text.startsWith("<!--/*/", position)) continue;
    const closer = quote ?? (INLINE_CLOSERS[opener] as string);
    const end = text.indexOf(closer, pattern.lastIndex);
    if (end < 0) break;
    const [source, spelled] = [text.slice(pattern.lastIndex, end), text.slice(position, end + closer.length)];
    if (opener !== "<!--")
      pending.push({ name: name?.toLowerCase() ?? (opener === "[(" ? "utext" : "text"), source, spelled, line });
    pattern.lastIndex = end + closer.length;
  }
  flush();
}

export const thymeleaf: Dialect = {
  read,
  escaped: (spelled) => spelled.replace("utext", "text").replace(/^\[\((.*)\)\]$/, "[[$1]]"),
  forScript: 'write it as [[…]] under th:inline="javascript"',
  input: /^param\.|^request\.(?!\w*(Path|URI|URL)$)/,
};
