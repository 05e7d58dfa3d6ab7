import { basename, join } from "node:path/posix";
import { parse } from "jsonc-parser";
import { append, folderOf, foldersAbove, inFolder } from "../../git/folders.ts";
import type { Tree } from "../../git/tree.ts";
import type { Resolver } from "../language.ts";

type Json = Record<string, unknown>;

const ENDINGS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".cts", ".mjs", ".cjs", ".json", ".d.ts", ".vue", ".svelte"];
const PROJECT_FILE = /^(package|[jt]sconfig.*)\.json$/;
const BUILD_FOLDER = /^(\.\/)?(dist|lib|build|out)(\/(esm|cjs|types|src))?\//;
const MAX_EXTENDS = 10;

const asObject = (value: unknown): Json => (value && typeof value === "object" ? (value as Json) : {});
const within = (folder: string, path: string): string => join(folder, path).replace(/^\.$|\/$/, "");

function stringsIn(value: unknown): string[] {
  return typeof value === "string" ? [value] : Object.values(asObject(value)).flatMap(stringsIn);
}

/** The targets of every key that matches, in a map with `*` patterns: `exports`, `imports` or `paths`. */
function mapped(table: unknown, specifier: string): string[] {
  return Object.entries(asObject(table)).flatMap(([pattern, targets]) => {
    const [prefix = "", suffix] = pattern.split("*");
    if (suffix === undefined) return pattern === specifier ? stringsIn(targets) : [];
    if (!specifier.startsWith(prefix) || !specifier.endsWith(suffix)) return [];
    const middle = specifier.slice(prefix.length, specifier.length - suffix.length);
    return stringsIn(targets).map((target) => target.replaceAll("*", () => middle));
  });
}

export async function javaScriptResolver(tree: Tree): Promise<Resolver> {
  const projectFiles = new Map<string, Json>();
  const packageFolders = new Map<unknown, string[]>();
  const paths = [...tree.files.keys()].filter((path) => PROJECT_FILE.test(basename(path)));
  for await (const [{ path }, text] of tree.texts(paths)) {
    const json = asObject(parse(text));
    projectFiles.set(path, json);
    if (basename(path) === "package.json") append(packageFolders, json.name, folderOf(path));
  }
  const manifest = (folder: string): Json | undefined => projectFiles.get(inFolder(folder, "package.json"));

  function file(path: string): string | undefined {
    if (tree.files.has(path)) return path;
    // TypeScript imports name the compiled file.
    for (const stem of [path, path.replace(/\.([cm]?js|jsx|d\.[cm]?ts)$/, ""), inFolder(path, "index")]) {
      const ending = ENDINGS.find((candidate) => tree.files.has(stem + candidate));
      if (ending) return stem + ending;
    }
    return undefined;
  }

  /** A package points at its build, which is not committed: look for the source that it is built from. */
  const sourcesOf = (folder: string, targets: string[]): string[] =>
    targets.flatMap(
      (target) => file(within(folder, target)) ?? file(within(folder, target.replace(BUILD_FOLDER, "src/"))) ?? [],
    );

  function packageEntry(folder: string, subpath: string): string[] {
    const { exports, source, module, main } = manifest(folder) ?? {};
    const bySubpath = Object.keys(asObject(exports)).some((key) => key.startsWith("."));
    const exported = mapped(bySubpath ? exports : { ".": exports }, `.${subpath}`);
    const declared = subpath ? [`.${subpath}`] : stringsIn([source, module, main]);
    const choices = [exported, declared, [`src${subpath}`, `.${subpath}`]].map((targets) => sourcesOf(folder, targets));
    return choices.find((found) => found.length > 0) ?? [];
  }

  /** A tsconfig's option, with the folder of the file that sets it. */
  function option(config: string, name: string, depth = 0): [unknown, string] | undefined {
    const json = projectFiles.get(config) ?? projectFiles.get(`${config}.json`);
    const value = asObject(json?.compilerOptions)[name];
    if (value !== undefined) return [value, folderOf(config)];
    const parents = depth < MAX_EXTENDS ? stringsIn(json?.extends).slice(-MAX_EXTENDS).reverse() : [];
    const own = parents.find((parent) => parent.startsWith("."));
    return own === undefined ? undefined : option(within(folderOf(config), own), name, depth + 1);
  }

  const configsByFolder = new Map<string, string[]>();
  for (const path of paths) if (basename(path) !== "package.json") append(configsByFolder, folderOf(path), path);

  function aliased(folders: string[], specifier: string): string[] {
    for (const config of folders.flatMap((folder) => configsByFolder.get(folder) ?? [])) {
      const [baseUrl, baseFolder = ""] = option(config, "baseUrl") ?? [];
      const [table, tableFolder = ""] = option(config, "paths") ?? [];
      const base = typeof baseUrl === "string" ? within(baseFolder, baseUrl) : undefined;
      const targets = [...mapped(table, specifier), ...(base === undefined ? [] : [specifier])];
      const found = targets.map((target) => file(within(base ?? tableFolder, target))).find(Boolean);
      if (found) return [found];
    }
    return [];
  }

  function bare(folders: string[], specifier: string): string[] {
    const home = folders.find(manifest) ?? "";
    const byAlias = aliased(folders, specifier);
    if (byAlias.length > 0) return byAlias;
    if (specifier.startsWith("#")) return sourcesOf(home, mapped(manifest(home)?.imports, specifier));
    // Bundlers set these two in code that cannot be read here, nearly always to src/.
    if (/^[@~]\//.test(specifier)) return sourcesOf(home, [`src${specifier.slice(1)}`, specifier.slice(2)]);
    const [, name, subpath = ""] = /^((?:@[^/]+\/)?[^/]+)(\/.*)?$/s.exec(specifier) ?? [];
    return (name ? (packageFolders.get(name) ?? []) : []).flatMap((folder) => packageEntry(folder, subpath));
  }

  function relative(folder: string, specifier: string): string[] {
    const target = within(folder, specifier);
    const found = /(^|\/)\.*$/.test(specifier) ? file(within(target, "index")) : file(target);
    return found ? [found] : manifest(target) ? packageEntry(target, "") : [];
  }

  // A name means the same in every file below one project file, and most files import the same few.
  const projectFolders = new Set(paths.map(folderOf));
  const known = new Map<string, string[]>();
  return (fromPath, imported) => {
    const specifier = imported.specifier.replace(/\?.*/s, "");
    const isRelative = /^\.\.?(\/|$)/.test(specifier);
    const folders = isRelative
      ? [folderOf(fromPath)]
      : foldersAbove(fromPath).filter((each) => projectFolders.has(each));
    const [nearest = ""] = folders;
    const key = `${nearest}\0${specifier}`;
    const found = known.get(key) ?? (isRelative ? relative(nearest, specifier) : bare(folders, specifier));
    known.set(key, found);
    return found;
  };
}
