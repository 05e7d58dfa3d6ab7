import type { Tree } from "../git/tree.ts";
import { languageFor } from "./index.ts";
import type { Outline } from "./language.ts";
import { grammarOf } from "./names.ts";
import { type AnalysisContext, analyseFiles, type BlobTask } from "./syntax/each-file.ts";
import { isMinified } from "./syntax/parse.ts";
import { withMeaning } from "./syntax/reading.ts";

/** A file that could not be read at all might import anything. */
const UNREADABLE: Outline = { definitions: [], imports: [], dynamicImports: true, routes: [], partial: true };

export const task: BlobTask<Outline> = {
  name: "outline-6",
  module: "dist/languages/outlines.js",
  async run(path, text) {
    const [grammar, language] = [grammarOf(path), languageFor(path)];
    if (!grammar || !language) return UNREADABLE;
    return withMeaning(grammar, language, text, (syntax, { unparsed }) => ({
      ...language.outline(syntax),
      partial: unparsed.length > 0,
      minified: isMinified(text),
    }));
  },
};

/** The outline of each source file among `paths`. */
export async function outlinesOf(
  context: AnalysisContext,
  tree: Tree,
  paths: Iterable<string>,
): Promise<Map<string, Outline>> {
  const results = await analyseFiles(context, tree, paths, task);
  return new Map([...results].map(([path, result]) => [path, "value" in result ? result.value : UNREADABLE]));
}
