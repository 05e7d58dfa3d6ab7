import { childrenOf, type Ir, type Program } from "../analysis/ir.ts";
import { languageFor } from "./index.ts";
import type { Import } from "./language.ts";
import { grammarOf } from "./names.ts";
import type { BlobTask } from "./syntax/each-file.ts";
import { isMinified } from "./syntax/parse.ts";
import { type Gaps, withMeaning } from "./syntax/reading.ts";

export interface LoweredFile extends Program, Gaps {
  imports: Pick<Import, "specifier" | "names">[];
  minified: boolean;
}

function importsIn(program: Program): LoweredFile["imports"] {
  const found = new Map<string, Set<string>>();
  const queue: Ir[] = [...program.body];
  for (const node of queue) {
    for (const child of childrenOf(node)) queue.push(child);
    if (node.kind !== "import") continue;
    const names = found.get(node.specifier) ?? new Set();
    found.set(node.specifier, node.name ? names.add(node.name) : names);
  }
  return [...found].map(([specifier, names]) => ({ specifier, names: [...names] }));
}

export const task: BlobTask<LoweredFile> = {
  name: "program-8",
  module: "dist/languages/programs.js",
  async run(path, text) {
    const [grammar, language] = [grammarOf(path), languageFor(path)];
    if (!grammar || !language) throw new Error("its language has no rules");
    const program = await withMeaning(grammar, language, text, (syntax, gaps) => ({
      ...language.lower(syntax),
      ...gaps,
    }));
    return { ...program, imports: importsIn(program), minified: isMinified(text) };
  },
};
