import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "../contracts/common/errors.ts";
import { listed } from "../contracts/common/wording.ts";
import { nulSeparated } from "./command.ts";
import { lfsInScratch } from "./pointers.ts";
import { findCommit } from "./refs.ts";
import type { Repository } from "./repository.ts";

const SNAPSHOT_TITLE = "Uncommitted changes";

// A split index and a file monitor write into the user's git folder; hooks would run the user's programs.
const READ_ONLY = ["core.splitIndex=false", "core.fsmonitor=false", "core.hooksPath=/dev/null", "core.safecrlf=false"];

/** Leaves out installed packages that nobody told git to ignore, and inner repositories, which are listed as folders. */
function ownWork(untracked: string[]): string[] {
  const virtualenvs = untracked.flatMap((path) => (path.endsWith("/pyvenv.cfg") ? `${dirname(path)}/` : []));
  const isInstalled = (path: string): boolean =>
    `/${path}`.includes("/node_modules/") || virtualenvs.some((folder) => path.startsWith(folder));
  return untracked.filter((path) => !path.endsWith("/") && !isInstalled(path));
}

const MOST_NAMED = 20;

/** Halfway through a merge, rebase, cherry-pick or revert, the files are no version of anything. */
async function refuseUnmerged(repo: Repository): Promise<void> {
  const rows = nulSeparated(await repo.git(["-c", "core.fsmonitor=false", "ls-files", "-z", "--unmerged"]));
  const paths = [...new Set(rows.map((row) => row.slice(row.indexOf("\t") + 1)))];
  if (paths.length === 0) return;
  throw new InputError(
    `A merge is in progress, with unresolved conflicts in ${listed(paths, MOST_NAMED)}. Resolve and \`git add\` them, or name a commit with --head.`,
  );
}

/**
 * The commit that `git add --all && git commit` would make on `parent`, less what `ownWork` leaves out, written through
 * a copy of the index to the scratch objects. With nothing to commit, that is `parent` itself.
 */
export async function snapshotWorkingTree(repo: Repository, parent: string | undefined): Promise<string> {
  const [merged, lfs] = await Promise.all([findCommit(repo, "MERGE_HEAD"), lfsInScratch(repo), refuseUnmerged(repo)]);
  const index = join(repo.tempDir, "index");
  const ownIndex = (await repo.git(["rev-parse", "--path-format=absolute", "--git-path", "index"]))
    .toString()
    .trimEnd();
  // Git trusts a file's recorded time only when the index is newer, so the copy must keep the index's own.
  if (existsSync(ownIndex)) await cp(ownIndex, index, { preserveTimestamps: true });

  const env = {
    GIT_INDEX_FILE: index,
    GIT_OBJECT_DIRECTORY: repo.scratchObjects,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: "",
  };
  const settings = [...READ_ONLY, ...lfs];
  const git = (args: string[], input?: string | Buffer): Promise<Buffer> =>
    repo.git([...settings.flatMap((setting) => ["-c", setting]), ...args], { env, input });

  // Names go back to git byte for byte, since they need not be UTF-8.
  const rows = (await git(["ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"])).toString("latin1");
  const tagged = (tag: string): string[] =>
    rows.split("\0").flatMap((line) => (line.startsWith(tag) ? line.slice(2) : []));
  // Removals must come before new files, for a file that became a folder or the reverse.
  const touched = [...tagged("C"), ...ownWork(tagged("?"))];
  if (touched.length > 0) {
    await git(
      ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"],
      Buffer.from(`${touched.join("\0")}\0`, "latin1"),
    );
  }
  const tree = (await git(["write-tree"])).toString().trim();
  if (parent && tree === (await git(["rev-parse", `${parent}^{tree}`])).toString().trim()) return parent;

  const who = "Sentinel <> 0 +0000";
  const parents = [parent, merged].flatMap((each) => (each ? `parent ${each}\n` : [])).join("");
  const commit = `tree ${tree}\n${parents}author ${who}\ncommitter ${who}\n\n${SNAPSHOT_TITLE}\n`;
  return (await git(["hash-object", "-t", "commit", "-w", "--stdin"], commit)).toString().trim();
}
