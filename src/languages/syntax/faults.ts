import type { Node } from "web-tree-sitter";
import { type LineRange, overlaps } from "../../git/diff.ts";
import type { Syntax } from "./parse.ts";
import type { Faulty } from "./respelling.ts";

const TEXT =
  /comment$|^(string|string_(fragment|content|literal)|\w+_string_literal(_content)?|regex_pattern|jsx_text|character_literal)$/;

/** The outermost nodes that the parser skipped or had to make up, in order. */
export function faultNodes(root: Node): Node[] {
  const faults: Node[] = [];
  for (const stack = root.hasError ? [root] : []; stack.length > 0; ) {
    const node = stack.pop() as Node;
    const faulty = node.isError ? [] : node.children.filter((child) => child.hasError);
    if (faulty.length === 0) faults.push(node);
    for (const child of faulty.reverse()) stack.push(child);
  }
  return faults;
}

/** Sorted, with those that meet joined. */
export function joined(ranges: LineRange[]): LineRange[] {
  const all: LineRange[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = all.at(-1);
    if (last && start <= last.end + 1) last.end = Math.max(last.end, end);
    else all.push({ start, end });
  }
  return all;
}

export function unparsedLines(root: Node): LineRange[] {
  return joined(
    faultNodes(root).map(({ startPosition: from, endPosition: to }) => ({
      start: from.row + 1,
      end: Math.max(from.row + 1, to.column === 0 ? to.row : to.row + 1),
    })),
  );
}

export function asFaulty({ root, text }: Syntax): Faulty {
  // A parser often gives up a little after, or before, the form that it does not know.
  const around = new Set(
    unparsedLines(root).flatMap(({ start, end }) => Array.from({ length: end - start + 3 }, (_, at) => start - 1 + at)),
  );
  const spans: LineRange[] = [];
  for (let [line, start] = [1, 0]; start <= text.length; line++) {
    const end = text.indexOf("\n", start) < 0 ? text.length : text.indexOf("\n", start);
    if (around.has(line)) spans.push({ start, end });
    start = end + 1;
  }
  return {
    text,
    isAtFault: (start, end) => overlaps(spans, start, end),
    isCode(index) {
      const node = root.descendantForIndex(index, index + 1);
      return !node?.isNamed || !TEXT.test(node.type);
    },
  };
}
