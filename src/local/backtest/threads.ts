import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { packagePath } from "../../config/package.ts";
import type { ToolContext } from "../../tools/change/workspace.ts";
import { type Gated, gateShare, type Job } from "./share.ts";

/** Each thread holds its own parsers and trees, so memory sets the limit. */
const MAX_THREADS = 2;
/** Fewer commits than this do not pay for a thread's start. */
const COMMITS_PER_THREAD = 15;

async function gateInThread(job: Job, signal: AbortSignal, report: (gated: Gated) => void): Promise<void> {
  const worker = new Worker(packagePath("dist/local/backtest/worker.js"), { workerData: job }).on("message", report);
  // Asked and not terminated, so that it removes its temporary files.
  signal.addEventListener("abort", () => worker.postMessage("stop"));
  await once(worker, "exit");
}

/** The results, oldest commit first. */
export async function gateAll(
  context: ToolContext,
  work: Omit<Job, "taken">,
  advance: (resumed: boolean) => void,
): Promise<Gated[]> {
  const job = { ...work, taken: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) };
  const threads = Math.min(availableParallelism(), job.options.tests ? 1 : MAX_THREADS, job.count / COMMITS_PER_THREAD);
  const results: Gated[] = [];
  const report = (gated: Gated): void => {
    results.push(gated);
    advance(gated.resumed);
  };
  const others = Array.from({ length: threads - 1 }, () => gateInThread(job, context.signal, report));
  const ends = await Promise.allSettled([gateShare(context, job, report), ...others]);
  for (const end of ends) if (end.status === "rejected") throw end.reason;
  return results.sort((a, b) => b.depth - a.depth);
}
