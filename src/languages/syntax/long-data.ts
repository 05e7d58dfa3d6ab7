import type { Syntax } from "./parse.ts";
import { type TextEdit, withEdits } from "./respelling.ts";

const MIN_TEXT_LENGTH = 128 * 1024;
const MIN_CUT_LENGTH = 8 * 1024;
const KEPT_ITEMS = 32;
const MAX_DEPTH = 400;

const STRING = String.raw`"(?!"")[^"\\\n]*(?:\\.[^"\\\n]*){0,999}"|'(?!'')[^'\\\n]*(?:\\.[^'\\\n]*){0,999}'`;
const CONSTANT = String.raw`-?\d[\w.]*(?:(?<=[eE])[-+]\d+)?|(?:true|false|null|nil|True|False|None)\b`;
// Python's `//` divides and JavaScript's `#` starts a name, but neither does so at the start of an item.
const COMMENT = String.raw`(?<=,\s{0,80})(?:\/\/|#(?![\w$]))[^\n\r\u2028\u2029\\]*(?=\r?\n)`;
/** Data, a comment, a bracket or a comma. The group takes anything else. */
const TOKENS = new RegExp(String.raw`${STRING}|${CONSTANT}|${COMMENT}|\w+:(?!=)|[\s:]+|[()[\]{},]|(\w+|[^])`, "y");
const COLLECTIONS = new Set("array object list tuple set dictionary literal_value array_initializer".split(" "));

/** An open bracket, inside which there has been nothing but data since its first `items`. */
interface Stretch {
  items: number;
  start: number;
  end: number;
}

function cutsIn(text: string): TextEdit[] {
  const cuts: TextEdit[] = [];
  const fresh = (): Stretch => ({ items: 0, start: 0, end: 0 });
  const close = ({ start, end }: Stretch): void => {
    if (end - start >= MIN_CUT_LENGTH) cuts.push({ start, end, text: "" });
  };
  let open: Stretch[] = [];
  TOKENS.lastIndex = 0;
  for (let token = TOKENS.exec(text); token; token = TOKENS.exec(text)) {
    const [whole, other] = token;
    if (other !== undefined || open.length > MAX_DEPTH) {
      open.forEach(close);
      open = [];
    } else if (whole === ",") {
      if (open.length === 0) open.push(fresh());
      const stretch = open.at(-1) as Stretch;
      if (++stretch.items <= KEPT_ITEMS) stretch.start = TOKENS.lastIndex;
      stretch.end = TOKENS.lastIndex;
    } else if ("([{".includes(whole)) open.push(fresh());
    else if (")]}".includes(whole)) close(open.pop() ?? fresh());
  }
  open.forEach(close);
  const outermost: TextEdit[] = [];
  for (const cut of cuts.sort((a, b) => a.start - b.start)) {
    if (cut.start >= (outermost.at(-1)?.end ?? 0)) outermost.push(cut);
  }
  return outermost;
}

/**
 * A table of constants says nothing in its millionth item that it did not say in its first, and costs a node for each.
 * This leaves out the middle of each long one. The scan knows no language, so `isSound` must hold of the result's parse.
 */
export function withoutLongData(whole: string): { text: string; isSound(syntax: Syntax): boolean } | undefined {
  const cuts = whole.length < MIN_TEXT_LENGTH ? [] : cutsIn(whole);
  if (cuts.length === 0) return undefined;
  let removed = 0;
  const commas = cuts.map(({ start, end }) => {
    const comma = start - 1 - removed;
    removed += whole.slice(start, end).replaceAll("\n", "").length;
    return comma;
  });
  return {
    text: withEdits(whole, cuts),
    isSound: ({ root }) =>
      commas.every((index) => {
        const node = root.descendantForIndex(index, index + 1);
        return node?.type === "," && COLLECTIONS.has(node.parent?.type ?? "");
      }),
  };
}
