import { type BlobRef, decodeText, readBlobs } from "./blobs.ts";
import { nulSeparated } from "./command.ts";
import type { Repository } from "./repository.ts";

export const SYMLINK_MODE = "120000";
export const SUBMODULE_MODE = "160000";

export interface TreeEntry extends BlobRef {
  path: string;
  mode: string;
}

/** The files of one commit, read from git and never from disk. */
export interface Tree {
  /** A commit id, or the id of the empty tree. */
  commit: string;
  /** Regular files, by their paths from the repository root. */
  files: ReadonlyMap<string, TreeEntry>;
  /** Symlinks and submodules, which are never followed. */
  links: ReadonlyMap<string, TreeEntry>;
  /** One git process a call: use `texts` for many files. */
  text(path: string): Promise<string | undefined>;
  /** Yields the paths that exist, with their text. */
  texts(paths: Iterable<string>): AsyncGenerator<[TreeEntry, string]>;
}

export async function readTree(repo: Repository, commit: string): Promise<Tree> {
  const files = new Map<string, TreeEntry>();
  const links = new Map<string, TreeEntry>();
  for (const row of nulSeparated(await repo.git(["ls-tree", "-r", "-z", "-l", "--full-tree", commit]))) {
    const tab = row.indexOf("\t");
    const [mode = "", , blob = "", size] = row.slice(0, tab).split(/ +/);
    const path = row.slice(tab + 1);
    const home = mode === SYMLINK_MODE || mode === SUBMODULE_MODE ? links : files;
    home.set(path, { path, mode, blob, size: Number(size) || 0 });
  }

  async function* texts(paths: Iterable<string>): AsyncGenerator<[TreeEntry, string]> {
    const entries = [...paths].flatMap((path) => files.get(path) ?? []);
    for await (const [entry, bytes] of readBlobs(repo, entries)) yield [entry, decodeText(bytes)];
  }
  return { commit, files, links, texts, text: async (path) => (await texts([path]).next()).value?.[1] };
}
