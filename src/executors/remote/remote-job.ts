import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../../contracts/common/digest.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { HandOver, type Job } from "../executor.ts";

type Folders = Pick<Job, "writable" | "readable" | "expendable">;

/** Allowed beyond a job's own time, for its files to travel and for a lost worker to be replaced. */
export const SPARE_SECONDS = 900;
const DEFAULT_QUEUE_SECONDS = 600;
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [200, 5000];

export function foldersOf({ writable = [], readable = [] }: Folders): string[] {
  return [...writable, ...readable];
}

export function returnedFolders({ writable = [], expendable = [] }: Folders): string[] {
  return writable.filter((folder) => !expendable.includes(folder));
}

/** Valid as the name of a Kubernetes object, a Slurm job and a folder. */
export function jobName(job: Job): string {
  const identity = [job.key ?? randomUUID(), foldersOf(job).length, returnedFolders(job).length];
  return `sentinel-${sha256(identity.join(" ")).slice(0, 32)}`;
}

export function isHandedOver({ key, signal }: Job): boolean {
  return key !== undefined && signal.reason instanceof HandOver;
}

/** How long a job may wait for a machine. */
export function readQueueSeconds(env: NodeJS.ProcessEnv): number {
  const value = env.RUNNER_QUEUE_SECONDS?.trim();
  if (!value) return DEFAULT_QUEUE_SECONDS;
  if (/^[1-9]\d{0,4}$/.test(value)) return Number(value);
  throw new InputError(`RUNNER_QUEUE_SECONDS must be a whole number from 1 to 99999, not "${value}".`);
}

/** Asks until there is an answer, ever less often: a wait is at most a tenth longer than it had to be. */
export async function poll<Answer>(
  signal: AbortSignal,
  ask: (waitedSeconds: number) => Promise<Answer | undefined>,
): Promise<Answer> {
  for (const started = performance.now(); ; ) {
    signal.throwIfAborted();
    const waited = performance.now() - started;
    const answer = await ask(waited / 1000);
    if (answer !== undefined) return answer;
    const pause = Math.min(Math.max(FIRST_PAUSE_MS, waited / 10), LONGEST_PAUSE_MS);
    await sleep(pause, undefined, { signal }).catch(() => {});
  }
}

const OUTAGE_SECONDS = 120;

/** Outlasts a restart of the cluster's controller. An error that `isFinal` is thrown at once. */
export async function patiently<Answer>(
  signal: AbortSignal,
  call: () => Promise<Answer>,
  isFinal: (error: unknown) => boolean = () => false,
): Promise<Answer> {
  const { answer } = await poll(signal, async (waited) => {
    try {
      return { answer: await call() };
    } catch (error) {
      if (isFinal(error) || waited > OUTAGE_SECONDS) throw error;
      return undefined;
    }
  });
  return answer;
}
