import { randomUUID } from "node:crypto";
import { createReadStream, existsSync, statSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { text as readText } from "node:stream/consumers";
import type { EcosystemName } from "../../../../languages/packages/ecosystems.ts";
import { type Advisory, entriesFor } from "./advisory.ts";

/**
 * A pack holds one ecosystem's advisories in one file, so that a lookup reads a few kilobytes of it. After a header
 * of fixed size come the buckets; each line of a bucket is a key, a tab and an advisory as JSON.
 */
const FORMAT = 1;
const BUCKETS = 4096;
const HEADER_BYTES = 64 * 1024;

interface Header {
  format: number;
  records: number;
  /** Tells whether what it was made from has changed since. */
  stamp: string;
  /** Where each bucket starts, and the last one ends. */
  offsets: number[];
}

export interface Pack extends Pick<Header, "records" | "stamp"> {
  /** The key is a `packageKey`, or an advisory's id. */
  get(key: string): Promise<Advisory[]>;
}

export interface MemoryPack extends Pack {
  save(path: string): Promise<void>;
}

/** FNV-1a. */
function bucketOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return (hash >>> 0) % BUCKETS;
}

function select(lines: string[], key: string): Advisory[] {
  return lines.filter((line) => line.startsWith(`${key}\t`)).map((line) => JSON.parse(line.slice(key.length + 1)));
}

function* keyed(advisory: Advisory, ecosystem: EcosystemName): Generator<[string, Advisory]> {
  const entries = entriesFor(advisory, ecosystem);
  for (const key of new Set(entries.map(([each]) => each))) {
    yield [key, { ...advisory, affected: entries.flatMap(([each, entry]) => (each === key ? [entry] : [])) }];
  }
  // By its id a record is only ever asked for its severity.
  if (advisory.severity?.length || advisory.database_specific?.severity) {
    yield [advisory.id, { ...advisory, affected: undefined }];
  }
}

export async function buildPack(
  advisories: AsyncIterable<Advisory>,
  ecosystem: EcosystemName,
  stamp: string,
): Promise<MemoryPack> {
  const buckets = Array.from({ length: BUCKETS }, (): string[] => []);
  let records = 0;
  for await (const advisory of advisories) {
    records++;
    if (advisory.withdrawn) continue;
    for (const [key, value] of keyed(advisory, ecosystem)) {
      buckets[bucketOf(key)]?.push(`${key}\t${JSON.stringify(value)}\n`);
    }
  }

  function* contents(): Generator<string> {
    let end = HEADER_BYTES;
    const ends = buckets.map((lines) => (end += lines.reduce((sum, line) => sum + Buffer.byteLength(line), 0)));
    const header: Header = { format: FORMAT, records, stamp, offsets: [HEADER_BYTES, ...ends] };
    yield `${JSON.stringify(header).padEnd(HEADER_BYTES - 1)}\n`;
    for (const lines of buckets) yield lines.join("");
  }
  return {
    records,
    stamp,
    get: async (key) => select(buckets[bucketOf(key)] ?? [], key),
    async save(path) {
      const draft = `${path}.${randomUUID()}.tmp`;
      await mkdir(dirname(path), { recursive: true });
      await writeFile(draft, contents());
      await rename(draft, path);
    },
  };
}

export async function openPack(path: string): Promise<Pack | undefined> {
  if (!existsSync(path)) return undefined;
  const damaged = new Error(`${path} is damaged, or from a later version of Sentinel`);
  const slice = async (start = 0, end = 0): Promise<string> => {
    if (start === end) return "";
    const text = await readText(createReadStream(path, { start, end: end - 1 }));
    if (Buffer.byteLength(text) !== end - start || !text.endsWith("\n")) throw damaged;
    return text;
  };
  const { format, records, stamp, offsets }: Header = JSON.parse(await slice(0, HEADER_BYTES));
  const isWhole =
    Number.isInteger(records) && offsets?.length === BUCKETS + 1 && offsets.at(-1) === statSync(path).size;
  if (format !== FORMAT || !isWhole) throw damaged;
  return {
    records,
    stamp,
    async get(key) {
      const bucket = bucketOf(key);
      return select((await slice(offsets[bucket], offsets[bucket + 1])).split("\n"), key);
    },
  };
}
