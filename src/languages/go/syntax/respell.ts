import {
  bracketAfter,
  editsFor,
  type Respeller,
  type Respelling,
  type TextEdit,
  withEdits,
} from "../../syntax/respelling.ts";

const TYPE = /^\s*(?:\*|\[|(?:map|chan|func|struct|interface)\b)/;

/** `new(value)` points at a copy of the value. With several arguments, `new` and `make` are a program's own functions. */
function builtinCall(match: RegExpExecArray): TextEdit | undefined {
  const call = bracketAfter(match);
  if (!call) return undefined;
  const inside = match.input.slice(call.open + 1, call.close).trimEnd();
  const name = { start: match.index, end: call.open };
  const isType = TYPE.test(inside) && !/[)}]$/.test(inside);
  if (isType) return undefined;
  const isOfValue = match[1] === "new" && call.commas === 0 && !inside.endsWith("...");
  return { ...name, text: isOfValue ? " &" : `${match[1]}_` };
}

function withoutTypeParameters(match: RegExpExecArray): TextEdit | undefined {
  const list = bracketAfter(match);
  return list && { start: list.open, end: list.close + 1, text: "" };
}

/** The grammar wants the last constant of a group to be ended like the others. */
function endedGroup(match: RegExpExecArray): TextEdit | undefined {
  const group = bracketAfter(match);
  const isOpen = group && /[^\s;(] ?$/.test(match.input.slice(group.close - 2, group.close));
  return isOpen ? { start: group.close, end: group.close, text: ";" } : undefined;
}

const RESPELLINGS: Respelling[] = [
  [/(?<![\w.])(new|make)\(/g, builtinCall],
  [/^func \([^()\n]{1,200}\) \w{1,200}\[/gm, withoutTypeParameters],
  [/\bconst \(/g, endedGroup],
];

/** It also wants a line break after a file's last type. */
export const respellGo: Respeller = (source) =>
  withEdits(source.text, editsFor(source, RESPELLINGS)) + (source.text.endsWith("\n") ? "" : "\n");
