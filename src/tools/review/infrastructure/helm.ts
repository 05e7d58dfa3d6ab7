import { UNKNOWN, type Value } from "./value.ts";

export interface Rendered {
  /** Line for line as the template. */
  text: string;
  /** The lines under a condition that the chart's values do not settle. */
  doubtful: Set<number>;
}

/** Undefined where it is not known. */
type Truth = boolean | undefined;

interface Branch {
  /** Whether this branch is rendered, with all that enclose it. */
  taken: Truth;
  /** Whether an earlier branch of its `if` was. */
  settled: Truth;
  /** What `.` stands for. */
  dot: Value | undefined;
}

const ACTION = /(\{\{(?:[^{}]|\{(?!\{)|\}(?!\})){0,4000}\}\})/;
const NOTHING: Value = { file: "", line: 0, items: [] };

const both = (a: Truth, b: Truth): Truth => (a === false || b === false ? false : a && b);
const not = (a: Truth): Truth => (a === undefined ? a : !a);

function truthOf(value: Value | undefined): Truth {
  if (value?.text !== undefined) return !["", "false", "0"].includes(value.text);
  return value && (value.items?.length ?? value.fields?.size ?? 0) > 0;
}

function operand(word: string, dot: Value | undefined, values: Value): Value | undefined {
  if (/^(".*"|\d+|true|false)$/.test(word)) return { ...NOTHING, items: undefined, text: word.replaceAll('"', "") };
  const [, root, path] = /^(\$?\.Values)?((?:\.\w+)*|\.)$/.exec(word) ?? [];
  if (path === undefined || (!root && !dot)) return undefined;
  const keys = path.split(".").filter(Boolean);
  return keys.reduce((value, key) => value?.fields?.get(key) ?? NOTHING, root ? values : dot);
}

/** Reads a value, with `default` and `quote` after it, and one level of `not`, `and`, `or`, `eq` and `ne`. */
function evaluate(pipeline: string, dot: Value | undefined, values: Value): Value | undefined {
  const [first = "", ...filters] = pipeline.split("|").map((part) => part.trim());
  const [name = "", ...rest] = first.split(/\s+/);
  if (first.includes("(")) return undefined;
  const operands = rest.map((word) => operand(word, dot, values));
  const [a, b] = operands;
  const truths: Record<string, () => Truth> = {
    not: () => not(truthOf(a)),
    and: () => operands.map(truthOf).reduce(both, true),
    or: () => not(operands.map((each) => not(truthOf(each))).reduce(both, true)),
    eq: () => (a && b ? a.text === b.text : undefined),
    ne: () => (a && b ? a.text !== b.text : undefined),
  };
  if (Object.hasOwn(truths, name)) return operand(String(truths[name]?.()), dot, values);
  return filters.reduce(
    (value, filter) => {
      if (!filter.startsWith("default ")) return /^(s?quote|int|toString)$/.test(filter) ? value : undefined;
      return truthOf(value) === false ? operand(filter.slice("default ".length), dot, values) : value;
    },
    rest.length === 0 ? operand(name, dot, values) : undefined,
  );
}

/** Fills in a chart's template as far as its values go. What `include` or `toYaml` would bring is left out. */
export function render(template: string, values: Value): Rendered {
  const top: Branch = { taken: true, settled: false, dot: undefined };
  const open: Branch[] = [];
  const doubtful = new Set<number>();
  let [text, line, isLineBlank] = ["", 1, true];

  function act(action: string): string {
    const [, otherwise, keyword = "", rest = ""] =
      /^(else\b ?)?(if |with |range |define |block |end$)?(.*)$/s.exec(action) ?? [];
    const closed = otherwise || keyword === "end" ? open.pop() : undefined;
    const outer = open.at(-1) ?? top;
    if (keyword === "end") return "";
    const value = evaluate(rest, outer.dot, values);
    if (!otherwise && !keyword) {
      if (isLineBlank || /^\/\*|^\$\w+ :?=|\bnindent\b/.test(rest)) return "";
      return value?.text !== undefined && /^[\w./:-]+$/.test(value.text) ? value.text : UNKNOWN;
    }
    const own = /define|block/.test(keyword) ? false : keyword ? truthOf(value) : true;
    const earlier = closed ? closed.settled : false;
    // Where a condition is not known, only its first branch is read, or keys would repeat.
    const taken = earlier === false ? both(outer.taken, own) : false;
    const dot = keyword === "with " ? value : keyword === "range " ? undefined : outer.dot;
    open.push({ taken, settled: earlier === false ? own : earlier, dot });
    return "";
  }

  for (const [index, part] of template.split(ACTION).entries()) {
    const breaks = part.split("\n").length - 1;
    const piece = index % 2 ? act(part.slice(2, -2).replace(/^-|-$/g, "").trim()) + "\n".repeat(breaks) : part;
    const { taken } = open.at(-1) ?? top;
    text += taken === false ? "\n".repeat(breaks) : piece;
    isLineBlank = (isLineBlank || breaks > 0) && piece.slice(piece.lastIndexOf("\n") + 1).trim() === "";
    for (let at = line; taken === undefined && at <= line + breaks; at++) doubtful.add(at);
    line += breaks;
  }
  return { text, doubtful };
}

/** Mappings are merged, and anything else in `override` replaces the default. */
export function overlaid(defaults: Value | undefined, override: Value): Value {
  if (!defaults?.fields || !override.fields) return override;
  const merged = [...override.fields].map(([key, value]) => [key, overlaid(defaults.fields?.get(key), value)] as const);
  return { ...override, fields: new Map([...defaults.fields, ...merged]) };
}
