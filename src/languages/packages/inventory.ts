import { dirname } from "node:path/posix";
import { oncePer } from "../../git/once-per.ts";
import type { Tree } from "../../git/tree.ts";
import { isTestPath } from "../roles.ts";
import type { Declared, DependencyFormat } from "./dependency.ts";
import { formatFor } from "./formats.ts";
import { withRepositoryRegistries } from "./registries.ts";

const MAX_FILE_MEGABYTES = 64;

/** The dependency files of one tree, each read at most once. */
export interface Inventory {
  formats: ReadonlyMap<string, DependencyFormat>;
  /** Empty for a path that the tree lacks. Rejects when the file cannot be understood. */
  read(path: string): Promise<Declared[]>;
}

/** The folder of the project that a file describes. */
export function projectOf(path: string): string {
  return dirname(path.replace(/(^|\/)(requirements|gradle)\/.*/, "$1file"));
}

export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}

async function readDeclared(tree: Tree, path: string, format: DependencyFormat): Promise<Declared[]> {
  if ((tree.files.get(path)?.size ?? 0) > MAX_FILE_MEGABYTES * 2 ** 20) {
    throw new Error(`it is larger than ${MAX_FILE_MEGABYTES} MB`);
  }
  const file = { path, tree, text: withPlainLineEnds((await tree.text(path)) ?? "") };
  if (file.text.includes("\0")) throw new Error("it is saved as UTF-16, or is not text: save it as UTF-8");
  if (file.text.startsWith("version https://git-lfs.")) throw new Error("it is kept in Git LFS");
  const { ecosystem } = format;
  const listed = await format.read(file);
  if (listed.some(({ name, version }) => typeof name !== "string" || typeof version !== "string")) {
    throw new Error("a package lacks its name or its version");
  }
  const underTests = isTestPath(path);
  return (await withRepositoryRegistries(ecosystem, listed, file)).map((found) => ({
    ...found,
    ecosystem,
    file: path,
    development: underTests || Boolean(found.development),
  }));
}

export const inventoryOf = oncePer((tree: Tree): Inventory => {
  const formats = new Map<string, DependencyFormat>();
  for (const path of tree.files.keys()) {
    const format = formatFor(path);
    if (format) formats.set(path, format);
  }
  const results = new Map<string, Promise<Declared[]>>();
  return {
    formats,
    async read(path) {
      const format = formats.get(path);
      if (format && !results.has(path)) results.set(path, readDeclared(tree, path, format));
      return results.get(path) ?? [];
    },
  };
});
