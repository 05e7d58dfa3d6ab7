import { basename } from "node:path/posix";
import { append, folderOf, foldersAbove, inFolder } from "../../git/folders.ts";
import type { Tree } from "../../git/tree.ts";
import type { Resolver } from "../language.ts";
import { oncePerText } from "../memo.ts";

const PROJECT_FILES = new Set(["pyproject.toml", "setup.py", "setup.cfg", "manage.py"]);

export async function pythonResolver({ files }: Tree): Promise<Resolver> {
  const isPackage = oncePerText((folder) => files.has(inFolder(folder, "__init__.py")));
  const moduleFile = oncePerText((stem) =>
    [inFolder(stem, "__init__.py"), `${stem}.py`, `${stem}.pyi`].find((path) => files.has(path)),
  );

  // Where a top-level name may be installed from: a project, its src/ folder, or the folder that holds a package.
  const projects = ["", ...[...files.keys()].filter((path) => PROJECT_FILES.has(basename(path))).map(folderOf)];
  const installRoots = new Set(projects.flatMap((project) => [project, inFolder(project, "src")]));
  const rootsByName = new Map<string, string[]>();
  for (const path of files.keys()) {
    if (!path.endsWith(".py")) continue;
    for (const root of foldersAbove(path)) {
      const [name = ""] = path.slice(root ? root.length + 1 : 0).split("/", 1);
      const holdsPackage = isPackage(inFolder(root, name)) && !foldersAbove(inFolder(root, name)).some(isPackage);
      if (!installRoots.has(root) && !holdsPackage) continue;
      const key = name.replace(/\.py$/, "");
      if (!rootsByName.get(key)?.includes(root)) append(rootsByName, key, root);
    }
  }

  /** Importing a.b.c runs a/__init__.py and a/b/__init__.py first. */
  function load(root: string, parts: string[], names: string[]): string[] {
    const stem = inFolder(root, parts.join("/"));
    const named = [...names.map((name) => moduleFile(inFolder(stem, name))), moduleFile(stem)];
    if (!named.some(Boolean)) return [];
    const packages = parts.slice(1).map((_, depth) => moduleFile(inFolder(root, parts.slice(0, depth + 1).join("/"))));
    return [...packages, ...named].filter((path) => path !== undefined);
  }

  const resolve: Resolver = (fromPath, { specifier, names }) => {
    const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
    const parts = specifier.slice(dots).split(".").filter(Boolean);
    const above = foldersAbove(fromPath);
    if (dots > 0) return above[dots - 1] === undefined ? [] : load(above[dots - 1] ?? "", parts, names);

    // A script's own folder is on the path; a package's is not, so its json.py does not shadow the standard one.
    const near = above.filter((folder) => !folder || !isPackage(folder));
    for (const root of near) {
      const found = load(root, parts, names);
      if (found.length > 0) return found;
    }
    return (rootsByName.get(parts[0] ?? "") ?? []).flatMap((root) => load(root, parts, names));
  };

  const known = new Map<string, string[]>();
  return (fromPath, imported) => {
    const key = `${folderOf(fromPath)}\0${imported.specifier}\0${imported.names}`;
    const found = known.get(key) ?? resolve(fromPath, imported);
    known.set(key, found);
    return found;
  };
}
