import { once } from "node:events";
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { blobCache } from "../../analysis/blob-cache.ts";
import type { Environment } from "../../config/environment.ts";
import { packagePath } from "../../config/package.ts";
import { messageOf } from "../../contracts/common/errors.ts";
import type { Tree, TreeEntry } from "../../git/tree.ts";
import { grammarOf } from "../names.ts";
import { MAX_PARSE_BYTES } from "./parse.ts";

export interface AnalysisContext {
  environment: Environment;
  signal: AbortSignal;
}

/** Work on one source file whose result depends on its text and grammar alone. */
export interface BlobTask<Value> {
  /** Names the cache: raise its number when the result changes. */
  name: string;
  /** The built module that exports this as `task`, for worker threads. */
  module: string;
  run(path: string, text: string): Promise<Value>;
}

export type Analysed<Value> = { value: Value } | { failure: string };

/** A thread costs about as much to start as parsing this much. */
const BYTES_PER_THREAD = 1024 * 1024;
const MAX_THREADS = 8;

export function attempt<Value>(task: BlobTask<Value>, path: string, text: string): Promise<Analysed<Value>> {
  return task.run(path, text).then(
    (value) => ({ value }),
    (error) => ({ failure: messageOf(error) }),
  );
}

/** Runs `task` on each source file among `paths`: from the cache where it can, and on every core for a big job. */
export async function analyseFiles<Value>(
  { environment, signal }: AnalysisContext,
  tree: Tree,
  paths: Iterable<string>,
  task: BlobTask<Value>,
): Promise<Map<string, Analysed<Value>>> {
  const cache = blobCache<Value>(environment.cacheDir, task.name);
  const keyOf = ({ blob, path }: TreeEntry): string => `${blob}.${grammarOf(path)}`;
  const results = new Map<string, Analysed<Value>>();
  const pending: string[] = [];
  let pendingBytes = 0;
  for (const path of paths) {
    const entry = tree.files.get(path);
    if (!entry || !grammarOf(path)) continue;
    const value = cache.get(keyOf(entry));
    if (value !== undefined) results.set(path, { value });
    else if (entry.size > MAX_PARSE_BYTES) results.set(path, { failure: `larger than ${MAX_PARSE_BYTES >> 20} MiB` });
    else {
      pending.push(path);
      pendingBytes += entry.size;
    }
  }

  const queue = tree.texts(pending);
  async function drain(run: (path: string, text: string) => Promise<Analysed<Value>>): Promise<void> {
    for await (const [entry, text] of queue) {
      signal.throwIfAborted();
      const result = await run(entry.path, text);
      if ("value" in result) cache.set(keyOf(entry), result.value);
      results.set(entry.path, result);
    }
  }
  async function drainInThread(): Promise<void> {
    const workerData = pathToFileURL(packagePath(task.module)).href;
    const worker = new Worker(packagePath("dist/languages/syntax/each-file-worker.js"), { workerData });
    await drain(async (path, text) => {
      worker.postMessage({ path, text });
      return (await once(worker, "message", { signal }))[0];
    }).finally(() => worker.terminate());
  }

  const threads = Math.min(availableParallelism(), MAX_THREADS, Math.floor(pendingBytes / BYTES_PER_THREAD));
  if (threads > 1) await Promise.all(Array.from({ length: threads }, drainInThread));
  else await drain((path, text) => attempt(task, path, text));
  return results;
}
