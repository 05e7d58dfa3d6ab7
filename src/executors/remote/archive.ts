import { spawn } from "node:child_process";
import { once } from "node:events";
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";

const MAX_ARCHIVE_BYTES = 16 * 1024 ** 3;
/** GNU tar's status when a file changed as it was read, as one in a mirror may. */
const FILE_CHANGED = 1;

/** What tells each entry of a folder from a later version of it, by its path from that folder. */
export type Snapshot = Map<string, string>;

export interface Changes {
  written: string[];
  removed: string[];
}

async function* capped(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_ARCHIVE_BYTES) throw new Error(`The job's files exceed ${MAX_ARCHIVE_BYTES / 1024 ** 3} GiB.`);
    yield chunk;
  }
}

async function tar(args: string[], move: (stdin: Writable, stdout: Readable) => Promise<void>): Promise<void> {
  const child = spawn("tar", args, { env: { PATH: process.env.PATH } });
  child.stdin.on("error", () => {});
  const ended = Promise.all([once(child, "close"), text(child.stderr)]).then(([[code], complaint]) => {
    if (code !== 0 && code !== FILE_CHANGED) throw new Error(`tar failed: ${complaint.trim().slice(-500)}`);
  });
  try {
    await Promise.all([ended, move(child.stdin, child.stdout)]);
  } finally {
    child.kill();
    await ended.catch(() => {});
  }
}

function pack(root: string, paths: string[], options: string[], to: Writable): Promise<void> {
  const args = ["--create", "--file=-", `--directory=${root}`, "--hard-dereference", "--mode=u+rwX", ...options];
  return tar([...args, "--null", "--files-from=-"], (stdin, stdout) => {
    stdin.end(paths.map((path) => `${path}\0`).join(""));
    return pipeline(stdout, capped, to);
  });
}

/** Archives whole folders under their absolute paths, less the first slash. */
export function packFolders(folders: string[], to: Writable): Promise<void> {
  const outermost = [...new Set(folders)].filter((path) => !folders.some((other) => path.startsWith(`${other}/`)));
  const names = outermost.map((path) => path.slice(1));
  return pack("/", names, [], to);
}

export function packChanges(folder: string, { written }: Changes, to: Writable): Promise<void> {
  return pack(folder, written, ["--no-recursion", "--ignore-failed-read"], to);
}

/** Into a folder that starts empty, GNU tar writes nothing outside it, whatever names and links the archive holds. */
export function unpack(from: Readable, folder: string): Promise<void> {
  const owners = ["--no-same-owner", "--no-same-permissions"];
  // Without --ignore-zeros, tar would stop reading before the archive's padding has been written.
  return tar(["--extract", "--file=-", "--ignore-zeros", `--directory=${folder}`, ...owners], (stdin, stdout) => {
    stdout.resume();
    return pipeline(from, capped, stdin);
  });
}

export function snapshot(root: string, folder = "", found: Snapshot = new Map()): Snapshot {
  try {
    if (!lstatSync(join(root, folder)).isDirectory()) return found;
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) snapshot(root, path, found.set(path, "folder"));
      if (!entry.isFile() && !entry.isSymbolicLink()) continue;
      const stats = lstatSync(join(root, path), { bigint: true, throwIfNoEntry: false });
      if (stats) found.set(path, `${stats.ino} ${stats.mode} ${stats.mtimeNs} ${stats.ctimeNs}`);
    }
  } catch {
    // The job has made this folder unreadable.
  }
  return found;
}

export function changesSince(before: Snapshot, folder: string): Changes {
  const now = snapshot(folder);
  return {
    written: [...now].flatMap(([path, mark]) => (before.get(path) === mark ? [] : path)),
    removed: [...before.keys()].filter((path) => !now.has(path)),
  };
}
