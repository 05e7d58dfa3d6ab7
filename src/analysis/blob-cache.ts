import { createCipheriv, createDecipheriv, createHash, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { threadId } from "node:worker_threads";
import { VERSION } from "../config/package.ts";

export interface BlobCache<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
}

const CIPHER = "aes-256-gcm";
const [IV_BYTES, TAG_BYTES] = [12, 16];
const NUMBERED = /^([a-z]+)-(\d+)(-|$)/;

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

/** Nothing will read the cache's earlier numbers again, and they may hold source in the clear. */
function removeEarlier(root: string, name: string): void {
  const [, family, number] = NUMBERED.exec(name) ?? [];
  for (const other of readdirSync(root)) {
    const [, otherFamily, otherNumber] = NUMBERED.exec(other) ?? [];
    if (otherFamily === family && Number(otherNumber) < Number(number)) {
      rmSync(join(root, other), { recursive: true, force: true });
    }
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
    return { path: join(folder, file.slice(0, 2), file.slice(2)), secret: digest.subarray(0, 32) };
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
        const draft = `${path}.${process.pid}.${threadId}`;
        writeFileSync(draft, seal(secret, JSON.stringify(value)));
        renameSync(draft, path);
        if (isFirst) removeEarlier(dirname(folder), name);
      } catch {}
    },
  };
}
