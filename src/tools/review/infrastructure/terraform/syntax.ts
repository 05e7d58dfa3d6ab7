import type { TreeCursor } from "web-tree-sitter";
import type { LineRange } from "../../../../git/diff.ts";
import { withSyntax } from "../../../../languages/syntax/parse.ts";
import type { Place } from "../value.ts";

/** A node of HCL's grammar that outlives its tree. */
export interface Term extends Place {
  type: string;
  /** Of a leaf. */
  text: string;
  children: Term[];
}

export interface Block extends Place {
  type: string;
  labels: string[];
  attributes: Map<string, Term>;
  blocks: Block[];
}

const MAX_DEPTH = 400;
/** Nodes that only wrap others. With operations unwrapped, an expression is a row of operands and operators. */
const WRAPPERS =
  /^(body|literal_value|collection_value|template_expr|for_expr|function_arguments|(unary_|binary_)?operation|new_index|splat)$/;
const PUNCTUATION = /^(comment|[,=:?().[\]]|=>|for|in|if|heredoc_start|\w+_(start|end))$/;

function termsOf(cursor: TreeCursor, file: string, text: string, faults: LineRange[], depth: number): Term[] {
  if (depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} levels deep`);
  const terms: Term[] = [];
  do {
    const [type, line] = [cursor.nodeType, cursor.startPosition.row + 1];
    if (type === "ERROR" || cursor.nodeIsMissing) faults.push({ start: line, end: cursor.endPosition.row + 1 });
    if (PUNCTUATION.test(type)) continue;
    const isLeaf = type === "template_literal" || !cursor.gotoFirstChild();
    const children = isLeaf ? [] : termsOf(cursor, file, text, faults, depth + 1);
    if (!isLeaf) cursor.gotoParent();
    if (WRAPPERS.test(type) || type === "ERROR") for (const child of children) terms.push(child);
    else terms.push({ type, file, line, children, text: isLeaf ? text.slice(cursor.startIndex, cursor.endIndex) : "" });
  } while (cursor.gotoNextSibling());
  return terms;
}

function blockOf({ file, line, children }: Term): Block {
  const [type = "", ...labels] = children
    .filter((child) => child.type === "identifier" || child.type === "string_lit")
    .map((label) => label.text || (label.children[0]?.text ?? ""));
  const attributes = children.flatMap(({ type, children: [name, value] }): [string, Term][] =>
    type === "attribute" && name && value ? [[name.text, value]] : [],
  );
  const blocks = children.filter((child) => child.type === "block").map(blockOf);
  return { file, line, type, labels, attributes: new Map(attributes), blocks };
}

/** A file as one block, and the lines that do not parse. */
export function parseHcl(file: string, written: string): Promise<{ body: Block; faults: LineRange[] }> {
  // The grammar lacks the functions of providers: `provider::aws::arn_parse(…)`.
  const text = `${written.replaceAll(/\bprovider::(\w{1,100})::/g, "provider__$1__")}\n`;
  return withSyntax("hcl", text, ({ root }) => {
    const [cursor, faults] = [root.walk(), [] as LineRange[]];
    try {
      const terms = termsOf(cursor, file, text, faults, 0);
      const children = terms.flatMap((term) => (term.type === "config_file" ? term.children : [term]));
      return { body: blockOf({ type: "", text: "", file, line: 1, children }), faults };
    } finally {
      cursor.delete();
    }
  });
}
