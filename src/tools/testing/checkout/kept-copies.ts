import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import {
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  readlink,
  realpath,
  rename,
  rm,
  stat,
  symlink,
  writeFile,
} from "node:fs/promises";
import { basename, join } from "node:path";
import { setImmediate as pause } from "node:timers/promises";
import { oncePer } from "../../../git/once-per.ts";
import { machineMark } from "../../../git/temporary/leftovers.ts";
import { removeFolder } from "../../../git/temporary/removal.ts";
import { digest } from "../cache-folder.ts";
import type { Harness } from "../harness.ts";
import { type Contents, contentsOf, copyContents } from "./copies.ts";

// To copy a project's packages takes longer than most checks, so copies are kept in the cache. One checkout at a time
// holds a copy, and gets it with every package replaced that differs from the original or that a test wrote to.

const FORMAT = "copies-v1";
const LEASE = "lease-";
const HOUR_MS = 60 * 60 * 1000;
const KEPT_HOURS = 7 * 24;
/** Another machine's folders cannot be seen from here, so its lease lasts for a time. */
const FOREIGN_LEASE_HOURS = 6;
/** Folders whose entries are packages, or lead to them. */
const HOLDS_PACKAGES = /^(|\/@[^/]+|\/\.(pnpm|bun|store)|\/lib(64)?(\/(python|pypy)[^/]*(\/site-packages)?)?)$/;
/** What tools keep beside the packages. */
export const TOOLS_CACHE = /^\/?\.(cache|tmp|vite|vite-temp|vitest|turbo)$/;

export interface KeptCopy {
  folder: string;
  /** The links in it, which the caller must make, by paths that start with a slash. */
  links: string[];
}

/** For each package, the stamps of the original and of the copy when it was made. */
type Stamps = Record<string, [string, string]>;

/** The parts of `top` that are compared and copied each as one. */
function packagesIn(top: string, path = ""): string[] {
  return readdirSync(top + path, { withFileTypes: true }).flatMap((entry) => {
    const inner = `${path}/${entry.name}`;
    return entry.isDirectory() && HOLDS_PACKAGES.test(inner) ? packagesIn(top, inner) : [inner];
  });
}

const surveysOf = oncePer((_: Harness) => new Map<string, Promise<Map<string, Contents>>>());

async function survey(source: string): Promise<Map<string, Contents>> {
  const packages = new Map<string, Contents>();
  for (const path of packagesIn(source).filter((each) => !TOOLS_CACHE.test(each))) {
    packages.set(path, contentsOf(source + path));
    await pause();
  }
  return packages;
}

/** A lease is a file, which only one of those who try can rename. It ends when its holder's folder is removed. */
async function take(slot: string, holder: string, idleHours = 0): Promise<boolean> {
  const lease = (await readdir(slot).catch(() => [])).find((name) => name.startsWith(LEASE));
  const since = lease && (await stat(join(slot, lease)).catch(() => undefined));
  if (!lease || !since) return false;
  const [hours, old] = [(Date.now() - since.mtimeMs) / HOUR_MS, lease.slice(LEASE.length)];
  const isHeld = old.startsWith(machineMark()) ? existsSync(join(slot, old)) : hours < FOREIGN_LEASE_HOURS;
  if (isHeld || (idleHours > 0 && hours < idleHours)) return false;
  const own = `${machineMark()}-${randomUUID()}`;
  try {
    await symlink(holder, join(slot, own));
    await rename(join(slot, lease), join(slot, LEASE + own));
  } catch {
    await rm(join(slot, own), { force: true });
    return false;
  }
  await Promise.all([writeFile(join(slot, LEASE + own), holder), rm(join(slot, old), { force: true })]);
  return true;
}

async function lease(home: string, source: string, holder: string): Promise<string> {
  const prefix = `${digest(source)}-`;
  let found: string | undefined;
  for (const name of (await readdir(home)).sort()) {
    const slot = join(home, name);
    if (!found && name.startsWith(prefix) && (await take(slot, holder))) found = slot;
    else {
      const isOrphan = !existsSync(await readlink(join(slot, "source")).catch(() => home));
      if (await take(slot, holder, isOrphan ? 0 : KEPT_HOURS)) await removeFolder(slot);
    }
  }
  if (found) return found;
  const [slot, own] = [await mkdtemp(join(home, prefix)), `${machineMark()}-${randomUUID()}`];
  await Promise.all([symlink(source, join(slot, "source")), symlink(holder, join(slot, own))]);
  await writeFile(join(slot, LEASE + own), holder);
  return slot;
}

/** A copy of a `node_modules` or a virtual environment, which is `holder`'s alone for as long as that folder exists. */
export async function keptCopy(harness: Harness, source: string, holder: string): Promise<KeptCopy> {
  const home = join(harness.environment.cacheDir, FORMAT);
  await mkdir(home, { recursive: true, mode: 0o700 });
  const surveys = surveysOf(harness);
  if (!surveys.has(source)) surveys.set(source, survey(source));
  const originals = await (surveys.get(source) as Promise<Map<string, Contents>>);
  const slot = await lease(await realpath(home), source, holder);
  const [folder, record] = [join(slot, "copy", basename(source)), join(slot, "stamps.json")];
  const before: Stamps = await readFile(record, "utf8")
    .then(JSON.parse)
    .catch(() => ({}));

  await mkdir(folder, { recursive: true });
  for (const path of packagesIn(folder)) if (!originals.has(path)) await removeFolder(folder + path);
  const stamps: Stamps = {};
  for (const [path, contents] of originals) {
    const [original, copy] = before?.[path] ?? [];
    const now = original === contents.stamp ? contentsOf(folder + path) : undefined;
    if (now && now.stamp === copy && now.links.every((link) => contents.links.includes(link))) {
      stamps[path] = [contents.stamp, copy];
      await pause();
    } else {
      await removeFolder(folder + path);
      await copyContents(source + path, folder + path, contents, harness.signal);
      stamps[path] = [contents.stamp, contentsOf(folder + path).stamp];
    }
  }
  await writeFile(record, JSON.stringify(stamps));
  return { folder, links: [...originals].flatMap(([path, { links }]) => links.map((link) => path + link)) };
}
