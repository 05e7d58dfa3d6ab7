import { basename, dirname } from "node:path/posix";
import { append } from "../../git/folders.ts";
import type { Tree } from "../../git/tree.ts";
import type { Resolver } from "../language.ts";

export async function javaResolver(tree: Tree): Promise<Resolver> {
  const byClass = new Map<string, string[]>();
  const byFolder = new Map<string, string[]>();
  for (const path of tree.files.keys()) {
    if (!path.endsWith(".java")) continue;
    append(byClass, basename(path, ".java"), path);
    append(byFolder, basename(dirname(path)), path);
  }

  const classFile = (parts: string[]): string[] =>
    (byClass.get(parts.at(-1) ?? "") ?? []).filter((path) => `/${path}`.endsWith(`/${parts.join("/")}.java`));

  return (_, { specifier, names }) => {
    const parts = specifier.replace(/\.\*$/, "").split(".");
    // What follows the first capitalised part is a nested class or a static member.
    const outermost = parts.findIndex((part) => /^[A-Z]/.test(part));
    if (outermost >= 0) return classFile(parts.slice(0, outermost + 1));
    if (names.some((name) => name !== "*")) return names.flatMap((name) => classFile([...parts, name]));
    return (byFolder.get(parts.at(-1) ?? "") ?? []).filter((path) =>
      `/${dirname(path)}`.endsWith(`/${parts.join("/")}`),
    );
  };
}
