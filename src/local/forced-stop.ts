import { parentPort, workerData } from "node:worker_threads";

/** Where a thread supervises this one, it removes `folder` if the run has to be stopped by force. */
export function removeIfForced(folder: string): void {
  if (workerData?.terminals) parentPort?.postMessage({ folder });
}
