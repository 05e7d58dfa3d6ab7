import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { VERSION } from "../../config/package.ts";

export interface BlobCache<Value> {
  get(key: string): Value | undefined;
  set(key: string, value: Value): void;
}

/** JSON files under `cacheDir`. A cache that is damaged or cannot be written costs time, never the run. */
export function blobCache<Value>(cacheDir: string, name: string): BlobCache<Value> {
  const pathOf = (key: string): string => join(cacheDir, "parse", `${name}-${VERSION}`, key.slice(0, 2), key.slice(2));
  return {
    get(key) {
      try {
        return JSON.parse(readFileSync(pathOf(key), "utf8"));
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      const path = pathOf(key);
      try {
        mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
        writeFileSync(`${path}.${process.pid}`, JSON.stringify(value));
        renameSync(`${path}.${process.pid}`, path);
      } catch {}
    },
  };
}
