import { type BlobCache, blobCache } from "../../analysis/blob-cache.ts";
import type { TreeEntry } from "../../git/tree.ts";
import { grammarOf } from "../names.ts";
import { isTestPath } from "../roles.ts";
import { type Part, readParts } from "./file-parts.ts";

/** Each part is kept apart, so that reading outlines stays cheap. Raise a number when its part changes. */
const CACHE_NAMES: Record<Part, string> = { outline: "outline-7", program: "program-9" };

export const cacheOf = <Value>(cacheDir: string, part: Part): BlobCache<Value> =>
  blobCache(cacheDir, CACHE_NAMES[part]);

/** All that a file's parts depend on. */
export const keyOf = ({ blob, path }: TreeEntry): string =>
  `${blob}.${grammarOf(path)}${isTestPath(path) ? ".test" : ""}`;

export interface ParseJob {
  cacheDir: string;
  entry: TreeEntry;
  text: string;
  wanted: Part;
}

/** Caches every part of a file, and returns the wanted one as JSON: it then reads the same as it will from the cache. */
export async function parseAndKeep({ cacheDir, entry, text, wanted }: ParseJob): Promise<string> {
  const parts = await readParts(entry.path, text, wanted);
  for (const part of ["program", "outline"] as const) {
    const result = parts[part];
    if ("value" in result) cacheOf(cacheDir, part).set(keyOf(entry), result.value);
  }
  const result = parts[wanted];
  try {
    return JSON.stringify(result);
  } catch {
    return JSON.stringify({ failure: "it nests too deeply" });
  }
}
