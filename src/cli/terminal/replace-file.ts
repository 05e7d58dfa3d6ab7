import { randomUUID } from "node:crypto";
import { chmodSync, realpathSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError, messageOf } from "../../contracts/common/errors.ts";

const NO_ROOM = ["ENOSPC", "EDQUOT", "EFBIG"];
const isOutOfRoom = (error: unknown): boolean => NO_ROOM.includes((error as NodeJS.ErrnoException).code ?? "");

/** Whether a new file could take the place of `old` with nobody the wiser. */
const canStandIn = (draft: Stats, old: Stats): boolean =>
  old.nlink === 1 && draft.uid === old.uid && draft.gid === old.gid;

function replaceWhole(path: string, text: string, old: Stats): void {
  const draft = join(dirname(path), `.sentinel-${randomUUID()}`);
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    chmodSync(draft, old.mode);
    if (canStandIn(statSync(draft), old)) {
      renameSync(draft, path);
      return;
    }
  } catch (error) {
    // Otherwise the folder is read-only or the file is a mount, and the file itself may still be written.
    if (isOutOfRoom(error)) throw error;
  } finally {
    rmSync(draft, { force: true });
  }
  writeFileSync(path, text);
}

/** Writes a file, through any link. On a full disk the earlier file stays whole. */
export function replaceFile(path: string, text: string): void {
  const old = statSync(path, { throwIfNoEntry: false });
  // These name an open stream, even one that leads to a file.
  const isStream = /^\/(dev\/(fd\/|std)|proc\/)/.test(resolve(path));
  try {
    if (old?.isFile() && !isStream) replaceWhole(realpathSync(path), text, old);
    else writeFileSync(path, text);
  } catch (error) {
    if (!old && statSync(path, { throwIfNoEntry: false })) rmSync(realpathSync(path));
    const cause = isOutOfRoom(error)
      ? `the disk is full, or a limit on its use is reached (${messageOf(error)})`
      : messageOf(error);
    throw new InputError(`Cannot write ${path}: ${cause}.`);
  }
}
