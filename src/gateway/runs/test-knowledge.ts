import { randomUUID } from "node:crypto";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Environment } from "../../config/environment.ts";
import type { RunDocument } from "../../contracts/decision/run-document.ts";
import type { Tx } from "../../db/connection/transaction.ts";
import {
  addFailures,
  lastFailureId,
  mappedCommits,
  readFailures,
  readTestMap,
  storeTestMap,
} from "../../db/repositories/test-knowledge.ts";
import { oncePer } from "../../git/once-per.ts";
import { failuresOf, writeHistory } from "../../tools/testing/history.ts";
import type { Gateway } from "../gateway.ts";
import { folderNameOf, parseLocation } from "../repositories/location.ts";

// The database holds test maps and past failures for all workers. The tools read each machine's copies.

export const placeOf = (url: string): string => folderNameOf(parseLocation(url));

/** Each repository has its own test maps, or a fork could supply the map of a commit that both hold. */
export function environmentOf({ config: { environment } }: Gateway, url: string): Environment & { testMapDir: string } {
  return { ...environment, testMapDir: join(environment.cacheDir, "test-maps", placeOf(url)) };
}

async function copyMaps(gateway: Gateway, url: string): Promise<void> {
  const [place, folder] = [placeOf(url), environmentOf(gateway, url).testMapDir];
  const commits = await mappedCommits(gateway.db, place);
  if (commits.length === 0) return;
  await mkdir(folder, { recursive: true });
  const present = await readdir(folder);
  for (const commit of commits.filter((each) => !present.includes(`${each}.json`))) {
    const [content, draft] = [await readTestMap(gateway.db, place, commit), join(folder, randomUUID())];
    if (content === undefined) continue;
    await writeFile(draft, content);
    await rename(draft, join(folder, `${commit}.json`));
  }
}

/** By URL, the last failure that this process has copied. */
const copiedFailures = oncePer((_: Gateway) => new Map<string, number>());

async function copyFailures(gateway: Gateway, repoUrl: string): Promise<void> {
  const last = await lastFailureId(gateway.db, placeOf(repoUrl));
  if (last === null || last === copiedFailures(gateway).get(repoUrl)) return;
  const history = await readFailures(gateway.db, placeOf(repoUrl));
  await writeHistory({ environment: gateway.config.environment, repoUrl }, history);
  copiedFailures(gateway).set(repoUrl, last);
}

/** Without them more tests run, so a failure here costs no verdict. */
export async function copyTestKnowledge(gateway: Gateway, url: string): Promise<void> {
  await Promise.all([copyMaps(gateway, url), copyFailures(gateway, url)]).catch((error) =>
    gateway.log.warn({ error }, "Could not copy the test maps and past failures."),
  );
}

export async function shareTestMap(gateway: Gateway, url: string, commit: string): Promise<void> {
  const content = await readFile(join(environmentOf(gateway, url).testMapDir, `${commit}.json`), "utf8");
  await storeTestMap(gateway.db, placeOf(url), commit, content);
}

export function shareFailures(tx: Tx, { run_id, event, test_results }: RunDocument): Promise<void> {
  return addFailures(tx, placeOf(event.repo.url), failuresOf(run_id, test_results?.cases ?? []));
}
