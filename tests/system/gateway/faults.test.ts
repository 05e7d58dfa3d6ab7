import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { eventFor, eventually, serveProcess } from "../../support/gateway.ts";
import { freePort, hasPostgres, startPostgres } from "../../support/postgres.ts";
import { tempDir, tempRepo } from "../../support/repo.ts";

const [REPOSITORIES, COMMITS] = import.meta.env.MODE === "all" ? [5, 20] : [3, 6];
const EVENTS = REPOSITORIES * COMMITS;
/** What happens once this many runs are decided. */
const FAULTS = [
  [0, "kill"],
  [2, "kill"],
  [5, "database"],
  [8, "kill"],
  [11, "kill"],
  [14, "kill"],
] as const;

function promotions() {
  const repo = tempRepo();
  return Array.from({ length: COMMITS }, (_, index) => {
    const head_sha = repo.commit({ "README.md": `Version ${index}\n` });
    return eventFor(repo, { branch: "main", base_sha: undefined, head_sha });
  });
}

test.runIf(hasPostgres())(
  "through repeated kills and a database restart, each event gives one decision and one promotion",
  async () => {
    const server = await startPostgres();
    onTestFinished(server.close);
    const DATABASE_URL = await server.createDatabase();
    const pool = new pg.Pool({ connectionString: DATABASE_URL }).on("error", () => {});
    onTestFinished(() => pool.end());
    const rows = async (statement: string) => (await pool.query(statement)).rows;
    const count = async (from: string): Promise<number> => (await rows(`select count(*)::int from ${from}`))[0].count;
    const [dataDir, port] = [tempDir(), await freePort()];
    const start = () => serveProcess(dataDir, { port, env: { DATABASE_URL, GW_LEASE_SECONDS: "1", GW_WORKERS: "3" } });
    let serving = await start();
    const { admin } = serving;

    // Each client posts until it gets an answer, as a workflow would.
    const lanes = Array.from({ length: REPOSITORIES }, promotions);
    const posting = lanes.map(async (events) => {
      const ids = [];
      for (const event of events) ids.push(await eventually(() => admin.submit(event).catch(() => undefined)));
      return ids;
    });
    const until = (from: string, wanted: number) => eventually(async () => (await count(from)) >= wanted);
    let orphaned: string[] = [];
    for (const [decided, fault] of FAULTS) {
      await until("runs where finished_at is not null", decided);
      // A fault strikes while this process, not the one before it, has a run in hand.
      await eventually(
        async () =>
          (await count(`runs where lease_id is not null and lease_id <> all('{${orphaned}}')`)) > 0 ||
          (await count("runs where finished_at is not null")) === EVENTS,
      );
      if (fault === "kill") {
        await serving.kill("SIGKILL");
        orphaned = (await rows("select lease_id from runs where lease_id is not null")).map((run) => run.lease_id);
        serving = await start();
      } else {
        await server.stop();
        expect((await fetch(`${serving.url}/readyz`)).status).toBe(503);
        expect((await fetch(`${serving.url}/healthz`)).status).toBe(200);
        await server.start();
      }
    }
    const ids = await Promise.all(posting);
    await until("runs where finished_at is not null", EVENTS);
    await eventually(async () => (await count("outbox where status = 'pending'")) === 0);

    expect(await count("runs where starts > 1")).toBeGreaterThan(0);
    expect(
      await rows("select state, decision, outcome, advisory, count(*)::int from runs group by 1, 2, 3, 4"),
    ).toEqual([{ state: "done", decision: "promote", outcome: "cleared", advisory: null, count: EVENTS }]);
    for (const [lane, events] of lanes.entries()) {
      const { items } = await admin.get(`/deployments?repo=${events[0]!.repo.name}`);
      const promoted = items.reverse().map(({ run_id, commit, status }: any) => [run_id, commit, status]);
      expect(promoted).toEqual(events.map(({ change }, index) => [ids[lane]![index], change.head_sha, "recorded"]));
    }
    for (const action of ["run.received", "run.decided", "deployment.created", "deployment.recorded"]) {
      const tally = `select count(*)::int as total, count(distinct run_id)::int as runs from audit_events`;
      expect(await rows(`${tally} where action = '${action}'`)).toEqual([{ total: EVENTS, runs: EVENTS }]);
    }
    expect(await count("runs where last_event <> (select count(*) from run_events where run_id = runs.run_id)")).toBe(
      0,
    );
    expect((await admin.get("/audit/verify")).fault).toBeNull();
  },
  400_000,
);
