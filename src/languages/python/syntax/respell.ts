import {
  bracketAfter,
  editsFor,
  type Respeller,
  type Respelling,
  type TextEdit,
  withEdits,
} from "../../syntax/respelling.ts";

function withoutTypeParameters(match: RegExpExecArray): TextEdit | undefined {
  const list = bracketAfter(match);
  return list && { start: list.open + 1, end: list.close, text: "T" };
}

const RESPELLINGS: Respelling[] = [
  // Defaults of type parameters.
  [/\b(?:def|class|type) {1,9}[\p{ID_Continue}]{1,200} ?\[/gu, withoutTypeParameters],
  [/\blazy {1,9}(?=import |from )/g, ""],
  // Unpacking in a bare tuple, or in a comprehension.
  [/(?<=(?:[=,]|\b(?:return|yield|in)) )\*(?=[[({"'])/g, ""],
  [/(?<=\{)\*\*(?=[^\n]{1,200} for )/g, ""],
];

const TOKENS = /#[^\n]*|(\b[bB][rR]?|\b[rR][bB])?("""|'''|["'])(?:(?!\2)[^\\]|\\[\s\S])*\2?|[()[\]{}]|\n[ \t]*/g;
const MAX_INDENT = 200;

/** The grammar takes a line inside brackets for the end of a block if it is indented less, and misreads some escapes in bytes. */
function layoutEdits(text: string): TextEdit[] {
  const edits: TextEdit[] = [];
  let [depth, indent] = [0, ""];
  for (const { 0: token, 1: bytes, index } of text.matchAll(TOKENS)) {
    if (bytes && token.includes("\\") && !token.includes("\n")) {
      edits.push({ start: index, end: index + token.length, text: token.replace(/\\./g, "_") });
    } else if ("([{".includes(token)) depth++;
    else if (")]}".includes(token)) depth--;
    else if (token.startsWith("\n")) {
      if (depth === 0) indent = token.slice(1, MAX_INDENT);
      else if (token.length <= indent.length) edits.push({ start: index + 1, end: index + 1, text: indent });
    }
  }
  // With a bracket left open, all that follows would seem to be inside it.
  return depth === 0 ? edits : [];
}

export const respellPython: Respeller = (source) =>
  withEdits(source.text, [...editsFor(source, RESPELLINGS), ...layoutEdits(source.text)]);
