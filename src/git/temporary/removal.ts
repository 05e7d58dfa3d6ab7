import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { promisify } from "node:util";
import pLimit from "p-limit";

const inTurn = pLimit(8);

/** A job may leave folders that their owner cannot write to, as Go's module cache does. */
export async function removeFolder(folder: string): Promise<void> {
  const remove = (): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  await remove().catch(() => promisify(execFile)("chmod", ["-R", "u+rwX", folder]).then(remove, remove));
}

/** Waits only for the removal to begin. A few go on at once, so that folders cannot pile up. */
export function startRemoving(folder: string): Promise<void> {
  return new Promise((begun) => {
    inTurn(() => {
      begun();
      return removeFolder(folder);
    }).catch(() => {});
  });
}
