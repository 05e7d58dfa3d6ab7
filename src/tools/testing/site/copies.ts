import { createHash } from "node:crypto";
import { constants, lstatSync, readdirSync, type Stats } from "node:fs";
import { copyFile, mkdir, utimes } from "node:fs/promises";
import { join } from "node:path";

/** What a file or folder holds, by paths that start with a slash and continue its own; the path of itself is empty. */
export interface Contents {
  /** Each comes before those inside it. */
  folders: string[];
  files: [path: string, modified: Date][];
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
      contents.files.push([path, stats.mtime]);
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
  if (contents.folders.length === 0) await mkdir(join(to, ".."), { recursive: true });
  for (const path of contents.folders) await mkdir(to + path, { recursive: true });
  const queue = contents.files.values();
  const copyRest = async (): Promise<void> => {
    for (const [path, modified] of queue) {
      signal.throwIfAborted();
      try {
        await copyFile(from + path, to + path, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
        // Python's compiled files, and `make`, go by this time.
        await utimes(to + path, modified, modified);
      } catch (error) {
        if (!/^(ENOENT|EACCES|EEXIST)$/.test((error as NodeJS.ErrnoException).code ?? "")) throw error;
      }
    }
  };
  const copiers = await Promise.allSettled(Array.from({ length: 4 }, copyRest));
  for (const copier of copiers) if (copier.status === "rejected") throw copier.reason;
}
