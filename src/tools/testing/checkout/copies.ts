import { createHash } from "node:crypto";
import { constants, copyFileSync, lstatSync, mkdirSync, readdirSync, type Stats, utimesSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as pause } from "node:timers/promises";

/** What a file or folder holds, by paths that start with a slash and continue its own; the path of itself is empty. */
export interface Contents {
  /** Each comes before those inside it. */
  folders: string[];
  files: [path: string, stats: Pick<Stats, "mtime" | "size">][];
  links: string[];
  bytes: number;
  /** Differs once any file or folder in it has been written, added or removed. Links do not count. */
  stamp: string;
}

export interface Room {
  bytes: number;
  files: number;
}

const UNLIMITED: Room = { bytes: Infinity, files: Infinity };
const CLONE = constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL;
const SMALL_BYTES = 256 * 1024;
const FILES_AT_ONCE = 200;

/** What cannot be read, or has just been removed, is left out: a test could not read it either. */
function readable<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Lists `top` without following a link. Stops as soon as it has found more than `room`. */
export function contentsOf(top: string, room: Room = UNLIMITED): Contents {
  const contents: Contents = { folders: [], files: [], links: [], bytes: 0, stamp: "" };
  const marks: string[] = [];
  const visit = (path: string, stats: Stats | undefined): void => {
    if (stats?.isSymbolicLink()) contents.links.push(path);
    else if (stats?.isFile()) {
      contents.files.push([path, { mtime: stats.mtime, size: stats.size }]);
      contents.bytes += stats.size;
      // No program can set the time of an inode's last change.
      marks.push(`${path} ${stats.size} ${stats.ctimeMs}`);
    } else if (stats?.isDirectory()) {
      contents.folders.push(path);
      for (const name of readable(() => readdirSync(top + path)) ?? []) {
        if (!fits(contents, room)) return;
        if (name !== ".git")
          visit(
            `${path}/${name}`,
            readable(() => lstatSync(`${top}${path}/${name}`)),
          );
      }
    }
  };
  visit(
    "",
    readable(() => lstatSync(top)),
  );
  const hash = createHash("sha1").update([...marks, ...contents.folders].join("\0"));
  return { ...contents, stamp: hash.digest("base64") };
}

export function fits({ bytes, files }: Contents, room: Room): boolean {
  return bytes <= room.bytes && files.length <= room.files;
}

/** Copies the files and folders, as clones where the file system has them. The caller says where the links lead. */
export async function copyContents(from: string, to: string, contents: Contents, signal: AbortSignal): Promise<void> {
  if (contents.folders.length === 0) mkdirSync(join(to, ".."), { recursive: true });
  for (const path of contents.folders) mkdirSync(to + path, { recursive: true });
  for (const [index, [path, { mtime, size }]] of contents.files.entries()) {
    if (index % FILES_AT_ONCE === 0) await pause();
    signal.throwIfAborted();
    try {
      // Handing a small file to another thread takes longer than copying it.
      if (size > SMALL_BYTES) await copyFile(from + path, to + path, CLONE);
      else copyFileSync(from + path, to + path, CLONE);
      // Python's compiled files, and `make`, go by this time.
      utimesSync(to + path, mtime, mtime);
    } catch (error) {
      if (!/^(ENOENT|EACCES|EEXIST)$/.test((error as NodeJS.ErrnoException).code ?? "")) throw error;
    }
  }
}
