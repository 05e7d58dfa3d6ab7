import { createHash } from "node:crypto";
import { constants, createReadStream } from "node:fs";
import { chmod, copyFile, lstat, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { nulSeparated, runGit } from "./command.ts";
import { largeFileIn, MAX_POINTER_BYTES, pointerIn, scratchLfsStorage } from "./pointers.ts";
import { type Repository, UNCONFIGURED } from "./repository.ts";
import type { Gap, Pointer, Store } from "./store.ts";
import { storeOf } from "./submodules.ts";

async function pointerAt(root: string, path: string): Promise<(Pointer & { mode: number }) | undefined> {
  const stats = await lstat(join(root, path)).catch(() => undefined);
  if (!stats?.isFile() || stats.size > MAX_POINTER_BYTES) return undefined;
  const pointer = pointerIn(await readFile(join(root, path)));
  return pointer && { ...pointer, path, mode: stats.mode };
}

/** A file that is named after the content is trusted, as Git LFS trusts it. Any other is read. */
export async function holdsContent(file: string, { oid, size }: Pointer): Promise<boolean> {
  const stats = await stat(file).catch(() => undefined);
  if (!stats?.isFile() || stats.size !== size) return false;
  if (file.endsWith(`/${oid}`)) return true;
  const hash = createHash("sha256");
  await pipeline(createReadStream(file), hash);
  return hash.digest("hex") === oid;
}

async function firstWithContent(places: string[], pointer: Pointer): Promise<string | undefined> {
  for (const place of places) if (await holdsContent(place, pointer)) return place;
  return undefined;
}

/** For each pointer, committed or not, the file that holds its content, if one can be had. */
export async function contentFiles(repo: Repository, pointers: Pointer[]): Promise<(string | undefined)[]> {
  if (pointers.length === 0) return [];
  const placesOf = await storeOf(repo, true).largeFiles(pointers);
  const files = [];
  for (const pointer of pointers) {
    files.push(await firstWithContent([largeFileIn(scratchLfsStorage(repo), pointer), ...placesOf(pointer)], pointer));
  }
  return files;
}

/** Replaces the Git LFS pointers in a fresh checkout with copies of their content. Returns those that stay pointers. */
export async function fillLargeFiles(root: string, store: Store, signal?: AbortSignal): Promise<Gap[]> {
  const git = (args: string[], input?: string): Promise<Buffer> =>
    runGit(args, { cwd: root, env: UNCONFIGURED, input });
  const pointers = [];
  for (const path of nulSeparated(await git(["ls-files", "-z", ":(attr:filter=lfs)"]))) {
    const pointer = await pointerAt(root, path);
    if (pointer) pointers.push(pointer);
  }
  if (pointers.length === 0) return [];
  const placesOf = await store.largeFiles(pointers);
  const [gaps, filled]: [Gap[], string[]] = [[], []];
  for (const pointer of pointers) {
    signal?.throwIfAborted();
    const { path, mode } = pointer;
    const source = await firstWithContent(placesOf(pointer), pointer);
    if (source) {
      await copyFile(source, join(root, path), constants.COPYFILE_FICLONE);
      await chmod(join(root, path), mode);
      filled.push(`${path}\0`);
    } else {
      const advice = store.isMirror
        ? "could not be fetched"
        : "is not on this machine (run `git lfs fetch` for both commits)";
      gaps.push({ path, kind: "content", why: `the Git LFS content of ${path} ${advice}` });
    }
  }
  // The checkout has no filter, by which git would see that these files are as committed.
  await git(["update-index", "--assume-unchanged", "-z", "--stdin"], filled.join(""));
  return gaps;
}
