import { dirname, join } from "node:path";
import { quote } from "../contracts/common/shell-quote.ts";
import { configValue } from "./refs.ts";
import type { Repository } from "./repository.ts";
import type { Pointer } from "./store.ts";

export const MAX_POINTER_BYTES = 1024;
const POINTER = /^version https:\/\/\S+\r?\n(?:ext-.*\r?\n)*oid sha256:([\da-f]{64})\r?\nsize (\d+)\s*$/;

export function pointerIn(content: Buffer | string): Omit<Pointer, "path"> | undefined {
  const [, oid, size] = (content.length <= MAX_POINTER_BYTES && POINTER.exec(content.toString())) || [];
  return oid ? { oid, size: Number(size) } : undefined;
}

export function largeFileIn(storage: string, { oid }: Pointer): string {
  return join(storage, "objects", oid.slice(0, 2), oid.slice(2, 4), oid);
}

/** Where Git LFS puts the content of uncommitted files while the working tree is read. */
export const scratchLfsStorage = (repo: Repository): string => join(repo.tempDir, "lfs");

/** Settings under which Git LFS works in the scratch repository: it writes to the store and the settings of its own. */
export async function lfsInScratch(repo: Repository): Promise<string[]> {
  const settings = [`lfs.storage=${scratchLfsStorage(repo)}`];
  for (const key of ["filter.lfs.process", "filter.lfs.clean"]) {
    const command = await configValue(repo, key);
    const gitDir = quote(dirname(repo.scratchObjects)).replaceAll("%", key.endsWith("clean") ? "%%" : "%");
    if (command) settings.push(`${key}=export GIT_DIR=${gitDir}; unset GIT_WORK_TREE; ${command}`);
  }
  return settings;
}
