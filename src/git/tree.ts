import { decodeText, readBlobs } from "./blobs.ts";
import { listTree, SUBMODULE_MODE, SYMLINK_MODE, type TreeEntry } from "./listing.ts";
import type { Repository } from "./repository.ts";

export { SUBMODULE_MODE, SYMLINK_MODE, type TreeEntry };

/** The files of one commit, read from git and never from disk. */
export interface Tree {
  /** A commit id, or the id of the empty tree. */
  commit: string;
  /** Regular files, by their paths from the repository root. */
  files: ReadonlyMap<string, TreeEntry>;
  /** Symlinks and submodules, which are never followed. */
  links: ReadonlyMap<string, TreeEntry>;
  /** Each call waits for git: use `texts` for many files. */
  text(path: string): Promise<string | undefined>;
  /** Yields the paths that exist, with their text. */
  texts(paths: Iterable<string>): AsyncGenerator<[TreeEntry, string]>;
}

export async function readTree(repo: Repository, commit: string): Promise<Tree> {
  const files = new Map<string, TreeEntry>();
  const links = new Map<string, TreeEntry>();
  for (const entry of await listTree(repo.objects, commit)) {
    (entry.mode === SYMLINK_MODE || entry.mode === SUBMODULE_MODE ? links : files).set(entry.path, entry);
  }

  async function* texts(paths: Iterable<string>): AsyncGenerator<[TreeEntry, string]> {
    const entries = [...paths].flatMap((path) => files.get(path) ?? []);
    for await (const [entry, bytes] of readBlobs(repo, entries)) yield [entry, decodeText(bytes)];
  }
  return { commit, files, links, texts, text: async (path) => (await texts([path]).next()).value?.[1] };
}
