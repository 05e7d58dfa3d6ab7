import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import type { Repository } from "./repository.ts";

/** Past this, one walk by git is quicker. */
const LONGEST_LINE = 32;

async function parentsOf({ objects }: Repository, commit: string): Promise<string[] | undefined> {
  const { id, type, bytes } = await objects.contents(commit);
  if (id !== commit || type !== "commit") return undefined;
  const [, ...lines] = bytes.toString("latin1").split("\n", 3);
  return lines
    .slice(0, lines[0]?.startsWith("parent ") ? 2 : 0)
    .flatMap((line) => /^parent (\w+)$/.exec(line)?.[1] ?? []);
}

/**
 * The commits from `head` back to `base`, without it, where they form a short line with no merge. Most changes do, and
 * this starts no process. Otherwise nothing: ask git.
 */
export async function straightLine(repo: Repository, base: string, head: string): Promise<string[] | undefined> {
  // Here git gives a commit other parents than those that it names.
  if (repo.shallow || existsSync(join(repo.commonDir, "info/grafts"))) return undefined;
  const line: string[] = [];
  for (let commit: string | undefined = head; commit && line.length <= LONGEST_LINE; ) {
    const parents = await parentsOf(repo, commit);
    if (parents && commit === base) return line;
    line.push(commit);
    commit = parents?.length === 1 ? parents[0] : undefined;
  }
  return undefined;
}

/** Writes a commit to the scratch objects, as `git hash-object -w` would, and returns its id. */
export async function writeCommit(repo: Repository, text: string): Promise<string> {
  const object = Buffer.from(`commit ${Buffer.byteLength(text)}\0${text}`);
  const id = createHash(repo.emptyTree.length === 64 ? "sha256" : "sha1")
    .update(object)
    .digest("hex");
  const folder = join(repo.scratchObjects, id.slice(0, 2));
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, id.slice(2)), deflateSync(object));
  return id;
}
