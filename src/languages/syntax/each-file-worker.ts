import { parentPort, workerData } from "node:worker_threads";
import { attempt, type BlobTask } from "./each-file.ts";

const task: Promise<BlobTask<unknown>> = import(workerData).then((module) => module.task);

parentPort?.on("message", async ({ path, text }: { path: string; text: string }) => {
  parentPort?.postMessage(await attempt(await task, path, text));
});
