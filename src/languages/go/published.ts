import { basename } from "node:path/posix";
import { append, folderOf, foldersAbove } from "../../git/folders.ts";
import type { Tree, TreeEntry } from "../../git/tree.ts";

/** What a library keeps beside its code, and what the Go tool does not build. */
const ASIDE =
  /(^|\/)([_.][^/]{0,255}|examples?|samples?|demos?|tools?|scripts?|hack|docs?|bench(marks?)?|tests?|testdata|e2e|vendor|gen|generate|codegen)\//;
const INTERNAL = /(^|\/)internal\//;
/** A folder's files share one package, but for a generator that the build ignores. */
const FILES_READ_IN_FOLDER = 2;

const isProgram = (text: string): boolean =>
  /^package main\b/m.test(text) && !/^\/\/ ?(go:|\+)build .{0,100}\b(ignore|tools|generate|mage)\b/m.test(text);

/** The files that other modules can import, of each module that builds no program. */
export async function publishedGoFiles(tree: Tree): Promise<Set<string>> {
  const modules = new Set([...tree.files.keys()].filter((path) => basename(path) === "go.mod").map(folderOf));
  const moduleOf = (path: string): string | undefined => foldersAbove(path).find((folder) => modules.has(folder));
  const packages = new Map<string, TreeEntry[]>();
  for (const entry of tree.files.values()) {
    const { path } = entry;
    if (path.endsWith(".go") && !path.endsWith("_test.go") && !ASIDE.test(path) && moduleOf(path) !== undefined)
      append(packages, folderOf(path), entry);
  }

  const samples = [...packages.values()].flatMap((files) =>
    files.toSorted((a, b) => a.size - b.size).slice(0, FILES_READ_IN_FOLDER),
  );
  const applications = new Set<string | undefined>();
  for await (const [{ path }, text] of tree.texts(samples.map(({ path }) => path)))
    if (isProgram(text) && !INTERNAL.test(path)) applications.add(moduleOf(path));

  // A module inside an application's repository is a part of that application.
  const isInApplication = (path: string): boolean => foldersAbove(path).some((folder) => applications.has(folder));
  const paths = [...packages.values()].flat().map(({ path }) => path);
  return new Set(paths.filter((path) => !INTERNAL.test(path) && !isInApplication(path)));
}
