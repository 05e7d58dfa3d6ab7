import type { TreeEntry } from "../../git/tree.ts";
import { type Part, readParts } from "./file-parts.ts";
import { cacheOf, keyOf } from "./part-keys.ts";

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
