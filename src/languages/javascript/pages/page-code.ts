import type { Grammar, PageKind } from "../../names.ts";
import { type Placed, pugCode, svelteCode, vueCode } from "./markup-code.ts";
import { attributeOf, piecesOf, type Tag } from "./tags.ts";

/** A page's JavaScript. Each line of both texts is the page's line of that number. */
export interface PageCode {
  grammar: Grammar;
  scripts: string;
  markup: string;
}

const SCRIPT_TYPE = /^\s{0,9}$|(java|ecma|type)script|^module$|babel|jsx/i;
const SERVER_TAG =
  /\{#[\s\S]{0,2000}?#\}|\{%[\s\S]{0,600}?%\}|<%[\s\S]{0,2000}?%>|<\?(?:php|=)[\s\S]{0,600}?\?>|\[\[[$#@]\{[^\n]{0,400}?\}\]\]|\{\{\{[^\n]{0,400}?\}\}\}|(?<!\w=)\{\{[\s\S]{0,600}?\}\}/g;
const WRITES_VALUE =
  /^(<%[=-]|<\?=|\[\[|\{%-? ?(url|static|trans|translate)\b|\{\{(?![-~]? ?([#/^>!]|(if|else|end|range|with|define|template|block)\b|\$\w{1,80} ?:?=)))/;

/** A server's tag that writes a value becomes a name, and any other becomes nothing. */
function withoutServerTags(text: string): string {
  return text.replace(SERVER_TAG, (tag) => (WRITES_VALUE.test(tag) ? "serverValue" : "") + tag.replace(/[^\n]/g, ""));
}

function onTheirLines(source: string, pieces: Placed[]): string {
  let [text, read, lag] = ["", 0, 0];
  const breaksIn = (part: string): number => part.split("\n").length - 1;
  for (const [at, code] of pieces) {
    lag += breaksIn(source.slice(read, Math.max(read, at)));
    text += "\n".repeat(Math.max(lag, 0)) + code;
    [read, lag] = [Math.max(read, at), Math.min(lag, 0) - breaksIn(code)];
  }
  return text;
}

const isScript = (tag: Tag): boolean =>
  tag.name.toLowerCase() === "script" && SCRIPT_TYPE.test(attributeOf(tag, "type")?.value ?? "");
const languageOf = (tag: Tag): string => attributeOf(tag, "lang")?.value.toLowerCase() ?? "";

export function pageCode(kind: PageKind, text: string): PageCode {
  if (kind === "html" && !/<script|[vx]-html/i.test(text)) return { grammar: "javascript", scripts: "", markup: "" };
  const source = kind === "html" ? withoutServerTags(text) : text;
  const pieces = [...piecesOf(source, kind === "svelte")];
  const tags = pieces.filter((piece) => piece.kind === "tag");
  const scripts = tags.filter((tag) => isScript(tag) && tag.content.trim());
  const languages = scripts.map(languageOf);
  const isTyped = languages.includes("ts") || languages.includes("typescript");
  const isPug = tags.some((tag) => tag.name === "template" && /^(pug|jade)$/.test(languageOf(tag)));
  const markup = kind === "svelte" ? pieces.flatMap(svelteCode) : isPug ? pugCode(source) : tags.flatMap(vueCode);
  return {
    grammar: languages.includes("tsx") ? "tsx" : isTyped ? "typescript" : "javascript",
    scripts: onTheirLines(
      source,
      scripts.map(({ end, content }, at) => [end, at > 0 ? `;${content}` : content]),
    ),
    markup: onTheirLines(source, markup),
  };
}
