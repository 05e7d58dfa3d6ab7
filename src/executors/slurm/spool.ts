import { readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Job, JobOutcome } from "../executor.ts";
import type { Receipt } from "../remote/take-back.ts";

/** The files of one job's folder, through which the worker and the compute node talk. */
export const FILES = {
  order: "order.json",
  input: "input.tar",
  owner: "owner",
  started: "started",
  log: "slurm.log",
  result: "result.json",
  archive: (index: number): string => `output-${index}.tar`,
};

export interface Order {
  /** The job's name in Slurm. It is new for each submission, since Slurm remembers jobs that have ended. */
  name: string;
  job: Omit<Job, "signal" | "onSubmitted">;
}

export type Result = Receipt & Pick<JobOutcome, "exitCode" | "timedOut" | "ranMs">;

/** Longer than any job can wait and run. */
const KEPT_MS = 4 * 24 * 60 * 60 * 1000;

export async function writeWhole(path: string, value: Order | Result): Promise<void> {
  await writeFile(`${path}.part`, JSON.stringify(value));
  await rename(`${path}.part`, path);
}

export function readText(folder: string, name: string): Promise<string> {
  return readFile(join(folder, name), "utf8").catch(() => "");
}

export async function readIfWritten<Value extends Order | Result>(
  folder: string,
  name: string,
): Promise<Value | undefined> {
  const text = await readText(folder, name);
  return text ? JSON.parse(text) : undefined;
}

/** Removes the folders of jobs that no worker came back for. */
export async function sweep(spool: string): Promise<void> {
  for (const name of (await readdir(spool)).filter((entry) => /^sentinel-[\da-f]{32}$/.test(entry))) {
    const stats = await stat(join(spool, name)).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > KEPT_MS) await rm(join(spool, name), { recursive: true, force: true });
  }
}
