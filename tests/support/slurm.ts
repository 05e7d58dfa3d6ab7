import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { daemons } from "./daemons.ts";
import { eventually } from "./gateway-client.ts";
import { freePort } from "./postgres.ts";
import { available } from "./requires.ts";

export const hasSlurm = () =>
  ["/usr/sbin/slurmctld", "/usr/sbin/slurmd", "/usr/sbin/munged"].every((program) => available(program, "-V")) &&
  available("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true");

async function configuration(dir: string) {
  const user = userInfo().username;
  return `ClusterName=test
SlurmctldHost=${hostname().split(".")[0]}(127.0.0.1)
SlurmctldPort=${await freePort()}
SlurmdPort=${await freePort()}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=${user}
SlurmdUser=${user}
AuthInfo=socket=${dir}/munge.socket
StateSaveLocation=${dir}/state
SlurmdSpoolDir=${dir}/node
SlurmctldPidFile=${dir}/slurmctld.pid
SlurmdPidFile=${dir}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=1024
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=task=1
JobAcctGatherParams=OverMemoryKill
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
MessageTimeout=60
ReturnToService=2
NodeName=node NodeAddr=127.0.0.1 NodeHostname=localhost CPUs=16 RealMemory=65536
PartitionName=tests Nodes=node Default=YES State=UP
PartitionName=closed Nodes=node State=DOWN
`;
}

/**
 * A one-node Slurm of the test's own, on loopback, with its own ports, key and folders. `env` points a gateway or
 * `slurmExecutor` at it. The partition `closed` accepts jobs and never starts them. The caller closes it.
 */
export async function startSlurm() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "sentinel-test-slurm-")));
  chmodSync(dir, 0o755);
  for (const name of ["state", "node"]) mkdirSync(join(dir, name));
  writeFileSync(join(dir, "munge.key"), randomBytes(128), { mode: 0o600 });
  const env = { SLURM_CONF: join(dir, "slurm.conf"), RUNNER_SLURM_DIR: join(dir, "spool") };
  writeFileSync(env.SLURM_CONF, await configuration(dir));
  const variables = { PATH: process.env.PATH, SLURM_CONF: env.SLURM_CONF };

  const { start, until, stop: stopDaemons } = daemons(variables);
  /** Runs one of Slurm's commands against this cluster. */
  const call = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { env: variables })).stdout.trim();
  const stop = async () => {
    await stopDaemons();
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  };

  try {
    const files = ["key", "pid", "seed"].map((name) => `--${name}-file=${dir}/munge.${name}`);
    start("/usr/sbin/munged", "--foreground", `--socket=${dir}/munge.socket`, ...files);
    await until(() => existsSync(join(dir, "munge.socket")));
    start("/usr/sbin/slurmctld", "-D");
    start("/usr/sbin/slurmd", "-D", "-N", "node");
    await until(async () => (await call("sinfo", "--noheader", "--partition=tests", "--format=%T")) === "idle");
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    env,
    call,
    async close() {
      await call("scancel", "--partition=tests");
      await eventually(async () => (await call("squeue", "--noheader", "--partition=tests")) === "").finally(stop);
    },
  };
}
export type TestSlurm = Awaited<ReturnType<typeof startSlurm>>;
