import { type BlobCache, blobCache } from "../../analysis/blob-cache.ts";
import type { TreeEntry } from "../../git/tree.ts";
import { grammarOf } from "../names.ts";
import { isTestPath } from "../roles.ts";
import type { Part } from "./file-parts.ts";

/** Each part is kept apart, so that reading outlines stays cheap. Raise a number when its part changes. */
const CACHE_NAMES: Record<Part, string> = { outline: "outline-7", program: "program-9" };

export const cacheOf = <Value>(cacheDir: string, part: Part): BlobCache<Value> =>
  blobCache(cacheDir, CACHE_NAMES[part]);

/** All that a file's parts depend on. */
export const keyOf = ({ blob, path }: TreeEntry): string =>
  `${blob}.${grammarOf(path)}${isTestPath(path) ? ".test" : ""}`;
