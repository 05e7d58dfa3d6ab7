import type { LanguageName } from "../../contracts/change/change-profile.ts";
import { append, folderOf } from "../../git/folders.ts";
import type { Tree } from "../../git/tree.ts";
import { goLinker } from "../go/linker.ts";
import { resolverOf } from "../index.ts";
import { javaLinker } from "../java/linker.ts";
import { javaScriptLinker } from "../javascript/linker.ts";
import { oncePerText } from "../memo.ts";
import { languageNameOf, type PageKind, pageKindOf } from "../names.ts";
import { pythonLinker } from "../python/linker.ts";
import { wholeTreeOf } from "../syntax/whole-tree.ts";
import { emptyLinks, type Linker, type Links, type Side } from "./links.ts";

const LINKERS: Partial<Record<LanguageName, Linker>> = {
  python: pythonLinker,
  javascript: javaScriptLinker,
  typescript: javaScriptLinker,
  go: goLinker,
  java: javaLinker,
};

/** A larger source file is a bundle or a table. */
const MAX_BYTES = 512 * 1024;

export const isComponent = (path: string): boolean => (pageKindOf(path) ?? "html") !== "html";

export const linkerFor = (path: string): Linker | undefined =>
  isComponent(path) ? javaScriptLinker : LINKERS[languageNameOf(path)];

/** A component's compiler makes its exports, and its markup may use any of its imports. */
async function componentLinks(kind: PageKind, text: string): Promise<Links | undefined> {
  const { pageCode } = await import("../javascript/pages/page-code.ts");
  const { grammar, scripts } = pageCode(kind, text);
  const root = await wholeTreeOf(
    grammar === "javascript" ? "script.js" : grammar === "tsx" ? "script.tsx" : "script.ts",
    scripts,
  );
  const uses = root && javaScriptLinker.read(root).uses.map((use) => ({ ...use, mild: false }));
  return uses && { ...emptyLinks(), open: new Set([""]), uses };
}

/** Reads a file only when it is asked for, and once. */
export async function sideOf(tree: Tree): Promise<Side> {
  const folders = new Map<string, string[]>();
  for (const path of tree.files.keys()) append(folders, folderOf(path), path);
  const textOf = oncePerText(async (path) => (await tree.text(path)) ?? "");
  const linksOf = oncePerText(async (path): Promise<Links | undefined> => {
    const linker = linkerFor(path);
    if (!linker || (tree.files.get(path)?.size ?? Number.POSITIVE_INFINITY) > MAX_BYTES) return undefined;
    const kind = pageKindOf(path);
    if (kind) return componentLinks(kind, await textOf(path));
    const root = await wholeTreeOf(path, await textOf(path));
    return root && linker.read(root);
  });
  return { tree, resolve: await resolverOf(tree), textOf, linksOf, filesIn: (folder) => folders.get(folder) ?? [] };
}
