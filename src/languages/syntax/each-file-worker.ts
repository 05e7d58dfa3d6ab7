import { parentPort } from "node:worker_threads";
import { type ParseJob, parseAndKeep } from "./part-cache.ts";

parentPort?.on("message", async (job: ParseJob) => parentPort?.postMessage(await parseAndKeep(job)));
