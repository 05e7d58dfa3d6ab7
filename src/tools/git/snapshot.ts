import { existsSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { nulSeparated } from "./command.ts";
import type { Repository } from "./repository.ts";

export const SNAPSHOT_TITLE = "Uncommitted changes";

// A split index and a file monitor write into the user's git folder; hooks would run the user's programs.
const READ_ONLY = ["core.splitIndex=false", "core.fsmonitor=false", "core.hooksPath=/dev/null", "core.safecrlf=false"];

/** Leaves out installed packages that nobody told git to ignore, and inner repositories, which are listed as folders. */
function ownWork(untracked: string[]): string[] {
  const virtualenvs = untracked.flatMap((path) => (path.endsWith("/pyvenv.cfg") ? `${dirname(path)}/` : []));
  const isInstalled = (path: string): boolean =>
    `/${path}`.includes("/node_modules/") || virtualenvs.some((folder) => path.startsWith(folder));
  return untracked.filter((path) => !path.endsWith("/") && !isInstalled(path));
}

/**
 * The commit that `git add --all && git commit` would make on `parent`, less what `ownWork` leaves out, written through
 * a copy of the index to the scratch objects. With nothing to commit, that is `parent` itself.
 */
export async function snapshotWorkingTree(repo: Repository, parent: string | undefined): Promise<string> {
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
  const git = (args: string[], input?: string): Promise<Buffer> =>
    repo.git([...READ_ONLY.flatMap((setting) => ["-c", setting]), ...args], { env, input });

  const listed = nulSeparated(await git(["ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"]));
  const tagged = (tag: string): string[] => listed.flatMap((line) => (line.startsWith(tag) ? line.slice(2) : []));
  // Removals must come before new files, for a file that became a folder or the reverse.
  const touched = [...tagged("C"), ...ownWork(tagged("?"))];
  if (touched.length > 0) {
    await git(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], `${touched.join("\0")}\0`);
  }
  const tree = (await git(["write-tree"])).toString().trim();
  if (parent && tree === (await git(["rev-parse", `${parent}^{tree}`])).toString().trim()) return parent;

  const who = "Sentinel <> 0 +0000";
  const commit = `tree ${tree}\n${parent ? `parent ${parent}\n` : ""}author ${who}\ncommitter ${who}\n\n${SNAPSHOT_TITLE}\n`;
  return (await git(["hash-object", "-t", "commit", "-w", "--stdin"], commit)).toString().trim();
}
