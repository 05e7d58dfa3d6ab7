import { expect, onTestFinished, test } from "vitest";
import { atRest, hasSandbox, MORE_NEIGHBOURS, sorterOn, withAgents } from "../../../support/campaigns/support.ts";
import { eventually, serveProcess } from "../../../support/gateway.ts";
import { loopback } from "../../../support/loopback.ts";
import { hasPostgres, migratedDatabase } from "../../../support/postgres.ts";
import { tempDir } from "../../../support/repo.ts";
import { hasSlurm, startSlurm } from "../../../support/slurm.ts";

/** It keeps nothing between turns, and acts on the board alone. Its first run, and its first turn, never end. */
const agentWith = (hang: string) => `
export default async ({ agent, call }) => {
  if (agent === "critic") return void (await call("critique", { verdict: "accept", summary: "Sound." }));
  const last = JSON.parse((await call("read_board")).text).runs.at(-1);
  if (last?.outcome === "met") return void (await call("post_finding", { summary: "More neighbours help" }));
  await call("propose", { summary: last ? "More neighbours" : "Hang" });
  await call("write_file", { path: "src/sorter.js", text: last ? ${JSON.stringify(MORE_NEIGHBOURS["src/sorter.js"])} : ${JSON.stringify(hang)} });
  await call("commit", { message: "Edit" });
  await call("request_run", { summary: "Try it" });
  if (!last) await new Promise(() => {});
};`;

test.skipIf(!hasSandbox || !hasSlurm() || !hasPostgres())(
  "a campaign on Slurm survives kill -9, and submits no job twice",
  async () => {
    const slurm = await startSlurm();
    onTestFinished(slurm.close);
    let started = 0;
    const witness = await loopback(() => ({ body: { started: ++started } }));
    const hang = `fetch("${witness.url}"); setInterval(() => {}, 1000); exports.isRipe = () => true;`;
    const agents = withAgents({}, agentWith(hang), `defaults: { test_services: ["${new URL(witness.url).host}"] }`);
    const env = { ...agents, ...slurm.env, DATABASE_URL: await migratedDatabase(), GW_LEASE_SECONDS: "2" };
    const serve = (RUNNER_MODE: string) => serveProcess(tempDir(), { env: { ...env, RUNNER_MODE } });

    // Killed in the middle of a turn, and of a job that cannot outlive it.
    let gateway = await serve("sandbox");
    const { repo, research } = await sorterOn(gateway.admin);
    const id = await research();
    await eventually(() => started > 0);
    await gateway.kill("SIGKILL");

    // Killed with some repeats measured, and one waiting in Slurm's queue.
    gateway = await serve("slurm");
    const jobs = async (states: string) =>
      (await slurm.call("squeue", "--noheader", `--states=${states}`, "--format=%i")).split("\n").filter(Boolean);
    const setPartition = (state: string) => slurm.call("scontrol", "update", "PartitionName=tests", `State=${state}`);
    await eventually(async () => (await jobs("all")).length >= 2);
    await setPartition("DOWN");
    await eventually(async () => (await jobs("PENDING")).length > 0);
    await gateway.kill("SIGKILL");
    await setPartition("UP");

    gateway = await serve("slurm");
    const { status, runs, hypotheses, findings, ledger } = await atRest(gateway.admin, id);
    expect([status, ...runs.map(({ outcome }) => outcome)]).toEqual(["done", "unknown", "met"]);
    expect(hypotheses.map(({ state }) => state)).toEqual(["inconclusive", "supported"]);
    expect(ledger.find(({ kind }) => kind === "turn_end")!.body).toMatchObject({ ending: "interrupted" });
    expect(runs[1]!.measurement).toMatchObject({ baseline: Array(4).fill(0.6225), candidate: Array(4).fill(0.7175) });
    expect(repo.git("rev-parse", findings[0]!.branch!)).toBe(runs[1]!.commit);

    const submitted = (await jobs("all")).sort();
    expect([started, submitted.length]).toEqual([1, 8]);
    expect((ledger[runs[1]!.result! - 1]!.body as any).jobs.sort()).toEqual(submitted);
  },
  300_000,
);
