import { basename } from "node:path/posix";
import { append, folderOf } from "../../git/folders.ts";
import type { Tree } from "../../git/tree.ts";
import type { Resolver } from "../language.ts";

const FORGE = /^(github\.com|gitlab\.com|bitbucket\.org)$/;

/** Without a go.mod nothing gives the repository's own address, so an import is its own if it ends in one of its folders. */
export function withGopath(resolver: Resolver, tree: Tree): Resolver {
  const packages = new Map<string, string[]>();
  for (const path of tree.files.keys()) {
    if (basename(path) === "go.mod") return resolver;
    if (path.endsWith(".go") && !path.endsWith("_test.go")) append(packages, folderOf(path), path);
  }
  return (fromPath, imported) => {
    const [host = "", ...parts] = imported.specifier.split("/");
    if (parts.length === 0 || !host.includes(".")) return resolver(fromPath, imported);
    const folders = (FORGE.test(host) ? [2] : [0, 1]).map((skipped) => parts.slice(skipped).join("/"));
    return packages.get(folders.find((folder) => folder && packages.has(folder)) ?? "/") ?? [];
  };
}
