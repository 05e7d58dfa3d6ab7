import type { Node } from "web-tree-sitter";
import type { Definition, Outline } from "../language.ts";
import type { Syntax } from "./parse.ts";

export interface OutlineBuilder {
  outline: Outline;
  text: string;
  /** The definition around the node being visited. */
  scope(): Definition | undefined;
  /** Opens a definition over `node`. Its name is joined to those around it. */
  define(node: Node, body: Node | null, fields: Pick<Definition, "name" | "kind" | "exported" | "parameters">): void;
}

/** By node type. */
export type Visitors = Record<string, (node: Node, builder: OutlineBuilder) => void>;

/** Names stop growing at this depth, so that deep nesting cannot make them quadratic. */
const MAX_NAME_DEPTH = 16;

/** Visits the nodes of the listed types in source order. Each of `branches` adds one to its function's complexity. */
export function buildOutline({ root, text }: Syntax, visitors: Visitors, branches: string[]): Outline {
  const outline: Outline = { definitions: [], imports: [], dynamicImports: false, routes: [], partial: root.hasError };
  const open: { definition: Definition; endIndex: number }[] = [];
  const builder: OutlineBuilder = {
    outline,
    text,
    scope: () => open.at(-1)?.definition,
    define(node, body, fields) {
      const outer = open[Math.min(open.length, MAX_NAME_DEPTH) - 1]?.definition;
      const start = node.startPosition.row + 1;
      const definition: Definition = {
        ...fields,
        name: outer ? `${outer.name}.${fields.name}` : fields.name,
        start,
        end: node.endPosition.row + 1,
        bodyStart: body ? body.startPosition.row + 1 : start,
        complexity: 1,
      };
      outline.definitions.push(definition);
      open.push({ definition, endIndex: node.endIndex });
    },
  };

  for (const node of root.descendantsOfType([...Object.keys(visitors), ...branches])) {
    while ((open.at(-1)?.endIndex ?? Number.POSITIVE_INFINITY) <= node.startIndex) open.pop();
    const [visit, scope] = [visitors[node.type], builder.scope()];
    if (visit) visit(node, builder);
    else if (scope) scope.complexity++;
  }
  return outline;
}

/** Adds the first group of each match of `patterns` to the outline's mentions, unless the file imports it anyway. */
export function withMentions(outline: Outline, text: string, patterns: RegExp[]): Outline {
  const mentions = new Set(patterns.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name = ""]) => name)));
  for (const { specifier } of outline.imports) mentions.delete(specifier);
  return mentions.size > 0 ? { ...outline, mentions: [...mentions] } : outline;
}

export function fieldText(node: Node | null | undefined, field: string): string {
  return node?.childForFieldName(field)?.text ?? "";
}

/** The named children of a node, comments aside. */
export function itemsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !child.isExtra) ?? [];
}
