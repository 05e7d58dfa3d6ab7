import type { LanguageName } from "../../contracts/change/change-profile.ts";
import { append, folderOf } from "../../git/folders.ts";
import type { Tree } from "../../git/tree.ts";
import { goLinker } from "../go/linker.ts";
import { resolverOf } from "../index.ts";
import { javaLinker } from "../java/linker.ts";
import { javaScriptLinker } from "../javascript/linker.ts";
import { oncePerText } from "../memo.ts";
import { languageNameOf } from "../names.ts";
import { pythonLinker } from "../python/linker.ts";
import { wholeTreeOf } from "../syntax/whole-tree.ts";
import type { Linker, Links, Side } from "./links.ts";

const LINKERS: Partial<Record<LanguageName, Linker>> = {
  python: pythonLinker,
  javascript: javaScriptLinker,
  typescript: javaScriptLinker,
  go: goLinker,
  java: javaLinker,
};

/** A larger source file is a bundle or a table. */
const MAX_BYTES = 512 * 1024;

export const linkerFor = (path: string): Linker | undefined => LINKERS[languageNameOf(path)];

/** Reads a file only when it is asked for, and once. */
export async function sideOf(tree: Tree): Promise<Side> {
  const folders = new Map<string, string[]>();
  for (const path of tree.files.keys()) append(folders, folderOf(path), path);
  const textOf = oncePerText(async (path) => (await tree.text(path)) ?? "");
  const linksOf = oncePerText(async (path): Promise<Links | undefined> => {
    const linker = linkerFor(path);
    if (!linker || (tree.files.get(path)?.size ?? Number.POSITIVE_INFINITY) > MAX_BYTES) return undefined;
    const root = await wholeTreeOf(path, await textOf(path));
    return root && linker.read(root);
  });
  return { tree, resolve: await resolverOf(tree), textOf, linksOf, filesIn: (folder) => folders.get(folder) ?? [] };
}
