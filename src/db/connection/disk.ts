import { open, readdir } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";

/** Puts a file's bytes, or a folder's names, on the disk. */
async function sync(path: string): Promise<void> {
  const handle = await open(path);
  await handle.sync().finally(() => handle.close());
}

export async function syncTree(folder: string): Promise<void> {
  for (const name of await readdir(folder, { recursive: true })) await sync(join(folder, name));
  await sync(folder);
}

/** Makes a new name last. The folders above it may be as new, unless they are closed to us or cannot be written. */
export async function syncName(path: string): Promise<void> {
  let folder = dirname(resolve(path));
  await sync(folder);
  while (folder !== dirname(folder)) {
    folder = dirname(folder);
    await sync(folder).catch(() => {});
  }
}
