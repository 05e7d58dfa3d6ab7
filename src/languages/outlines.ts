import type { Tree } from "../git/tree.ts";
import type { Outline } from "./language.ts";
import { grammarOf, pageKindOf } from "./names.ts";
import { type AnalysisContext, analyseFiles } from "./syntax/each-file.ts";

/** A file that could not be read at all might import anything. */
const UNREADABLE: Outline = { definitions: [], imports: [], dynamicImports: true, routes: [], partial: true };

/** A page above this size is a report or an export. */
const MAX_PAGE_BYTES = 1024 * 1024;

type Outlines = Promise<Map<string, Outline>>;

/** The outline of each source file among `paths`, and of the scripts in each page. */
export async function outlinesWithPages(context: AnalysisContext, tree: Tree, paths: Iterable<string>): Outlines {
  const isRead = (path: string): boolean =>
    pageKindOf(path) !== "html" || (tree.files.get(path)?.size ?? 0) <= MAX_PAGE_BYTES;
  const results = await analyseFiles(context, tree, [...paths].filter(isRead), "outline");
  return new Map([...results].map(([path, result]) => [path, "value" in result ? result.value : UNREADABLE]));
}

/** The outline of each source file among `paths`. */
export function outlinesOf(context: AnalysisContext, tree: Tree, paths: Iterable<string>): Outlines {
  return outlinesWithPages(context, tree, [...paths].filter(grammarOf));
}
