import { type Ir, opaque } from "../../analysis/ir.ts";
import type { Syntax } from "./parse.ts";

/** Hand-written code stays under 50. Chains of one operator and of `else if` do not count. */
const MAX_NESTING = 400;
const KEPT_TOKENS = new Set(["default", "*", ":", "get", "set", ":="]);
const EXTRAS = /comment$|^line_continuation$/;
const NO_CHILDREN: PlainNode[] = [];

/** A syntax node copied out of WebAssembly, where each look at a node costs as much as copying it. */
export class PlainNode {
  /** The named children, without comments. */
  children = NO_CHILDREN;
  /** Operators and the few keywords that change a meaning, joined by spaces. */
  tokens = "";
  endLine = 0;

  constructor(
    readonly type: string,
    readonly field: string | null,
    readonly start: number,
    readonly end: number,
    readonly line: number,
    readonly source: string,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  get(field: string): PlainNode | undefined {
    return this.children.find((child) => child.field === field);
  }

  all(field: string): PlainNode[] {
    return this.children.filter((child) => child.field === field);
  }

  ofType(...types: string[]): PlainNode[] {
    return this.children.filter((child) => types.includes(child.type));
  }
}

export function plainTree({ root }: Syntax): PlainNode {
  const { language } = root.tree;
  const source = " ".repeat(root.startIndex) + root.text;
  let [line, nextBreak] = [root.startPosition.row + 1, source.indexOf("\n")];
  const lineAt = (offset: number): number => {
    for (; nextBreak >= 0 && nextBreak < offset; line++) nextBreak = source.indexOf("\n", nextBreak + 1);
    return line;
  };
  const kept = language.types.map((type, id) => language.nodeTypeIsNamed(id) && !EXTRAS.test(type));

  const top = new PlainNode(root.type, null, 0, source.length, line, source);
  const parents = [top];
  const cursor = root.walk();
  for (let more = cursor.gotoFirstChild(); more; ) {
    const parent = parents.at(-1) as PlainNode;
    const id = cursor.nodeTypeId;
    const type = language.types[id] ?? "ERROR";
    if (kept[id] || type === "ERROR") {
      const start = cursor.startIndex;
      const node = new PlainNode(type, cursor.currentFieldName, start, cursor.endIndex, lineAt(start), source);
      if (parent.children === NO_CHILDREN) parent.children = [node];
      else parent.children.push(node);
      if (cursor.gotoFirstChild()) {
        parents.push(node);
        continue;
      }
      node.endLine = lineAt(node.end - 1);
    } else if (KEPT_TOKENS.has(type) || (!"(),.{}[];".includes(type) && cursor.currentFieldId && !EXTRAS.test(type))) {
      parent.tokens = parent.tokens && parent.tokens.length < 40 ? `${parent.tokens} ${type}` : type;
    }
    while (more && !cursor.gotoNextSibling()) {
      const done = parents.pop() as PlainNode;
      done.endLine = lineAt(done.end - 1);
      more = parents.length > 0 && cursor.gotoParent();
    }
  }
  cursor.delete();
  return top;
}

/** The operands of `a + b + c`, gathered without recursion: generated code has chains of thousands. */
export function chainOperands(node: PlainNode): (PlainNode | undefined)[] {
  const operands: (PlainNode | undefined)[] = [];
  let left: PlainNode | undefined = node;
  for (; left?.type === node.type && left.tokens === node.tokens; left = left.get("left")) {
    operands.push(left.get("right"));
  }
  return [left, ...operands.reverse()];
}

/** How one language lowers each type of node. A type that is not listed only runs its children. */
export type Lowerings<State> = Record<string, (node: PlainNode, lower: Lowerer<State>) => Ir>;

export interface Lowerer<State> {
  (node: PlainNode | undefined): Ir;
  each(nodes: (PlainNode | undefined)[] | undefined): Ir[];
  /** A variable name that no source can spell. */
  temporary(): string;
  state: State;
}

export function lowerer<State>(lowerings: Lowerings<State>, state: State): Lowerer<State> {
  let [depth, temporaries] = [0, 0];
  const one = (node: PlainNode | undefined): Ir => {
    if (!node) return opaque();
    if (++depth > MAX_NESTING) throw new Error(`it nests more than ${MAX_NESTING} levels deep`);
    const lowered = lowerings[node.type]?.(node, lower) ?? { ...opaque(), operands: lower.each(node.children) };
    depth--;
    return lowered;
  };
  const lower: Lowerer<State> = Object.assign(one, {
    each: (nodes: (PlainNode | undefined)[] = []): Ir[] => nodes.map(one),
    temporary: (): string => `%${temporaries++}`,
    state,
  });
  return lower;
}

const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\n": "" };

/** Undoes the escapes that matter to a rule. Others keep their backslash, as a regular expression needs. */
export function unescaped(text: string): string {
  return text.replace(/\\([nrt\n\\'"`])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}
