import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { setImmediate as breathe } from "node:timers/promises";
import { inflateRawSync } from "node:zlib";
import { messageOf } from "../../../../contracts/common/errors.ts";
import { decodeText } from "../../../../git/blobs.ts";
import { type Advisory, toAdvisory } from "./advisory.ts";

const MAX_RECORD_BYTES = 64 * 2 ** 20;
const FILES_BETWEEN_PAUSES = 200;

function parseRecord(bytes: Uint8Array, name: string): Advisory {
  try {
    return toAdvisory(JSON.parse(decodeText(bytes)));
  } catch (error) {
    throw new Error(`${name} cannot be read: ${messageOf(error)}`);
  }
}

/** The records of one of OSV's dumps. */
export async function* recordsInZip(archive: Buffer, name: string): AsyncGenerator<Advisory> {
  const { default: yauzl } = await import("yauzl");
  const zip = await yauzl.fromBufferPromise(archive);
  for await (const entry of zip.eachEntry()) {
    if (!entry.fileName.endsWith(".json")) continue;
    // A stream for each of some hundred thousand small files takes several times as long.
    const { fileDataStart: start } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const stored = archive.subarray(start, start + entry.compressedSize);
    const bytes =
      entry.compressionMethod === 0 ? stored : inflateRawSync(stored, { maxOutputLength: MAX_RECORD_BYTES });
    yield parseRecord(bytes, `${entry.fileName} in ${name}`);
  }
}

/** The records in `.json` and `.zip` files. */
export async function* recordsInFiles(paths: string[], signal: AbortSignal): AsyncGenerator<Advisory> {
  for (const [index, path] of paths.entries()) {
    if (index % FILES_BETWEEN_PAUSES === 0) await breathe(undefined, { signal });
    if (path.endsWith(".zip")) yield* recordsInZip(await readFile(path), path);
    else yield parseRecord(readFileSync(path), path);
  }
}
