import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../../../config/environment.ts";
import { type EcosystemName, packageKey } from "../../../../languages/packages/ecosystems.ts";
import { type Advisory, type AdvisorySource, affects } from "./advisory.ts";
import { buildPack, openPack, type Pack } from "./pack.ts";
import { recordsInFiles } from "./record-files.ts";

/** Fewer records than this are read afresh each time, so that an edit to one counts at once. */
const INDEX_FROM_RECORDS = 500;
const DUMP = "all.zip";

export function copyFolder({ osvDir, cacheDir }: Environment, ecosystem: EcosystemName): string {
  return join(osvDir ?? join(cacheDir, "osv"), ecosystem);
}

/** What `sentinel osv` writes. */
export function downloadedPack(folder: string): string {
  return join(folder, "advisories.pack");
}

/** Records that were put in the folder by other means. The folder may be read-only, so their pack is in the cache. */
async function packOfFiles(
  folder: string,
  ecosystem: EcosystemName,
  cacheDir: string,
  signal: AbortSignal,
): Promise<Pack> {
  // A folder's time moves when a file is added, removed or renamed into place, and costs one call to read.
  const stamp = [folder, join(folder, DUMP)].map((path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs).join();
  const cached = join(cacheDir, "osv-index", `${createHash("sha256").update(folder).digest("hex")}.pack`);
  const earlier = await openPack(cached).catch(() => undefined);
  if (earlier?.stamp === stamp) return earlier;

  const names = readdirSync(folder).filter((name) => name === DUMP || /^[^.].*\.json$/.test(name));
  const paths = names.map((name) => join(folder, name));
  const pack = await buildPack(recordsInFiles(paths, signal), ecosystem, stamp);
  // A cache that cannot be written costs time, not the result.
  if (pack.records >= INDEX_FROM_RECORDS) await pack.save(cached).catch(() => {});
  return pack;
}

/** The local copy of one ecosystem, if it holds any record. */
export async function openLocalCopy(
  environment: Environment,
  ecosystem: EcosystemName,
  signal: AbortSignal,
): Promise<AdvisorySource | undefined> {
  const folder = copyFolder(environment, ecosystem);
  if (!existsSync(folder)) return undefined;
  const packs = [
    await packOfFiles(folder, ecosystem, environment.cacheDir, signal),
    await openPack(downloadedPack(folder)),
  ].flatMap((pack) => (pack?.records ? pack : []));
  if (packs.length === 0) return undefined;

  const get = async (key: string): Promise<Advisory[]> =>
    (await Promise.all(packs.map((pack) => pack.get(key)))).flat();
  return {
    byId: async (id) => (await get(id))[0],
    async affecting(versions) {
      const lists: Advisory[][] = [];
      for (const pinned of versions) {
        lists.push((await get(packageKey(pinned))).filter((advisory) => affects(advisory, pinned)));
      }
      return lists;
    },
  };
}
