import { basename } from "node:path/posix";
import { parse } from "jsonc-parser";
import { folderOf, inFolder } from "../../git/folders.ts";
import type { Tree } from "../../git/tree.ts";
import type { Resolver } from "../language.ts";
import { languageNameOf } from "../names.ts";
import { isSpecimenPath, isTestPath, roleOf } from "../roles.ts";
import { javaScriptResolver } from "./resolver.ts";

interface Manifest {
  [key: string]: unknown;
  engines?: { vscode?: unknown };
  scripts?: Record<string, unknown>;
}

const UNPUBLISHED_FOLDER = /(^|\/)(node_modules|examples?|samples?|demos?|playgrounds?|bench(marks?)?|scripts)\//;
const REEXPORT = /^export \* from ["'](\.[^"'\n]*)/gm;
/** Only a package that others install has a use for these. */
const LIBRARY_KEYS = ["exports", "files", "module", "types", "typings", "bin", "peerDependencies", "publishConfig"];
const PUBLISHING_SCRIPTS = ["prepublish", "prepublishOnly", "prepack"];

/** `npm init` gives an application a `main` too, and few say that they are private. */
function isLibrary(manifest: Manifest, has: (name: string) => boolean): boolean {
  if (typeof manifest.name !== "string" || String(manifest.private) === "true") return false;
  if (manifest.engines?.vscode) return false;
  const scripts = manifest.scripts ?? {};
  const isMadeToInstall =
    has(".npmignore") || LIBRARY_KEYS.some((key) => manifest[key]) || PUBLISHING_SCRIPTS.some((key) => scripts[key]);
  // Keywords are there to be found in the registry, and `start` may then only run a demonstration.
  const isListed =
    Array.isArray(manifest.keywords) &&
    manifest.keywords.length > 0 &&
    (manifest.main !== undefined || has("index.js"));
  return isMadeToInstall || (manifest.version !== undefined && (isListed || !scripts.start));
}

const isScript = (path: string): boolean =>
  /script$/.test(languageNameOf(path)) && roleOf(path) === "code" && !/\.d\.[cm]?ts$/.test(path);

/** What the `*` of an export may stand for, if it is to reach this file: any end of its path. */
function endsOf(file: string): string[] {
  const segments = file.replace(/\.\w+$/, "").split("/");
  return segments.map((_, at) => segments.slice(at).join("/"));
}

/** `export * from "./file"` offers all that the file exports. */
async function withReexported(tree: Tree, resolve: Resolver, entries: string[]): Promise<Set<string>> {
  const found = new Set(entries);
  for (let unread = [...found]; unread.length > 0; ) {
    const reached: string[] = [];
    for await (const [{ path }, text] of tree.texts(unread))
      for (const [, specifier = ""] of text.matchAll(REEXPORT))
        reached.push(...resolve(path, { specifier, names: [] }));
    unread = [...new Set(reached)].filter((file) => isScript(file) && !found.has(file));
    for (const file of unread) found.add(file);
  }
  return found;
}

/** The source files behind the entry points of each package that is made for others to install. */
export async function publishedScripts(tree: Tree): Promise<Set<string>> {
  const paths = [...tree.files.keys()];
  const manifests = paths.filter(
    (path) =>
      basename(path) === "package.json" && !UNPUBLISHED_FOLDER.test(path) && !isTestPath(path) && !isSpecimenPath(path),
  );
  const libraries: [string, Manifest][] = [];
  for await (const [{ path }, text] of tree.texts(manifests)) {
    const manifest: Manifest = parse(text) ?? {};
    if (isLibrary(manifest, (name) => tree.files.has(inFolder(folderOf(path), name)))) libraries.push([path, manifest]);
  }
  if (libraries.length === 0) return new Set();

  const resolve = await javaScriptResolver(tree);
  // A build may be committed beside its source.
  const sourceOf = (file: string): string =>
    [file.replace(/\.js$/, ".ts")].find((each) => tree.files.has(each)) ?? file;
  const entries = libraries.flatMap(([path, { name, exports }]) => {
    const folder = path.slice(0, -basename(path).length);
    const isOwn = (file: string): boolean => file.startsWith(folder) && isScript(file);
    const find = (specifier: string): string[] => resolve(path, { specifier, names: [] }).map(sourceOf).filter(isOwn);
    const behind = (key: string): string[] => {
      const specifier = `${name}${key.slice(1)}`;
      if (!key.includes("*")) return find(specifier);
      const reaches = (file: string): boolean =>
        endsOf(file).some((end) => find(specifier.replace("*", () => end)).includes(file));
      return paths.filter((file) => isOwn(file) && !UNPUBLISHED_FOLDER.test(file) && reaches(file));
    };
    const subpaths = Object.entries(exports ?? {}).flatMap(([key, target]) =>
      target && key.startsWith("./") ? key : [],
    );
    const main = find(String(name));
    // A build that is committed is not read, but its source is.
    const usual = (): string[] => [...find("./index"), ...find("./src")];
    return [...(main.length > 0 || exports ? main : usual()), ...subpaths.flatMap(behind)];
  });
  return withReexported(tree, resolve, entries);
}
