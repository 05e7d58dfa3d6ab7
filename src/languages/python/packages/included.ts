import { dirname, join } from "node:path/posix";
import { oncePer } from "../../../git/once-per.ts";
import type { Tree } from "../../../git/tree.ts";
import { roleOf } from "../../roles.ts";

const INCLUDE = /^(?:-[rc]|--requirement|--constraint)[ \t=]{0,9}([^\s#]{1,300})/;

/** The lists of packages that only a `-r` or `-c` line shows to be such, since their own names do not. */
export const includedLists: (tree: Tree) => Promise<string[]> = oncePer(async (tree) => {
  const named = [...tree.files.keys()].filter((path) => /\.(txt|in)$/.test(path) && roleOf(path) === "manifest");
  const seen = new Set(named);
  for (let pending = named; pending.length > 0; ) {
    const found: string[] = [];
    for await (const [{ path }, text] of tree.texts(pending)) {
      const targets = text.split("\n").flatMap((line) => INCLUDE.exec(line.trim())?.[1] ?? []);
      found.push(...targets.map((target) => join(dirname(path), target)));
    }
    pending = [...new Set(found)].filter((path) => !seen.has(path));
    for (const path of pending) seen.add(path);
  }
  return [...seen].slice(named.length);
});
