import { setImmediate } from "node:timers/promises";
import { type Analysis, startAnalysis } from "../../../analysis/engine/analyse.ts";
import type { LanguageModel } from "../../../analysis/engine/model.ts";
import type { Cut, Hit } from "../../../analysis/engine/state.ts";
import { compileModel } from "../../../analysis/library/compile.ts";
import { messageOf } from "../../../contracts/common/errors.ts";
import { oncePer } from "../../../git/once-per.ts";
import type { Tree } from "../../../git/tree.ts";
import { builtInLibraries } from "../../../languages/libraries.ts";
import { modelFor } from "../../../languages/models.ts";
import { isTestPath, roleOf } from "../../../languages/roles.ts";
import type { AnalysisContext } from "../../../languages/syntax/each-file.ts";
import { type LoadedCodebase, loadCodebase } from "./codebase.ts";
import { describe } from "./findings.ts";

export interface TreeScan {
  codebase: LoadedCodebase;
  /** The files whose functions were analysed. */
  entries: Set<string>;
  hits: Hit[];
  cuts: Cut[];
}

const compiled = oncePer((model: LanguageModel) => compileModel(model, builtInLibraries(model.id)));
const isSerious = (hit: Hit): boolean => describe(hit).severity !== "medium";
const YIELD_EVERY_MS = 50;

/** Analyses `roots`. Test code is left out, unless the rest imports it: then it ships. */
export async function scanTree(context: AnalysisContext, tree: Tree, roots: Iterable<string>): Promise<TreeScan> {
  const entries = new Set(
    [...roots].filter((path) => tree.files.has(path) && modelFor(path) && !isTestPath(path)).sort(),
  );
  const codebase = await loadCodebase(context, tree, entries);
  for (const path of entries)
    for (const target of codebase.importsOf(path)) if (isTestPath(target)) entries.add(target);

  const analyses = new Map<LanguageModel, Analysis>();
  let lastYield = performance.now();
  for (const path of entries) {
    const model = modelFor(path) as LanguageModel;
    const analysis = analyses.get(model) ?? startAnalysis(compiled(model), codebase);
    analyses.set(model, analysis);
    try {
      analysis.add(path);
    } catch (error) {
      codebase.failures.set(path, messageOf(error));
    }
    if (performance.now() - lastYield < YIELD_EVERY_MS) continue;
    await setImmediate();
    context.signal.throwIfAborted();
    lastYield = performance.now();
  }

  const isBundle = (path: string): boolean => roleOf(path) === "generated" || codebase.program(path)?.minified === true;
  const all = [...analyses.values()];
  // Bundles are full of `eval` and its like, so only what is high or critical counts in one.
  const hits = all.flatMap((analysis) => analysis.hits()).filter((hit) => !isBundle(hit.file) || isSerious(hit));
  return { codebase, entries, hits, cuts: all.flatMap((analysis) => analysis.cuts()) };
}
