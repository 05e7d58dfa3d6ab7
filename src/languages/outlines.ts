import type { Tree } from "../git/tree.ts";
import type { Outline } from "./language.ts";
import { type AnalysisContext, analyseFiles } from "./syntax/each-file.ts";

/** A file that could not be read at all might import anything. */
const UNREADABLE: Outline = { definitions: [], imports: [], dynamicImports: true, routes: [], partial: true };

/** The outline of each source file among `paths`. */
export async function outlinesOf(
  context: AnalysisContext,
  tree: Tree,
  paths: Iterable<string>,
): Promise<Map<string, Outline>> {
  const results = await analyseFiles(context, tree, paths, "outline");
  return new Map([...results].map(([path, result]) => [path, "value" in result ? result.value : UNREADABLE]));
}
