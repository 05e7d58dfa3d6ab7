import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { holdsContent } from "../../git/large-files.ts";
import { largeFileIn } from "../../git/pointers.ts";
import type { Pointer } from "../../git/store.ts";
import type { Gateway } from "../gateway.ts";
import { authorization } from "./credentials.ts";
import { type Location, withoutGitSuffix } from "./location.ts";

const MEDIA_TYPE = "application/vnd.git-lfs+json";
const BATCH_SIZE = 100;

interface Download {
  href: string;
  header?: Record<string, string>;
}

interface Batch {
  objects: { oid: string; actions?: { download?: Download } }[];
}

async function save(response: Response, pointer: Pointer, file: string): Promise<void> {
  if (!response.ok || !response.body) return void (await response.body?.cancel());
  async function* capped(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let left = pointer.size;
    for await (const chunk of chunks) {
      left -= chunk.length;
      if (left < 0) return;
      yield chunk;
    }
  }
  const draft = join(dirname(file), `tmp_${randomUUID()}`);
  await mkdir(dirname(file), { recursive: true });
  try {
    await pipeline(capped(response.body), createWriteStream(draft));
    if (await holdsContent(draft, pointer)) await rename(draft, file);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Content that this commit does not use makes way, oldest first, so that the store stays within `room` bytes. */
async function makeRoom(storage: string, used: Set<string>, room: number): Promise<void> {
  const others = [];
  for (const name of await readdir(storage, { recursive: true }).catch(() => [])) {
    const path = join(storage, name);
    const stats = /\/[\da-f]{64}$/.test(path) && !used.has(path) && (await stat(path).catch(() => undefined));
    if (stats) others.push({ path, stats });
  }
  let left = room;
  for (const { path, stats } of others.sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)) {
    left -= stats.size;
    if (left < 0) await rm(path, { force: true });
  }
}

/**
 * Brings what the mirror lacks of these files from the repository's own Git LFS server, by its batch API. A commit's
 * `.lfsconfig` is not read: it could name any server.
 */
export async function downloadLargeFiles(
  gateway: Gateway,
  { name, location, dir }: { name: string; location: Location; dir: string },
  pointers: Pointer[],
  stop: AbortSignal,
): Promise<void> {
  const { cloneMegabytes, cloneSeconds } = gateway.config.limits;
  const storage = join(dir, "lfs");
  const files = new Map<string, Pointer>();
  let room = cloneMegabytes * 1024 * 1024;
  for (const pointer of pointers.toSorted((a, b) => a.size - b.size)) {
    const file = largeFileIn(storage, pointer);
    if (files.has(file) || pointer.size > room) continue;
    files.set(file, pointer);
    room -= pointer.size;
  }
  const wanted = [...files].flatMap(([file, pointer]) => (existsSync(file) ? [] : pointer));
  if (wanted.length === 0) return;
  await makeRoom(storage, new Set(files.keys()), room);

  const signal = AbortSignal.any([stop, AbortSignal.timeout(cloneSeconds * 1000)]);
  const credential = await authorization(gateway, name, location, "clone");
  const own: Record<string, string> = credential ? { authorization: credential } : {};
  for (let at = 0; at < wanted.length; at += BATCH_SIZE) {
    const batch = wanted.slice(at, at + BATCH_SIZE);
    const objects = batch.map(({ oid, size }) => ({ oid, size }));
    const answer = await fetch(`${withoutGitSuffix(location.url)}.git/info/lfs/objects/batch`, {
      method: "POST",
      headers: { accept: MEDIA_TYPE, "content-type": MEDIA_TYPE, ...own },
      body: JSON.stringify({ operation: "download", transfers: ["basic"], objects }),
      redirect: "error",
      signal,
    });
    if (!answer.ok) throw new Error(`The Git LFS server answered ${answer.status}.`);
    for (const { oid, actions } of ((await answer.json()) as Batch).objects) {
      const pointer = batch.find((each) => each.oid === oid);
      if (!pointer || !actions?.download) continue;
      const { href, header } = actions.download;
      const headers = new Headers(new URL(href).origin === new URL(location.url).origin ? own : {});
      for (const [key, value] of Object.entries(header ?? {})) headers.set(key, value);
      await save(await fetch(href, { headers, signal }), pointer, largeFileIn(storage, pointer));
    }
  }
}
