import { existsSync } from "node:fs";
import { copyFile, mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runGit } from "./command.ts";
import { fillLargeFiles } from "./large-files.ts";
import { type Repository, UNCONFIGURED } from "./repository.ts";
import type { Gap, Store } from "./store.ts";
import { storeOf, submodulesAt } from "./submodules.ts";

export interface CheckedOut {
  root: string;
  gaps: Gap[];
}

export interface CheckoutOptions {
  /** An empty folder to fill, in place of a new one. */
  into?: string;
  /** The commit whose `.gitmodules` says where a server may fetch from. Without one, the commit itself. */
  trusted?: string;
  /** Nothing is fetched for a user's repository. */
  offline?: boolean;
  signal?: AbortSignal;
}

const MAX_NESTING = 8;

function gitIn(cwd: string, signal?: AbortSignal): (...args: string[]) => Promise<Buffer> {
  return (...args) => runGit(args, { cwd, env: UNCONFIGURED, signal });
}

async function createRepository(cwd: string, commit: string, store: Store, signal?: AbortSignal): Promise<void> {
  const git = gitIn(cwd, signal);
  await git("init", "--quiet", "--template=", `--object-format=${commit.length === 64 ? "sha256" : "sha1"}`);
  await writeFile(join(cwd, ".git/objects/info/alternates"), `${store.objects}\n`);
  if (existsSync(join(store.gitDir, "shallow")))
    await copyFile(join(store.gitDir, "shallow"), join(cwd, ".git/shallow"));
}

/** A sandbox does not see a submodule's mirror, so the checkout gets the objects of that one commit. */
async function dissociate(cwd: string, commit: string): Promise<void> {
  await writeFile(join(cwd, ".git/shallow"), `${commit}\n`);
  await gitIn(cwd)("repack", "-a", "-d", "-q");
  await writeFile(join(cwd, ".git/objects/info/alternates"), "");
}

async function fill(cwd: string, commit: string, store: Store, options: CheckoutOptions, depth = 0): Promise<Gap[]> {
  const { trusted = commit, signal } = options;
  await gitIn(cwd, signal)("checkout", "--quiet", "--detach", commit);
  const [gaps, submodules] = await Promise.all([fillLargeFiles(cwd, store, signal), submodulesAt(cwd, commit)]);
  const vouched =
    submodules.length > 0 && trusted !== commit ? await submodulesAt(cwd, trusted).catch(() => []) : submodules;
  for (const submodule of submodules) {
    const { path, name } = submodule;
    const known = vouched.find((other) => other.name === name);
    const own = depth < MAX_NESTING ? await store.submodule(submodule, known?.url, signal) : "it is nested too deeply";
    if (typeof own === "string") {
      gaps.push({ path, kind: "submodule", why: `the submodule ${path} is missing, since ${own}` });
      continue;
    }
    const folder = join(cwd, path);
    await createRepository(folder, submodule.commit, own, signal);
    const below = await fill(folder, submodule.commit, own, { trusted: known?.commit, signal }, depth + 1);
    if (own.isMirror) await dissociate(folder, submodule.commit);
    gaps.push(...below.map((gap) => ({ ...gap, path: join(path, gap.path), why: `in ${path}, ${gap.why}` })));
  }
  return gaps;
}

/**
 * Writes a commit's files to a new folder, which `repo.close` removes, with its submodules at their commits and its
 * Git LFS content. The folder is a repository of its own, with the tags, since test suites and version tools often
 * call git; it has no remote, hook or credential.
 */
export async function checkoutCommit(
  repo: Repository,
  commit: string,
  options: CheckoutOptions = {},
): Promise<CheckedOut> {
  const root = options.into ?? (await mkdtemp(join(repo.tempDir, "tree-")));
  const store = storeOf(repo, options.offline ?? false);
  const [tags] = await Promise.all([
    repo.git(["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"]),
    createRepository(root, commit, store, options.signal),
  ]);
  if (tags.length > 0) await writeFile(join(root, ".git/packed-refs"), tags);
  return { root, gaps: commit === repo.emptyTree ? [] : await fill(root, commit, store, options) };
}
