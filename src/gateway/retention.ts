import { lstat, readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { finishedThreads } from "../db/runs/checkpoints.ts";
import { removeAgedRows, removeOldRuns } from "../db/runs/retention.ts";
import type { Gateway } from "./gateway.ts";
import { type Loop, startLoop } from "./loop.ts";
import { inTurn } from "./repositories/mirror.ts";

const HOUR_MS = 3_600_000;

/** Folders of the cache, each with how deep its entries lie. All can be made again, unlike the copy of OSV. */
const CACHES = { parse: 3, "setup-v1": 2, "test-maps": 2 };

async function* entriesAt(folder: string, depth: number): AsyncGenerator<string> {
  if (depth === 0) return yield folder;
  for (const name of await readdir(folder).catch(() => [])) yield* entriesAt(join(folder, name), depth - 1);
}

async function removeIfUnused(path: string, days: number): Promise<void> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats) return;
  // A folder is touched when it is used. Its access time says only that something listed it.
  const used = Math.max(stats.mtimeMs, stats.isFile() ? stats.atimeMs : 0);
  if (Date.now() - used < days * 24 * HOUR_MS) return;
  // An install that is half removed must not look ready.
  if (stats.isDirectory()) await rm(join(path, "ready"), { force: true });
  await rm(path, { recursive: true, force: true, maxRetries: 3 });
}

async function tidyDisk({ config, ownDir }: Gateway, wanted: () => boolean): Promise<void> {
  const { cacheDays } = config.limits;
  for await (const mirror of entriesAt(join(ownDir, "mirrors"), 1)) {
    await inTurn(mirror, () => removeIfUnused(mirror, cacheDays));
  }
  for (const [name, depth] of Object.entries(CACHES)) {
    for await (const entry of entriesAt(join(config.environment.cacheDir, name), depth)) {
      if (!wanted()) return;
      await removeIfUnused(entry, cacheDays);
    }
  }
}

async function tidyDatabase({ db, checkpointer, config, log }: Gateway, wanted: () => boolean): Promise<void> {
  for (const thread of await finishedThreads(db)) await checkpointer.deleteThread(thread);
  const { runDays } = config.limits;
  if (runDays === Number.POSITIVE_INFINITY) return;
  let removed = 0;
  for (let count = 1; count > 0 && wanted(); removed += count) count = await removeOldRuns(db, runDays);
  await removeAgedRows(db, runDays);
  if (removed > 0) log.info({ component: "retention", runs: removed }, "Removed old runs.");
}

/** Removes what is past its time. The audit log, attestations, deployments and incidents have none. */
export async function tidy(gateway: Gateway): Promise<void> {
  const wanted = (): boolean => !gateway.draining;
  await tidyDatabase(gateway, wanted);
  await tidyDisk(gateway, wanted);
}

/** At the start, and then each hour. Processes that tidy at once only share the work. */
export function startRetention(gateway: Gateway): Loop {
  let due = 0;
  return startLoop(gateway, {
    component: "retention",
    slots: 1,
    intervalMs: HOUR_MS / 60,
    claim: async () => (Date.now() >= due ? due : undefined),
    work() {
      due = Date.now() + HOUR_MS;
      return tidy(gateway);
    },
  });
}
