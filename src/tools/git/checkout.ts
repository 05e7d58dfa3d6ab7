import { copyFile, mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { runGit } from "./command.ts";
import { type Repository, UNCONFIGURED } from "./repository.ts";

/**
 * Writes a commit's files to a new folder, which `repo.close` removes. The folder is a repository of its own, since
 * test suites and version tools often call git; it has no remote, hook or credential.
 */
export async function checkoutCommit(repo: Repository, commit: string): Promise<string> {
  const cwd = await mkdtemp(join(repo.tempDir, "tree-"));
  const git = (...args: string[]): Promise<Buffer> => runGit(args, { cwd, env: UNCONFIGURED });
  await git("init", "--quiet", "--template=", `--object-format=${commit.length === 64 ? "sha256" : "sha1"}`);
  await writeFile(join(cwd, ".git/objects/info/alternates"), `${repo.scratchObjects}\n`);
  if (repo.shallow) await copyFile(join(repo.commonDir, "shallow"), join(cwd, ".git/shallow"));
  if (commit !== repo.emptyTree) await git("checkout", "--quiet", "--detach", commit);
  return cwd;
}
