import { createCipheriv, createDecipheriv, createHash, randomBytes, randomInt } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { VERSION } from "../config/package.ts";

export interface BlobCache<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
}

const CIPHER = "aes-256-gcm";
const [IV_BYTES, TAG_BYTES] = [12, 16];
/** A folder's name: the cache's family, its number if it has one, and Sentinel's version. */
const FOLDER = /^([a-z]+)(?:-(\d+))?-(\d+\..*)$/;
/** A cache has 256 shards, which its entries fill evenly: 2 GiB in all. */
const MAX_SHARD_BYTES = 8 * 1024 * 1024;
const BLOCK_BYTES = 4096;
/** A shard is measured at one write in so many, and at every large one. */
const MEASURED_EVERY = 32;

function seal(secret: Buffer, text: string): Buffer {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, secret, iv);
  return Buffer.concat([iv, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
}

function unseal(secret: Buffer, bytes: Buffer): string {
  const decipher = createDecipheriv(CIPHER, secret, bytes.subarray(0, IV_BYTES), { authTagLength: TAG_BYTES });
  decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString();
}

/** Nothing will read the cache's earlier numbers and versions again, and they may hold source in the clear. */
function removeEarlier(folder: string): void {
  const [, family, number = 0, version = ""] = FOLDER.exec(basename(folder)) ?? [];
  for (const other of readdirSync(dirname(folder))) {
    const [, otherFamily, otherNumber = 0, otherVersion = ""] = FOLDER.exec(other) ?? [];
    const order = Number(otherNumber) - Number(number) || otherVersion.localeCompare(version, "en", { numeric: true });
    if (family && otherFamily === family && order < 0)
      rmSync(join(dirname(folder), other), { recursive: true, force: true });
  }
}

/** Removes the entries that were used longest ago, until the shard fits. The newest stays, however large it is. */
function trim(shard: string): void {
  const entries = readdirSync(shard).flatMap((name) => {
    const stats = statSync(join(shard, name), { throwIfNoEntry: false });
    return stats ? { name, size: stats.size, used: Math.max(stats.atimeMs, stats.mtimeMs) } : [];
  });
  let bytes = 0;
  for (const [at, { name, size }] of entries.sort((a, b) => b.used - a.used).entries()) {
    bytes += Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
    if (at > 0 && bytes > MAX_SHARD_BYTES) rmSync(join(shard, name), { force: true });
  }
}

/**
 * Files under `cacheDir`. An entry may quote source, and so a secret that no rule knows. Each is therefore encrypted
 * under its key, a digest of what it was made from, which is stored nowhere; and one that `set` did not write for that
 * key is a miss. A cache that is damaged or cannot be written costs time, never the run.
 */
export function blobCache<Value>(cacheDir: string, name: string): BlobCache<Value> {
  const folder = join(cacheDir, "parse", `${name}-${VERSION}`);
  const entryOf = (key: string): { path: string; secret: Buffer } => {
    const digest = createHash("sha512").update(`${name}\0${key}`).digest();
    const file = digest.toString("hex", 32, 52);
    return { path: `${folder}/${file.slice(0, 2)}/${file.slice(2)}`, secret: digest.subarray(0, 32) };
  };
  return {
    get(key) {
      const { path, secret } = entryOf(key);
      try {
        return JSON.parse(unseal(secret, readFileSync(path)));
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      const { path, secret } = entryOf(key);
      try {
        const isFirst = !existsSync(folder);
        mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        const sealed = seal(secret, JSON.stringify(value));
        // A half-written entry is a miss, so no rename is needed, which would make ext4 wait for the disk.
        rmSync(path, { force: true });
        writeFileSync(path, sealed, { flag: "wx" });
        if (isFirst) removeEarlier(folder);
        if (sealed.length > MAX_SHARD_BYTES / MEASURED_EVERY || randomInt(MEASURED_EVERY) === 0) trim(dirname(path));
      } catch {}
    },
  };
}
