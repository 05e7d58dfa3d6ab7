import { parentPort, workerData } from "node:worker_threads";
import { withLocalChange } from "../change.ts";
import { gateShare, type Job } from "./share.ts";

const job: Job = workerData;
const stop = new AbortController();
parentPort?.once("message", () => stop.abort());

// A rejection ends the thread, and reaches the main one as its error.
void withLocalChange({ ...job.options, signal: stop.signal }, (context) =>
  gateShare(context, job, (gated) => parentPort?.postMessage(gated)),
).finally(() => parentPort?.close());
