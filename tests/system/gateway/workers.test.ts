import { readdirSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { emptyCheckpoint } from "@langchain/langgraph";
import { describe, expect, test } from "vitest";
import { transaction } from "../../../src/db/connection/transaction.ts";
import { claimRun, requeueAbandoned } from "../../../src/db/queue/leases.ts";
import { fencedCheckpointer } from "../../../src/db/runs/checkpoints.ts";
import { giveWay } from "../../../src/gateway/priority.ts";
import { recordProgress } from "../../../src/gateway/runs/progress.ts";
import { type Duty, startGateway } from "../../../src/gateway/start.ts";
import { merged, pausedProject, projectTesting, proposed } from "../../support/gateway/changes.ts";
import { eventFor, eventually, serveProcess, testGateway } from "../../support/gateway.ts";
import { parseEventStream } from "../../support/gateway-client.ts";
import { loopback } from "../../support/loopback.ts";
import { emptyDatabase, hasPostgres, migratedDatabase, sqlOn } from "../../support/postgres.ts";
import { tempDir } from "../../support/repo.ts";

test("a worker needs a database that others can share", async () => {
  await expect(startGateway({ duty: "worker", env: {} })).rejects.toThrow("Set DATABASE_URL");
});

test.each(["-5", "20", "low"])("a worker refuses a niceness of %s", (GW_WORKER_NICE) => {
  expect(() => giveWay({ GW_WORKER_NICE })).toThrow("GW_WORKER_NICE must be from 0 to 19");
});

describe.runIf(hasPostgres())("gateways and workers on one PostgreSQL", () => {
  /** Each process that it starts has a disk of its own. */
  async function cluster(shared: NodeJS.ProcessEnv = {}, createDatabase = migratedDatabase) {
    const DATABASE_URL = await createDatabase();
    const start = (duty: Duty, env: NodeJS.ProcessEnv = {}) =>
      testGateway({ duty, env: { DATABASE_URL, SENTINEL_CACHE_DIR: tempDir(), GW_WORKERS: "1", ...shared, ...env } });
    return { DATABASE_URL, start, rows: async (statement: string) => (await sqlOn(DATABASE_URL, statement)).rows };
  }
  const unbuilt = (name: string) => ({ dir: join(tempDir(), name), baseSha: "a".repeat(40), headSha: "b".repeat(40) });

  test("migrate once when they start together, and share one run, one stream and one trace", async () => {
    const collector = await loopback(() => ({ body: {} }));
    const { start, rows } = await cluster({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.url }, emptyDatabase);
    // A gateway without a worker never starts the executor.
    const duties = [start("api", { RUNNER_MODE: "none" }), start("api"), start("worker"), start("worker")] as const;
    const [first, second, worker, other] = await Promise.all(duties);
    const scripts = readdirSync("src/db/migrations").filter((name) => name.endsWith(".sql"));
    expect(await rows("select from drizzle.__drizzle_migrations")).toHaveLength(scripts.length);
    expect(await rows("select from signing_keys")).toHaveLength(1);

    const [traceId, caller] = ["7".repeat(32), "5".repeat(16)];
    const event = eventFor(merged(), { branch: "main" });
    const reply = await first.admin.send("POST", "/simulate", event, { traceparent: `00-${traceId}-${caller}-01` });
    const { run_id } = (await reply.json()) as { run_id: string };
    const events = await second.admin.events(run_id);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    expect(events.at(-1)).toMatchObject({ state: "done" });
    expect((await fetch(`${worker.url}/metrics`)).status).toBe(401);
    const headers = { Authorization: `Bearer ${(await first.as("viewer")).token}` };
    expect(await (await fetch(`${worker.url}/metrics`, { headers })).text()).toMatch(/^sentinel_queue_depth 0$/m);
    expect((await worker.admin.call("GET", "/runs")).status).toBe(404);

    await eventually(async () => (await first.admin.status(run_id)).deployment?.status === "recorded");
    for (const each of [first, second, worker, other]) await each.drain();
    expect(new Set(collector.requests.map(({ url }) => url.pathname))).toEqual(new Set(["/v1/traces"]));
    const spans = collector.requests.flatMap(({ json }) => json.resourceSpans[0].scopeSpans[0].spans);
    const traced = spans.filter((span) => span.traceId === traceId);
    const parentOf = (name: string) => {
      const { parentSpanId } = traced.find((span) => span.name === name);
      return traced.find(({ spanId }) => spanId === parentSpanId)?.name ?? parentSpanId;
    };
    const request = "POST /api/v1/simulate";
    const parents = [request, "run", "stage change", "stage gate", "deliver promotion"].map(parentOf);
    expect(parents).toEqual([caller, request, "run", "run", request]);
    expect(JSON.stringify(spans)).not.toContain(first.admin.token);
  });

  test("start and search where the index of trigrams cannot be made", async () => {
    const { start, rows } = await cluster({}, emptyDatabase);
    await rows("create schema apart; create extension pg_trgm schema apart");
    const { admin } = await start("api");
    await admin.submit(eventFor(unbuilt("shop")));
    expect(await rows("select from pg_indexes where indexname = 'runs_by_text'")).toEqual([]);
    expect((await admin.get("/runs?q=hop")).total).toBe(1);
  });

  test("say that the role must own its database, and then need no more than that", async () => {
    const url = new URL(await emptyDatabase());
    const [name, asAdmin] = [url.pathname.slice(1), url.href];
    await sqlOn(asAdmin, `create role ${name} login; grant all on database ${name} to ${name}`);
    url.username = name;
    const start = () => testGateway({ duty: "api", env: { DATABASE_URL: url.href } });
    await expect(start()).rejects.toThrow(/permission denied for schema public.* should own the database/);

    await sqlOn(asAdmin, `alter database ${name} owner to ${name}`);
    const { pool } = (await start()).gateway.engine;
    expect((await pool.query("select from pg_indexes where indexname = 'runs_by_text'")).rowCount).toBe(1);
    // From the client it would be a parameter of the connection, which PgBouncer refuses.
    const limit = "select setting, source from pg_settings where name = 'idle_in_transaction_session_timeout'";
    expect((await pool.query(limit)).rows).toEqual([{ setting: "30000", source: "session" }]);
  });

  test("streams outlast a read that fails, and miss nothing", async () => {
    const { start, rows } = await cluster();
    const { admin, gateway } = await start("api");
    const runId = await admin.submit(eventFor(unbuilt("shop")));
    const streams = await Promise.all(Array.from({ length: 20 }, () => admin.send("GET", `/runs/${runId}/events`)));
    await transaction(gateway.db, async (tx) => {
      await tx.$client.query("lock table run_events");
      gateway.signals.emit("gap");
      const reading = "datname = current_database() and wait_event_type = 'Lock'";
      const cut = () => rows(`select pg_terminate_backend(pid) from pg_stat_activity where ${reading}`);
      await eventually(async () => (await cut()).length > 0);
    });
    await admin.post(`/runs/${runId}/stop`);
    const stored = await admin.events(runId);
    expect(stored.at(-1)).toMatchObject({ state: "stopped" });
    for (const stream of streams) expect(parseEventStream(await stream.text())).toEqual(stored);
  });

  test("a busy repository takes neither every worker nor the whole queue", async () => {
    const { start, rows } = await cluster({ GW_MAX_QUEUE_DEPTH: "10" });
    const { admin, gateway } = await start("api");
    const [busy, quiet] = [unbuilt("busy"), unbuilt("quiet")];
    for (let count = 0; count < 8; count++) await admin.submit(eventFor(busy));
    await expect(admin.submit(eventFor(busy))).rejects.toThrow("limit of 8 runs for one repository");
    for (let count = 0; count < 2; count++) await admin.submit(eventFor(quiet));
    const claim = async () => (await claimRun(gateway.db, gateway.queue, "runs", 600))!;
    const stop = (run: { run_id: string }) => admin.post(`/runs/${run.run_id}/stop`);

    // With nothing in hand they take turns.
    const first = await claim();
    await stop(first);
    const second = await claim();
    // While quiet has a run in hand and busy has none, busy goes again.
    const third = await claim();
    await stop(third);
    const [fourth, fifth] = [await claim(), await claim()];
    expect([first, second, third, fourth, fifth].map(({ repo }) => repo).join(" ")).toBe("busy quiet busy busy quiet");
    const inOrder = await rows("select run_id from runs where repo = 'busy' order by seq limit 3");
    expect([first, third, fourth]).toMatchObject(inOrder);
  });

  test("a worker that lost its lease writes neither progress nor a checkpoint", async () => {
    const { admin, gateway } = await (await cluster()).start("api");
    const { db, queue, checkpointer } = gateway;
    const thread = { configurable: { thread_id: await admin.submit(eventFor(unbuilt("shop"))) } };
    const lost = (await claimRun(db, queue, "runs", -1))!;
    await requeueAbandoned(db, queue, []);
    const heir = (await claimRun(db, queue, "runs", 600))!;
    const put = (run: typeof lost) =>
      fencedCheckpointer(db, run).put(thread, emptyCheckpoint(), { source: "loop", step: 0, parents: {} }, {});

    const saved = await put(heir);
    const refused = { name: "LeaseLost" };
    await expect(put(lost)).rejects.toMatchObject(refused);
    await expect(fencedCheckpointer(db, lost).putWrites(saved, [["risk", 0]], "task")).rejects.toMatchObject(refused);
    await expect(recordProgress(gateway, lost, { stage: "gate", status: "started" })).rejects.toMatchObject(refused);
    expect(await checkpointer.getTuple(thread)).toMatchObject({ config: saved, pendingWrites: [] });
    expect((await admin.status(heir.run_id)).state).toBe("received");
  });

  test("a newer push ends the run that it supersedes, though that run has the only worker", async () => {
    const { admin } = await (await cluster()).start("both");
    for (const pr_id of ["7", undefined]) {
      const paused = pausedProject();
      const repo = proposed(paused.files);
      const push = (head_sha: string) => admin.submit({ ...eventFor(repo, { pr_id, head_sha }), source: "github" });
      const old = await push(repo.headSha);
      await paused.started();
      const newer = await push(repo.commit({ test: null, "package.json": null }));
      expect(await admin.finished(old)).toMatchObject({ state: "superseded", note: expect.stringContaining("moved") });
      expect(await admin.finished(newer)).toMatchObject({ state: "done", decision: "promote" });
    }
  });

  test("a drain that runs out hands the run to another machine, where SIGTERM lets it finish", async () => {
    const { DATABASE_URL, start } = await cluster();
    const [{ admin }, hurried] = await Promise.all([start("api"), start("worker", { GW_DRAIN_SECONDS: "1" })]);
    const paused = pausedProject();
    const runId = await admin.submit(eventFor(proposed(paused.files)));
    await paused.started();
    await hurried.drain();

    const env = { DATABASE_URL, SENTINEL_TOKEN: "", GW_DRAIN_SECONDS: "600", GW_WORKER_NICE: "1" };
    const worker = await serveProcess(tempDir(), { duty: "worker", env });
    expect(getPriority(worker.pid)).toBe(Math.min(getPriority() + 1, 19));
    await eventually(() => worker.log().includes("Working on a run."));
    const exited = worker.kill("SIGTERM");
    await eventually(async () => (await fetch(`${worker.url}/readyz`)).status === 503);
    const later = await admin.submit(eventFor(merged()));
    paused.release();
    expect(await exited).toBe(0);

    expect(await admin.status(runId)).toMatchObject({ state: "done", decision: "promote" });
    expect((await admin.status(later)).state).toBe("received");
    const started = (await admin.events(runId)).flatMap((event) =>
      event.type === "agent_message" && event.progress.status === "started" ? event.invoked : [],
    );
    expect(["select", "run"].map((stage) => started.filter((each) => each === stage).length)).toEqual([1, 2]);
  });

  test("a new worker has the test map and the flaky history of one that is gone", async () => {
    const { start, rows } = await cluster();
    const [{ admin }, learner] = await Promise.all([start("api"), start("worker", { GW_LEARN: "1" })]);
    const flag = JSON.stringify(join(tempDir(), "failed-once"));
    const project = projectTesting(`
      const [fs, { price }] = [await import("node:fs"), await import("../price.js")];
      if (price() === 2 && !fs.existsSync(${flag})) assert.fail(String(fs.writeFileSync(${flag}, "")));`);
    const price = (value: number) => ({ "price.js": `export function price() {\n  return ${value};\n}\n` });
    const repo = proposed(price(2), { ...project, ...price(1) });
    await admin.run(eventFor(repo));
    await eventually(async () => (await rows("select from test_maps")).length > 0);
    await learner.close();

    await start("worker");
    const { run_id } = await admin.run(eventFor(repo, { head_sha: repo.commit(price(3)) }));
    expect(await admin.get(`/runs/${run_id}`)).toMatchObject({
      test_plan: { map_commit: repo.baseSha },
      test_results: { cases: [{ status: "passed", flaky_count: 1 }] },
    });
  });
});
