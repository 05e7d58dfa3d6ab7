import { isBuiltin } from "node:module";
import { basename, extname } from "node:path/posix";
import { lastSegment } from "../../../../analysis/ir.ts";
import { pathMatcher } from "../../../../config/globs.ts";
import type { FileChange } from "../../../../git/diff.ts";
import { folderOf, foldersAbove, inFolder } from "../../../../git/folders.ts";
import type { Side, Use } from "../../../../languages/linking/links.ts";
import { isTestPath, roleOf } from "../../../../languages/roles.ts";

export interface Sides {
  base: Side;
  head: Side;
  changes: FileChange[];
}

/** A use that the base satisfied from `file`, and the head does not. Without a `name`, its whole module is missing. */
export interface Loss {
  user: string;
  use: Use;
  file: string;
  name?: string;
}

const BANNER =
  /@generated\b|\bDO NOT EDIT\b|\b(auto-?|code |automatically )generated\b|\bgenerated (by|from|with|code)\b/i;
const BANNER_LENGTH = 1000;
/** What is compiled or generated into a package's names, by the extension of the files that use them. */
const OTHER_SOURCES: Record<string, RegExp> = {
  ".java": /\.(kt|scala|groovy|proto|thrift|avsc|avdl|xsd|wsdl|g4)$/,
  ".go": /\.(proto|thrift|templ|y)$/,
};
/** What is built into a module of the same name. */
const BUILT_INTO_MODULE = /\.(pyx|rs|c|cc|cpp|coffee|res|elm|tpl|tmpl|template|in|example)$/;
const BUILD_SETTINGS =
  /(^|\/)(\.babelrc[\w.]{0,9}|[jt]sconfig[\w.-]{0,40}json|[\w.-]{1,40}\.config\.[\w.]{1,20}|pytest\.ini|tox\.ini|settings\.gradle(\.kts)?)$/;

export const stemOf = (path: string): string => basename(path).split(".")[0] ?? "";

async function isIgnored({ tree, textOf }: Side, path: string): Promise<boolean> {
  for (const folder of foldersAbove(path).filter((each) => tree.files.has(inFolder(each, ".gitignore")))) {
    const lines = (await textOf(inFolder(folder, ".gitignore"))).split("\n").map((line) => line.trim());
    const matches = pathMatcher(lines.filter((line) => /^!?[^#!]/.test(line)));
    if (matches(path.slice(folder ? folder.length + 1 : 0))) return true;
  }
  return false;
}

/** The file left the repository, but a build, a link or a submodule may put it back. */
async function isSupplied({ base, head }: Sides, file: string): Promise<boolean> {
  if ([file, ...foldersAbove(file)].some((path) => head.tree.links.has(path)) || roleOf(file) === "generated")
    return true;
  return BANNER.test((await base.textOf(file)).slice(0, BANNER_LENGTH)) || isIgnored(head, file);
}

async function isInOtherSource({ head, changes }: Sides, { file, name }: Loss): Promise<boolean> {
  const word = name === undefined ? stemOf(file) : lastSegment(name);
  for (const { path } of changes.filter(({ after, kind }) => after && kind === "text")) {
    const isTwin = BUILT_INTO_MODULE.test(path) && folderOf(path) === folderOf(file) && stemOf(path) === stemOf(file);
    if (isTwin && !head.tree.files.has(file)) return true;
    if (OTHER_SOURCES[extname(file)]?.test(path) && `${path} ${await head.textOf(path)}`.includes(word)) return true;
  }
  return false;
}

async function isPackage({ textOf }: Side, user: string, specifier: string): Promise<boolean> {
  const manifests = await Promise.all(foldersAbove(user).map((folder) => textOf(inFolder(folder, "package.json"))));
  const versions = manifests.map((text) => text.split(`"${specifier}":`)[1]?.trimStart());
  return isBuiltin(specifier) || versions.some((version) => version !== undefined && /^"[~^>\dl]/.test(version));
}

/** A resolver that Sentinel does not read may still find the module. */
async function isFoundOtherwise({ head, changes }: Sides, { user, use, file }: Loss): Promise<boolean> {
  const [folder, stem] = [folderOf(file), stemOf(file)];
  const isVariant = ({ path, before, after }: FileChange): boolean =>
    after !== undefined &&
    before?.path !== path &&
    folderOf(path) === folder &&
    stemOf(path) === stem &&
    !isTestPath(path) &&
    /\.(ios|android|native|web|[\w-]{1,40}(?=\.(so|pyd)$))\.\w+$|\.(so|pyd)$/.test(path);
  if (changes.some(isVariant)) return true;
  if (file.endsWith(".py")) {
    // A folder is a package even without `__init__.py`.
    const home = stem === "__init__" ? folder : inFolder(folder, stem);
    if (use.path.length === 0 && [...head.tree.files.keys()].some((path) => path.startsWith(`${home}/`))) return true;
    if (
      !use.specifier.startsWith(".") &&
      /\bsys\.path\b/.test(await head.textOf(user)) &&
      changes.some(({ path, after }) => after && stemOf(path) === stem)
    )
      return true;
  }
  // Moved whole to another folder, a Java class keeps its package.
  const moved = file.endsWith(".java")
    ? changes.find(({ before, path }) => before?.path === file && stemOf(path) === stem)
    : undefined;
  if (moved && use.specifier.startsWith(`${(await head.linksOf(moved.path))?.packages?.[0]}.${stem}`)) return true;
  if (use.specifier.startsWith(".")) return false;
  // Under a `baseUrl`, a file only seemed to answer for the package of its name.
  if (/\.[cm]?[jt]sx?$/.test(file) && (await isPackage(head, user, use.specifier))) return true;
  // All of its folder went while the build's settings changed: it may now be a dependency, or lie under another root.
  const isSetting = ({ path, added }: FileChange): boolean =>
    added.length > 0 && (roleOf(path) === "manifest" || BUILD_SETTINGS.test(path));
  const isTopLevel = file.endsWith(".py") && !use.specifier.includes(".") && stem === use.specifier;
  return (isTopLevel || !head.filesIn(folder).some((path) => roleOf(path) === "code")) && changes.some(isSetting);
}

/** Whether something that Sentinel cannot see may make up for a loss. */
export async function isDoubtful(sides: Sides, loss: Loss): Promise<boolean> {
  const { file, name } = loss;
  if (!sides.head.tree.files.has(file) && (await isSupplied(sides, file))) return true;
  if (await isInOtherSource(sides, loss)) return true;
  return name === undefined && isFoundOtherwise(sides, loss);
}
