import { basename } from "node:path/posix";
import { GitError } from "../../../git/command.ts";
import { oncePer } from "../../../git/once-per.ts";
import { isWithin } from "../../../git/paths.ts";
import type { Gap } from "../../../git/store.ts";
import type { Tree } from "../../../git/tree.ts";
import { roleOf } from "../../../languages/roles.ts";
import type { Project } from "../../../languages/runners/runner.ts";
import type { Harness } from "../harness.ts";

/** A way in which a checkout differs from what its commit says. */
export interface Shortfall {
  why: string;
  /** Left out, it bears on every project. */
  project?: Pick<Project, "path" | "runner">;
  /** What the change alters was not tested, so even a pass is no evidence. */
  always?: boolean;
  /** Whether it can be the cause of a failure with this message. Left out, it can be of any. */
  explains?(message: string): boolean | Promise<boolean>;
  /** A build of other sources was kept out. Only a run with it shows whether the tests need it. */
  withheld?: boolean;
}

/** Those of all the checkouts of one run. */
export const shortfallsOf = oncePer((_: Harness): Shortfall[] => []);

/** The paths of files, links and submodules that differ between two commits. */
export function changedBetween(one: Tree, other: Tree): string[] {
  const blob = (tree: Tree, path: string): string | undefined => (tree.files.get(path) ?? tree.links.get(path))?.blob;
  const paths = new Set([one, other].flatMap((tree) => [...tree.files.keys(), ...tree.links.keys()]));
  return [...paths].filter((path) => blob(one, path) !== blob(other, path));
}

/** The commit that `tree` is compared with, if it is one side of a change. */
export function otherSide({ compared }: Harness, tree: Tree): Tree | undefined {
  return compared && (tree.commit === compared.head.commit ? compared.base : compared.head);
}

export function isHead({ compared }: Harness, tree: Tree): boolean {
  return tree.commit === compared?.head.commit;
}

export function shortfallOfGap(harness: Harness, tree: Tree, { path, kind, why }: Gap): Shortfall {
  const base = isHead(harness, tree) ? harness.compared?.base : undefined;
  const moved = [...tree.links.values()].filter((entry) => base && base.links.get(entry.path)?.blob !== entry.blob);
  const always = kind === "submodule" && moved.some((entry) => isWithin(entry.path, path));
  const isDocs = roleOf(path) === "docs" || /^(docs?|documentation)\//.test(path);
  return isDocs ? { why, explains: (message) => message.includes(basename(path)) } : { why, always };
}

/** For an ignored file or folder that was too large to copy. It matters only to code that names it. */
export function shortfallOfSize({ repo }: Harness, tree: Tree, path: string): Shortfall {
  const name = basename(path);
  const spellings = [`"${name}"`, `'${name}'`, `${name}/`, `/${name}`].flatMap((text) => ["-e", text]);
  const search = ["grep", "-qIF", ...spellings, tree.commit, "--", ":!*ignore", ":!*.md", ":!*.rst", ":!*lock*"];
  let isNamed: Promise<boolean> | undefined;
  return {
    why: `the ignored ${path} is too large to copy`,
    explains(message) {
      isNamed ??= repo.git(search).then(
        () => true,
        (error) => !(error instanceof GitError && error.exitCode === 1),
      );
      return message.includes(name) || isNamed;
    },
  };
}

/** For ignored files that a changed script names. It may write them, and both sides then get one side's output. */
export async function shortfallsOfScripts(tree: Tree, changed: string[], entries: string[]): Promise<Shortfall[]> {
  const scripts = changed.filter((path) => roleOf(path) === "code" || basename(path) === "Makefile");
  const sources = entries.filter((path) => roleOf(path) === "code");
  const shortfalls: Shortfall[] = [];
  for await (const [{ path: script }, text] of tree.texts(sources.length > 0 ? scripts : [])) {
    for (const path of sources.filter((each) => text.includes(basename(each))))
      shortfalls.push({ why: `the ignored ${path} may be made by the changed ${script}: say how in \`setup\`` });
  }
  return shortfalls;
}
