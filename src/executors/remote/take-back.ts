import {
  lstat,
  mkdtemp,
  readdir,
  readFile,
  readlink,
  realpath,
  rename,
  rm,
  symlink,
  writeFile,
} from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import type { Job } from "../executor.ts";
import { unpack } from "./archive.ts";
import { foldersOf, returnedFolders } from "./remote-job.ts";

/** What a job did to its folders. */
export interface Receipt {
  /** `foldersOf` the job as it was sent, perhaps by another process. */
  folders: string[];
  /** For each of its `returnedFolders`. */
  changes: { anyWritten: boolean; removed: string[] }[];
  output: string;
}

type Move = [from: string, to: string];

const MAX_REWRITTEN_BYTES = 256 * 1024 * 1024;

function moved(text: string, moves: Move[]): string {
  return moves.reduce((result, [from, to]) => result.replaceAll(from, () => to), text);
}

/** Reports, scripts and links name the folders that they were made in. */
async function rewrite(path: string, moves: Move[]): Promise<void> {
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) {
    const target = moved(await readlink(path), moves);
    await rm(path);
    return symlink(target, path);
  }
  if (stats.size > MAX_REWRITTEN_BYTES) return;
  const inBytes = (name: string): string => Buffer.from(name).toString("latin1");
  const before = await readFile(path, "latin1");
  const after = moved(
    before,
    moves.map(([from, to]) => [inBytes(from), inBytes(to)]),
  );
  // A binary file survives only if nothing in it shifts.
  if (after !== before && (after.length === before.length || !before.includes("\0"))) {
    await writeFile(path, after, "latin1");
  }
}

async function settle(folder: string, moves: Move[]): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) await settle(path, moves);
    else if (!entry.isFile() && !entry.isSymbolicLink()) await rm(path);
    else if (moves.length > 0) await rewrite(path, moves);
  }
}

/** A link in `to` is replaced and never followed: it could lead to any file of the server. */
async function merge(from: string, to: string): Promise<void> {
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    const present = await lstat(target).catch(() => undefined);
    if (entry.isDirectory() && present?.isDirectory()) await merge(source, target);
    else {
      if (present) await rm(target, { recursive: true });
      await rename(source, target);
    }
  }
}

async function removeWithin(folder: string, name: string): Promise<void> {
  const path = join(folder, name);
  if (!path.startsWith(`${folder}/`) || (await realpath(dirname(path)).catch(() => "")) !== dirname(path)) return;
  await rm(path, { recursive: true, force: true });
}

/** Does to the job's folders here what it did to its copies, and gives its output as if it had run here. */
export async function takeBack(
  job: Job,
  receipt: Receipt,
  openArchive: (index: number) => Readable | Promise<Readable>,
): Promise<string> {
  const moves = foldersOf(job)
    .map((folder, index): Move => [receipt.folders[index] || folder, folder])
    .filter(([from, to]) => from !== to)
    .sort(([a], [b]) => b.length - a.length);
  for (const [index, path] of returnedFolders(job).entries()) {
    const [folder, changes] = [await realpath(path), receipt.changes[index]];
    for (const name of changes?.removed ?? []) await removeWithin(folder, name);
    if (!changes?.anyWritten) continue;
    const arrived = await mkdtemp(join(folder, ".arriving-"));
    try {
      await unpack(await openArchive(index), arrived);
      await settle(arrived, moves);
      await merge(arrived, folder);
    } finally {
      await rm(arrived, { recursive: true, force: true });
    }
  }
  return moved(receipt.output, moves);
}
