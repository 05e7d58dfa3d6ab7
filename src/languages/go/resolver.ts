import { basename } from "node:path/posix";
import { append, folderOf, inFolder } from "../../git/folders.ts";
import type { Tree } from "../../git/tree.ts";
import type { Resolver } from "../language.ts";

export async function goResolver(tree: Tree): Promise<Resolver> {
  const paths = [...tree.files.keys()];
  const packages = new Map<string, string[]>();
  for (const path of paths)
    if (path.endsWith(".go") && !path.endsWith("_test.go")) append(packages, folderOf(path), path);

  const modules: { name: string; folder: string }[] = [];
  for await (const [{ path }, text] of tree.texts(paths.filter((path) => basename(path) === "go.mod"))) {
    const name = /^module\s+"?([^\s"]+)/m.exec(text)?.[1];
    if (name) modules.push({ name, folder: folderOf(path) });
  }
  modules.sort((a, b) => b.name.length - a.name.length);

  return (fromPath, { specifier }) => {
    if (specifier === ".") return packages.get(folderOf(fromPath)) ?? [];
    const owner = modules.find(({ name }) => `${specifier}/`.startsWith(`${name}/`));
    return (owner && packages.get(inFolder(owner.folder, specifier.slice(owner.name.length + 1)))) ?? [];
  };
}
