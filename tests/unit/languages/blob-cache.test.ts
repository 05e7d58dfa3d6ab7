import { existsSync, readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { blobCache } from "../../../src/analysis/blob-cache.ts";
import { tempDir } from "../../support/repo.ts";
import { review } from "../../support/review/support.ts";
import { awsKey } from "../../support/secrets.ts";

const filesIn = (dir: string) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

test("nothing that a change holds can be read from the cache, be it a known kind of key or not", async () => {
  const [dir, key] = [tempDir(), awsKey()];
  vi.stubEnv("SENTINEL_CACHE_DIR", dir);
  const report = await review({}, { "a.py": `KEY = "${key}"\nWORDS = "correct horse"\n` });
  expect(report.counts.critical).toBe(1);
  expect(filesIn(dir).length).toBeGreaterThan(1);
  expect(filesIn(dir).filter((file) => [key, "horse"].some((text) => readFileSync(file).includes(text)))).toEqual([]);
});

test("an entry of another shape, cut short, or written for another key is a miss", () => {
  const dir = tempDir();
  const cache = blobCache(dir, "test-1");
  cache.set("a", { body: [] });
  const [file = ""] = filesIn(dir);
  const whole = readFileSync(file);
  expect(cache.get("a")).toEqual({ body: [] });
  cache.set("b", 1);
  const other = readFileSync(filesIn(dir).find((each) => each !== file) ?? "");
  for (const content of ["{}", "null", "[]", "", whole.subarray(0, -1), other]) {
    writeFileSync(file, content);
    expect(cache.get("a")).toBeUndefined();
  }
});

test("a cache's earlier numbers and versions are removed, and other caches are not", () => {
  const names = [
    "program-7-0.1.0",
    "program-8-0.0.9",
    "program-8-10.0.0",
    "program-9-0.2.0",
    "outline-4-0.1.0",
    "history-0.1.0",
  ];
  const dir = tempDir(Object.fromEntries(names.map((name) => [`parse/${name}/ab/cd`, "{}"])));
  blobCache(dir, "program-8").set("a", 1);
  expect(names.filter((name) => existsSync(join(dir, "parse", name)))).toEqual(names.slice(2));
});

test("a full cache gives up the entries that were used longest ago", () => {
  const dir = tempDir();
  const cache = blobCache(dir, "test-1");
  cache.set("a", "small");
  const shard = dirname(filesIn(dir)[0] ?? "");
  const times = { unused: [2000, 2000], read: [4000, 1000], written: [3000, 3000] } as const;
  for (const [name, [read, written]] of Object.entries(times)) {
    writeFileSync(join(shard, name), "");
    truncateSync(join(shard, name), 3 * 2 ** 20);
    utimesSync(join(shard, name), read, written);
  }
  cache.set("a", "x".repeat(2 ** 20));
  expect(Object.keys(times).filter((name) => existsSync(join(shard, name)))).toEqual(["read", "written"]);
  expect(cache.get("a")).toHaveLength(2 ** 20);
});
