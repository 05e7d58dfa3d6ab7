import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Environment } from "../../config/environment.ts";
import { packagePath } from "../../config/package.ts";
import type { Tree, TreeEntry } from "../../git/tree.ts";
import { formatOf } from "../names.ts";
import type { Analysed, FileParts, Part } from "./file-parts.ts";
import { MAX_PARSE_BYTES } from "./parse.ts";
import { type ParseJob, parseAndKeep } from "./part-cache.ts";
import { cacheOf, keyOf } from "./part-keys.ts";

export interface AnalysisContext {
  environment: Environment;
  signal: AbortSignal;
}

/** A thread costs about as much to start as parsing this much. */
const BYTES_PER_THREAD = 1024 * 1024;
const MAX_THREADS = 8;

/** The files that are being parsed, by their keys. Stages run side by side, and ask for the same files. */
const underway = new Map<string, Promise<unknown>>();

async function parseFiles(
  { environment: { cacheDir }, signal }: AnalysisContext,
  tree: Tree,
  entries: TreeEntry[],
  wanted: Part,
  keep: (path: string, json: string) => void,
): Promise<void> {
  const queue = tree.texts(entries.map(({ path }) => path));
  async function drain(run: (job: ParseJob) => Promise<string>): Promise<void> {
    for await (const [entry, text] of queue) {
      signal.throwIfAborted();
      keep(entry.path, await run({ cacheDir, entry, text, wanted }));
    }
  }
  async function drainInThread(): Promise<void> {
    const worker = new Worker(packagePath("dist/languages/syntax/each-file-worker.js"));
    await drain(async (job) => {
      worker.postMessage(job);
      return (await once(worker, "message", { signal }))[0];
    }).finally(() => worker.terminate());
  }

  const bytes = entries.reduce((sum, { size }) => sum + size, 0);
  const threads = Math.min(availableParallelism(), MAX_THREADS, Math.floor(bytes / BYTES_PER_THREAD));
  if (threads > 1) await Promise.all(Array.from({ length: threads }, drainInThread));
  else await drain(parseAndKeep);
}

/** Waits for other callers' work, whose failure is theirs alone. */
function settled(works: Set<Promise<unknown>>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const stop = (): void => reject(signal.reason);
    signal.addEventListener("abort", stop);
    Promise.allSettled(works).then(() => resolve(signal.removeEventListener("abort", stop)));
  });
}

/**
 * One part of each source file among `paths`, in their order: from the cache where it can, and on every core for a big
 * job.
 */
export async function analyseFiles<Name extends Part>(
  context: AnalysisContext,
  tree: Tree,
  paths: Iterable<string>,
  part: Name,
): Promise<Map<string, Analysed<FileParts[Name]>>> {
  const cache = cacheOf<FileParts[Name]>(context.environment.cacheDir, part);
  const entries = [...new Set(paths)].flatMap((path) => (formatOf(path) && tree.files.get(path)) || []);
  const results = new Map<string, Analysed<FileParts[Name]>>();
  const isMissing = (entry: TreeEntry): boolean => {
    const value = cache.get(keyOf(entry));
    if (value !== undefined) results.set(entry.path, { value });
    else if (entry.size > MAX_PARSE_BYTES) {
      results.set(entry.path, { failure: `larger than ${MAX_PARSE_BYTES >> 20} MiB` });
    }
    return !results.has(entry.path);
  };

  let missing = entries.filter(isMissing);
  while (missing.length > 0) {
    const others = new Set(missing.flatMap((entry) => underway.get(keyOf(entry)) ?? []));
    if (others.size === 0) break;
    await settled(others, context.signal);
    missing = missing.filter(isMissing);
  }
  if (missing.length > 0) {
    const keys = missing.map(keyOf);
    const work = parseFiles(context, tree, missing, part, (path, json) => results.set(path, JSON.parse(json))).finally(
      () => {
        for (const key of keys) underway.delete(key);
      },
    );
    for (const key of keys) underway.set(key, work);
    await work;
  }
  return new Map(entries.map(({ path }) => [path, results.get(path) as Analysed<FileParts[Name]>]));
}
