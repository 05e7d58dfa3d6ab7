import { randomUUID } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { packagePath } from "../../config/package.ts";
import { InputError, messageOf } from "../../contracts/common/errors.ts";
import { quote } from "../../contracts/common/shell-quote.ts";
import { type Executor, type Job, type JobOutcome, type Loss, lostJob } from "../executor.ts";
import { packFolders } from "../remote/archive.ts";
import {
  foldersOf,
  isHandedOver,
  jobName,
  patiently,
  poll,
  readQueueSeconds,
  SPARE_SECONDS,
} from "../remote/remote-job.ts";
import { takeBack } from "../remote/take-back.ts";
import { type QueueEntry, type Slurm, slurmCommands } from "./commands.ts";
import { FILES, type Order, type Result, readIfWritten, readText, sweep, writeWhole } from "./spool.ts";

interface Cluster {
  slurm: Slurm;
  spool: string;
  queueSeconds: number;
}

/** For the program that unpacks the job and holds its sandbox. */
const OWN_MEGABYTES = 256;
/** Slurm's final states, but for COMPLETED. FAILED is of Sentinel's own program: a command's failure is in its result. */
const LOSSES: Record<string, Loss["reason"]> = {
  OUT_OF_MEMORY: "out_of_memory",
  CANCELLED: "evicted",
  PREEMPTED: "evicted",
  NODE_FAIL: "evicted",
  TIMEOUT: "evicted",
  BOOT_FAIL: "unschedulable",
  DEADLINE: "unschedulable",
  FAILED: "refused",
};
const NO_SUCH_NODE = /node configuration is not available|can ?not be satisfied|More processors requested/i;
/** Where Slurm watches memory without cgroups, only the log says why it ended a job. */
const OVER_MEMORY = /exceeded (job )?memory limit|oom[-_]kill/i;

function batchScript(folder: string): string {
  const program = [process.execPath, packagePath("dist/executors/slurm/on-node.js"), folder];
  return [
    "#!/bin/sh",
    'own=$(mktemp -d) && mkdir "$own/copies" || exit',
    `trap 'chmod -R u+rwX "$own"; rm -rf "$own"' EXIT`,
    "trap 'exit 143' TERM",
    `TMPDIR=$own ${program.map(quote).join(" ")} "$own/copies"`,
    "",
  ].join("\n");
}

async function submit(
  { slurm, spool, queueSeconds }: Cluster,
  folder: string,
  name: string,
  job: Job,
): Promise<string> {
  await sweep(spool);
  await packFolders(foldersOf(job), createWriteStream(join(folder, FILES.input)));
  const { signal, onSubmitted: _, ...sent } = job;
  await writeWhole(join(folder, FILES.order), { name, job: sent });
  signal.throwIfAborted();
  const minutes = Math.ceil((job.timeoutMs / 1000 + SPARE_SECONDS) / 60);
  const options = [
    ...[`--job-name=${name}`, `--chdir=${folder}`, `--output=${FILES.log}`, "--export=ALL", "--no-requeue"],
    ...["--nodes=1", "--ntasks=1", `--cpus-per-task=${Math.ceil(job.cpus ?? 1)}`],
    // The deadline takes a job out of the queue if no worker is left to cancel it.
    ...[`--time=${minutes}`, `--deadline=now+${minutes + Math.ceil((queueSeconds + SPARE_SECONDS) / 60)}minutes`],
    ...(job.memoryBytes ? [`--mem=${Math.ceil(job.memoryBytes / 1024 ** 2) + OWN_MEGABYTES}M`] : []),
  ];
  return slurm.submit(options, batchScript(folder));
}

async function lossOf(folder: string, { id, state }: QueueEntry, reason: Loss["reason"]): Promise<JobOutcome> {
  const log = (await readText(folder, FILES.log)).trim().slice(-1000);
  const detail = `Slurm job ${id} ended as ${state}.${log && `\n${log}`}`;
  return lostJob(OVER_MEMORY.test(log) ? "out_of_memory" : reason, detail);
}

function awaitOutcome({ slurm, queueSeconds }: Cluster, folder: string, name: string, job: Job): Promise<JobOutcome> {
  let endedAt: number | undefined;
  return poll(job.signal, async (waited) => {
    const entry = await patiently(job.signal, () => slurm.find(name));
    const reason = LOSSES[entry?.state ?? ""];
    if (entry && reason) return lossOf(folder, entry, reason);
    if (entry?.state === "PENDING" && waited > queueSeconds) {
      return lostJob("unschedulable", `Slurm job ${entry.id} did not start in ${queueSeconds} s: ${entry.reason}.`);
    }
    if (entry && entry.state !== "COMPLETED") {
      const isOverdue = waited > queueSeconds + job.timeoutMs / 1000 + SPARE_SECONDS;
      return isOverdue ? lostJob("vanished", `Slurm job ${entry.id} is stuck as ${entry.state}.`) : undefined;
    }
    const result = await readIfWritten<Result>(folder, FILES.result);
    if (result) {
      const output = await takeBack(job, result, (index) => createReadStream(join(folder, FILES.archive(index))));
      return { exitCode: result.exitCode, timedOut: result.timedOut, ranMs: result.ranMs, output };
    }
    // NFS may take a minute to show a file that another machine has made.
    endedAt ??= waited;
    if (entry && waited - endedAt < 70) return undefined;
    return lostJob("vanished", `Slurm no longer has the job ${name}, and it left no result.`);
  });
}

/** The job of an earlier worker, if Slurm still has it or it left a result. */
async function findEarlier({ slurm }: Cluster, folder: string, job: Job): Promise<[string, string] | undefined> {
  const order = await readIfWritten<Order>(folder, FILES.order);
  if (!order) return undefined;
  const entry = await patiently(job.signal, () => slurm.find(order.name)).catch(() => null);
  job.signal.throwIfAborted();
  // While the controller is down, the job may well be there.
  return entry !== undefined || (await readText(folder, FILES.result))
    ? [order.name, entry?.id ?? order.name]
    : undefined;
}

async function runOnSlurm(cluster: Cluster, job: Job): Promise<JobOutcome> {
  job.signal.throwIfAborted();
  const [folder, owner] = [join(cluster.spool, jobName(job)), randomUUID()];
  let [name, id] = (await findEarlier(cluster, folder, job)) ?? [`${basename(folder)}-${owner.slice(0, 8)}`];
  if (!id) await rm(folder, { recursive: true, force: true });
  if (!id && job.resume) return lostJob("vanished", "Slurm no longer has the job, and it left no result.");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(join(folder, FILES.owner), owner);
  try {
    try {
      id ??= await submit(cluster, folder, name, job);
    } catch (error) {
      job.signal.throwIfAborted();
      return lostJob(NO_SUCH_NODE.test(messageOf(error)) ? "unschedulable" : "refused", messageOf(error));
    }
    await job.onSubmitted?.(id);
    return await awaitOutcome(cluster, folder, name, job).catch((error) => {
      job.signal.throwIfAborted();
      return lostJob("vanished", `Slurm job ${id} could not be followed: ${messageOf(error)}`);
    });
  } finally {
    // A worker that has lost its run must not cancel a job which the next one has taken over.
    if (!isHandedOver(job) && (await readText(folder, FILES.owner)) === owner) {
      await rm(join(folder, FILES.order), { force: true });
      await cluster.slurm.cancel(name).catch(() => {});
      await rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
    }
  }
}

/** Runs each job in a sandbox on a Slurm node. Rejects, with the reason, where Slurm does not answer. */
export async function slurmExecutor(env: NodeJS.ProcessEnv): Promise<Executor> {
  if (!env.RUNNER_SLURM_DIR?.trim()) {
    throw new InputError("RUNNER_MODE=slurm needs RUNNER_SLURM_DIR, a folder that the compute nodes see too.");
  }
  const spool = resolve(env.RUNNER_SLURM_DIR.trim());
  const cluster = { slurm: slurmCommands(env), spool, queueSeconds: readQueueSeconds(env) };
  await Promise.all([mkdir(spool, { recursive: true }), cluster.slurm.find("sentinel")]).catch((error) => {
    throw new InputError(`Slurm cannot be used: ${messageOf(error)}`);
  });
  return { name: "slurm", remote: { queueSeconds: cluster.queueSeconds }, run: (job) => runOnSlurm(cluster, job) };
}
