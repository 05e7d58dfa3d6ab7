import { basename } from "node:path/posix";
import type { Codebase } from "../../../analysis/engine/state.ts";
import { append, folderOf } from "../../../git/folders.ts";
import { oncePer } from "../../../git/once-per.ts";
import type { Tree } from "../../../git/tree.ts";
import { resolverOf } from "../../../languages/index.ts";
import type { Outline } from "../../../languages/language.ts";
import { modelFor } from "../../../languages/models.ts";
import { outlinesOf } from "../../../languages/outlines.ts";
import { type LoweredFile, task } from "../../../languages/programs.ts";
import { type AnalysisContext, analyseFiles } from "../../../languages/syntax/each-file.ts";

export interface LoadedCodebase extends Codebase {
  /** Why each file that could not be lowered could not. */
  failures: Map<string, string>;
  program(path: string): LoweredFile | undefined;
  importsOf(path: string): string[];
}

const MIN_LIBRARY_BYTES = 16 * 1024;

const javaType = (path: string): string => basename(path).replace(/(Impl)?\.java$/, "");
const packageKey = (path: string): string => `${modelFor(path)?.id}:${folderOf(path)}`;

const packagesOf = oncePer((tree: Tree): Map<string, string[]> => {
  const packages = new Map<string, string[]>();
  for (const path of tree.files.keys()) {
    if (modelFor(path)?.sharesFolderScope && !path.endsWith("_test.go")) append(packages, packageKey(path), path);
  }
  return packages;
});

/** Files whose top-level names `path` sees without an import. */
export function neighboursIn(tree: Tree, path: string): string[] {
  return packagesOf(tree).get(packageKey(path)) ?? [];
}

const javaFilesOf = oncePer((tree: Tree): Map<string, string[]> => {
  const byType = new Map<string, string[]>();
  for (const path of tree.files.keys()) if (path.endsWith(".java")) append(byType, javaType(path), path);
  return byType;
});

/** Java injects `OrdersImpl` where `Orders` is asked for, though no caller imports it. Each is the other's partner. */
export function partnersIn(tree: Tree, path: string): string[] {
  return path.endsWith(".java")
    ? (javaFilesOf(tree).get(javaType(path)) ?? []).filter((other) => basename(other) !== basename(path))
    : [];
}

const isLarge = (tree: Tree, path: string): boolean => (tree.files.get(path)?.size ?? 0) > MIN_LIBRARY_BYTES;

/** Unless it is changed or audited, a large minified file is taken for a library, like those under node_modules. */
export function isLibrary(tree: Tree, path: string, outline: Outline | undefined): boolean {
  if (!isLarge(tree, path) || !outline?.minified) return false;
  // One long line of data makes any file look minified, but leaves its functions on lines of their own.
  const starts = outline.definitions.map(({ start }) => start);
  return starts.length > 2 * new Set(starts).size;
}

/** Lowers `roots` and everything that they import. */
export async function loadCodebase(
  context: AnalysisContext,
  tree: Tree,
  roots: Iterable<string>,
): Promise<LoadedCodebase> {
  const resolver = await resolverOf(tree);
  const files = new Map<string, LoweredFile>();
  const imports = new Map<string, string[]>();
  const failures = new Map<string, string>();
  const seen = new Set(roots);
  for (let wave = [...seen]; wave.length > 0; ) {
    const results = await analyseFiles(context, tree, wave, task);
    wave = [];
    for (const [path, result] of results) {
      if ("failure" in result) {
        failures.set(path, result.failure);
        continue;
      }
      const targets = result.value.imports
        .flatMap((imported) => resolver(path, imported))
        .filter((target) => modelFor(target) && !target.includes("node_modules/"));
      files.set(path, result.value);
      imports.set(path, targets);
      for (const target of [...targets, ...neighboursIn(tree, path), ...partnersIn(tree, path)])
        if (!seen.has(target) && seen.add(target)) wave.push(target);
    }
    const outlines = await outlinesOf(
      context,
      tree,
      wave.filter((path) => isLarge(tree, path)),
    );
    wave = wave.filter((path) => !isLibrary(tree, path, outlines.get(path)));
  }

  const importsOf = (path: string): string[] => imports.get(path) ?? [];
  const neighbours = (path: string): string[] => neighboursIn(tree, path);
  return {
    failures,
    importsOf,
    neighbours,
    program: (path) => files.get(path),
    related: (path) => [...new Set([path, ...neighbours(path), ...importsOf(path), ...partnersIn(tree, path)])],
    resolve(from, specifier) {
      const paths = resolver(from, { specifier, names: [] }).filter((path) => files.has(path));
      // Python lists the packages on the way to a module before it.
      return modelFor(from)?.hasSubmodules ? paths.slice(-1) : paths;
    },
  };
}
