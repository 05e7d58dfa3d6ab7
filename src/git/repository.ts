import { existsSync, statSync } from "node:fs";
import { mkdir, realpath, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { InputError } from "../contracts/common/errors.ts";
import { GitError, type GitOptions, runGit } from "./command.ts";
import type { Store } from "./store.ts";
import { makeRunFolder } from "./temporary/leftovers.ts";
import { removeFolder } from "./temporary/removal.ts";

type CallOptions = Omit<GitOptions, "cwd">;

/**
 * A repository that is only ever read. Beside it stands a scratch repository that borrows its objects: whatever
 * Sentinel writes goes there, and diffs run there, out of reach of any configuration or `.gitattributes`.
 */
export interface Repository {
  /** The top of the work tree, or the folder of a bare repository. */
  root: string;
  /** The git folder that all linked worktrees share. */
  commonDir: string;
  bare: boolean;
  shallow: boolean;
  /** The id of the tree with no files: the base of an audit or a first commit. */
  emptyTree: string;
  /** A temporary folder that `close` removes. */
  tempDir: string;
  /** Where objects that Sentinel makes are written. */
  scratchObjects: string;
  /** Where a server gets its submodules and Git LFS content. Without one, they come from the user's own folders. */
  store?: Store;
  /** Runs git in the repository, with the scratch objects in sight. */
  git(args: string[], options?: CallOptions): Promise<Buffer>;
  /** Runs git in the scratch repository, which has no refs and no configuration. */
  scratchGit(args: string[], options?: CallOptions): Promise<Buffer>;
  close(): Promise<void>;
}

const EMPTY_TREES: Record<string, string> = {
  sha1: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  sha256: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
};

export function isEmptyTree(id: string | null): boolean {
  return Object.values(EMPTY_TREES).some((tree) => tree === id);
}

export const UNCONFIGURED: NodeJS.ProcessEnv = {
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_CONFIG_COUNT: "0",
  GIT_CONFIG_PARAMETERS: "",
  GIT_ATTR_NOSYSTEM: "1",
  XDG_CONFIG_HOME: "/dev/null",
};

async function describe(dir: string): Promise<string[]> {
  if (!existsSync(dir) || !statSync(dir).isDirectory()) throw new InputError(`${dir} is not a folder.`);
  const questions = ["--is-bare-repository", "--is-shallow-repository", "--show-object-format", "--git-common-dir"];
  try {
    const answers = await runGit(["rev-parse", "--path-format=absolute", ...questions, "--show-cdup"], { cwd: dir });
    return answers.toString().split("\n");
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const outside = error.message.startsWith("not a git repository");
    throw new InputError(outside ? `${dir} is not a git repository.` : `Cannot open ${dir}: ${error.message}`);
  }
}

/** Opens the repository that holds `dir`. The scratch folder is made under `tempRoot`, where those of killed runs are removed. */
export async function openRepository(dir: string, tempRoot: string = tmpdir()): Promise<Repository> {
  const [bare, shallow, format = "sha1", commonDir = "", toTop = ""] = await describe(resolve(dir));
  const root = bare === "true" ? commonDir : resolve(await realpath(dir), toTop);
  const tempDir = await makeRunFolder(tempRoot);
  const scratch = join(tempDir, "git");
  const scratchObjects = join(scratch, "objects");

  await Promise.all(["objects/info", "refs", "info"].map((name) => mkdir(join(scratch, name), { recursive: true })));
  await Promise.all([
    writeFile(join(scratch, "HEAD"), "ref: refs/heads/none\n"),
    writeFile(
      join(scratch, "config"),
      `[core]\nrepositoryformatversion = 1\nbare = true\n[extensions]\nobjectformat = ${format}\n`,
    ),
    writeFile(join(scratchObjects, "info/alternates"), `${join(commonDir, "objects")}\n`),
  ]);

  return {
    root,
    commonDir,
    bare: bare === "true",
    shallow: shallow === "true",
    emptyTree: EMPTY_TREES[format] ?? "",
    tempDir,
    scratchObjects,
    git: (args, options) =>
      runGit(args, {
        ...options,
        cwd: root,
        env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: scratchObjects, ...options?.env },
      }),
    scratchGit: (args, options) =>
      runGit(args, { ...options, cwd: scratch, env: { ...UNCONFIGURED, GIT_DIR: scratch, ...options?.env } }),
    close: () => removeFolder(tempDir),
  };
}
