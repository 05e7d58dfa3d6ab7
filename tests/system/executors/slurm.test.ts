import { randomUUID } from "node:crypto";
import { readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { slurmExecutor } from "../../../src/executors/slurm/executor.ts";
import { testGateway } from "../../support/gateway.ts";
import { tempDir } from "../../support/repo.ts";
import { hasSlurm, startSlurm, type TestSlurm } from "../../support/slurm.ts";
import { behavesAsACluster, type ClusterUnderTest, latch, shardedChange, shellJob } from "./remote-behaviour.ts";

it("names the setting that Slurm lacks", async () => {
  await expect(slurmExecutor({})).rejects.toThrow("needs RUNNER_SLURM_DIR");
  await expect(slurmExecutor({ RUNNER_SLURM_DIR: tempDir(), RUNNER_QUEUE_SECONDS: "soon" })).rejects.toThrow(
    /RUNNER_QUEUE_SECONDS .* not "soon"/,
  );
});

describe.skipIf(!hasSlurm())("on a one-node Slurm", () => {
  let slurm: TestSlurm;
  const cluster = {} as ClusterUnderTest;
  const jobs = async (...filter: string[]) =>
    (await slurm.call("squeue", "--noheader", "--all", "--format=%i", ...filter)).split("\n").filter(Boolean);
  beforeAll(async () => {
    slurm = await startSlurm();
    cluster.executor = await slurmExecutor(slurm.env);
    cluster.unfinished = async () => [...(await jobs()), ...readdirSync(slurm.env.RUNNER_SLURM_DIR)];
    cluster.submissions = async () => Math.max(0, ...(await jobs("--states=all")).map(Number));
  });
  afterAll(() => slurm?.close());

  behavesAsACluster(cluster);

  it("takes a gateway's run through setup, shards, a retry and the base", async () => {
    const [change, before] = [await shardedChange(), await cluster.submissions()];
    const env = { ...slurm.env, RUNNER_MODE: "slurm", SENTINEL_CONFIG_DIR: change.configDir };
    const { admin } = await testGateway({ env });
    change.latch.open();
    change.expectJudged(await admin.get(`/runs/${(await admin.run(change.event)).run_id}`));
    expect((await cluster.submissions()) - before).toBe(2 * change.jobs.setup + 3 * change.jobs.shards);
  }, 300_000);

  it("could not run a job that fits no node, or waits too long, or names no partition", async () => {
    const lossWith = async (env: NodeJS.ProcessEnv, memoryBytes?: number) =>
      (await (await slurmExecutor({ ...slurm.env, ...env })).run(shellJob("true", { memoryBytes }))).lost;
    expect(await lossWith({}, 1024 ** 4)).toMatchObject({ reason: "unschedulable" });
    expect(await lossWith({ SBATCH_PARTITION: "closed", RUNNER_QUEUE_SECONDS: "1" })).toEqual({
      reason: "unschedulable",
      detail: expect.stringMatching(/did not start in 1 s: PartitionDown/),
    });
    expect(await lossWith({ SBATCH_PARTITION: "typo" })).toEqual({
      reason: "refused",
      detail: expect.stringMatching(/invalid partition/i),
    });
    expect(await cluster.unfinished()).toEqual([]);
  });

  it("could not run a job that someone else cancels", async () => {
    const { shell, network, reached } = await latch();
    const running = cluster.executor.run(shellJob(shell, { network, key: randomUUID() }));
    await reached();
    await slurm.call("scancel", ...(await jobs()));
    expect(await running).toMatchObject({
      exitCode: null,
      lost: { reason: "evicted", detail: expect.stringContaining("CANCELLED") },
    });
  });

  it("could not run a job that Slurm kills for its memory", async () => {
    // Each process keeps within the sandbox's own limit. Together they are over Slurm's.
    const hog = `python3 -c 'import time; held = b"x" * 60_000_000; time.sleep(1000)' &`;
    const outcome = await cluster.executor.run(shellJob(`${hog.repeat(6)} wait`, { memoryBytes: 100 * 1024 ** 2 }));
    expect(outcome.lost?.reason).toBe("out_of_memory");
  });
});
