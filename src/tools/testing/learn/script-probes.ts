import type { Node } from "web-tree-sitter";
import { SCRIPT_FILE } from "../../../languages/javascript/runners/shared.ts";
import { grammarOf } from "../../../languages/names.ts";
import { isTestPath } from "../../../languages/roles.ts";
import { withSyntax } from "../../../languages/syntax/parse.ts";
import { functionLine, SCRIPT_FUNCTIONS } from "../selection/skeleton.ts";
import type { Insertion, Prober } from "./probes.ts";
import type { MapNode } from "./test-map.ts";

/** The first place in a file or a body where a statement changes no meaning: after directives and leading comments. */
function firstStatement(block: Node): Node | undefined {
  for (let node = block.firstNamedChild; node; node = node.nextNamedSibling) {
    const isDirective = node.type === "expression_statement" && node.firstChild?.type === "string";
    if (!isDirective && node.type !== "comment" && node.type !== "hash_bang_line") return node;
  }
  return undefined;
}

/** A probe in each module and function. Hoisting lets any statement affect its whole function, so none go deeper. */
export const scriptProber: Prober = {
  files: SCRIPT_FILE,
  async insertions({ path, text, isTest, probe }) {
    const grammar = grammarOf(path) ?? "javascript";
    const global = grammar === "javascript" ? "globalThis" : "(globalThis as any)";
    const call = (...nodes: MapNode[]): string => `${global}.__sentinel && ${global}.__sentinel(${probe(...nodes)})`;
    const asWhole = (): Insertion[] => [[text.length, `\n;${call(["load", path], ["read", path])};\n`]];
    // Runners move and inspect the functions in test code, so any change to such a file counts as one to all of it.
    if (isTest || isTestPath(path) || /\b(jest|vi)\.mock\(/.test(text)) return asWhole();

    return withSyntax(grammar, text, ({ root, query }) => {
      const first = firstStatement(root);
      if (root.hasError || !first) return asWhole();
      const inBodies = query(SCRIPT_FUNCTIONS)
        .captures(root)
        .flatMap(({ node: body }): Insertion[] => {
          const ran = call(["run", path, functionLine(body)]);
          if (body.type === "statement_block")
            return [[firstStatement(body)?.startIndex ?? body.endIndex - 1, `;${ran};`]];
          return [
            [body.startIndex, `(${ran}, `],
            [body.endIndex, ")"],
          ];
        });
      return [[first.startIndex, `;${call(["load", path])};`], ...inBodies];
    });
  },
};
