import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import type { Repository } from "./repository.ts";
import { readTree, type Tree, type TreeEntry } from "./tree.ts";

/** A file's new content: a blob that exists, a text, or null to remove the file. */
export type Overlay = Map<string, TreeEntry | string | null>;

const IDENTITY = ["-c", "user.name=Sentinel", "-c", "user.email=sentinel@localhost"];

/** A commit on top of `tree` with some files replaced. It is written to the scratch repository alone. */
export async function overlayCommit(repo: Repository, tree: Tree, overlay: Overlay): Promise<Tree> {
  const env = { GIT_INDEX_FILE: join(await mkdtemp(join(repo.tempDir, "index-")), "index") };
  const git = async (args: string[], input?: string): Promise<string> =>
    (await repo.scratchGit(args, { env, input })).toString().trim();
  const rows: string[] = [];
  for (const [path, content] of overlay) {
    const blob = typeof content === "string" ? await git(["hash-object", "-w", "--stdin"], content) : content?.blob;
    const mode = typeof content === "string" ? "100644" : (content?.mode ?? "0");
    rows.push(`${mode} ${blob ?? "0".repeat(tree.commit.length)}\t${path}\0`);
  }
  await git(["read-tree", tree.commit]);
  await git(["update-index", "-z", "--index-info"], rows.join(""));
  const top = await git(["write-tree"]);
  return readTree(repo, await git([...IDENTITY, "commit-tree", "-p", tree.commit, "-m", "Overlay", top]));
}
