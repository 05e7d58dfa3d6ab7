import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { RunEvent, RunStatus } from "../../../src/contracts/api/index.ts";
import { violationOf } from "../../../src/contracts/common/validate.ts";
import { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import { transaction } from "../../../src/db/connection/transaction.ts";
import { searchRuns } from "../../../src/db/runs/search.ts";
import { gateEdit, merged, projectTesting, proposed } from "../../support/gateway/changes.ts";
import { databaseKinds, eventFor, eventually, sharedGateway } from "../../support/gateway.ts";
import { parseEventStream } from "../../support/gateway-client.ts";
import { tempDir } from "../../support/repo.ts";

function isRunning(pid: number) {
  try {
    process.kill(pid, 0);
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

/** A change whose test never ends, and a way to learn that test's process id. */
function hanging() {
  const file = join(tempDir(), "pid");
  const body = `(await import("node:fs")).writeFileSync(${JSON.stringify(file)}, String(process.pid)); await new Promise(() => setInterval(() => {}, 1000));`;
  return { files: projectTesting(body), pid: () => eventually(() => existsSync(file) && Number(readFileSync(file))) };
}

describe.each(databaseKinds())("runs on the %s database", (database) => {
  const served = sharedGateway({ database });

  test("reads a team's rules from the default branch, and records which", async () => {
    const repo = proposed({ "notes.md": "New\n" });
    repo.git("checkout", "--quiet", "main");
    repo.commit({ ".sentinel/rules/shop.yaml": "library: shop\n" });
    const { run_id } = await served.admin.post("/simulate", eventFor(repo, { pr_id: "8" }));
    expect(await served.admin.finished(run_id)).toMatchObject({ decision: "hold" });
    const { inputs, review_report } = await served.admin.get(`/runs/${run_id}`);
    expect(inputs.rule_files).toMatchObject([{ path: ".sentinel/rules/shop.yaml" }]);
    expect(review_report.coverage.unchecked).toMatchObject([
      { reason: expect.stringContaining("language is missing") },
    ]);
  });

  test("takes an event to a decision, with every contract stored and the workspace removed", async () => {
    const { admin, dataDir } = served;
    const repo = proposed(projectTesting("assert.ok(true)"));
    const event = eventFor(repo, { pr_id: "7" });
    const accepted = await admin.call("POST", "/simulate", { ...event, received_at: "2001-01-01T00:00:00Z" });
    expect(accepted.status).toBe(202);

    const status = await admin.finished(accepted.body.run_id);
    expect(status).toMatchObject({ state: "done", decision: "promote", outcome: "cleared", kind: "pull_request" });
    expect(status).toMatchObject({ advisory: null, deployment: null, base_sha: repo.baseSha });
    expect(violationOf(RunStatus, status)).toBeUndefined();
    const document = await admin.get(`/runs/${status.run_id}`);
    expect(violationOf(RunDocument, document)).toBeUndefined();
    expect(Object.values(document)).not.toContain(null);
    expect(document.test_results.totals).toMatchObject({ passed: 1, failed: 0 });
    expect(document.event.received_at).not.toContain("2001");
    expect(readdirSync(join(dataDir, "workspaces"))).toEqual([]);

    expect(await admin.get(`/runs/${status.run_id}?format=markdown`)).toMatch(/promote/i);
    expect((await admin.get(`/runs/${status.run_id}?format=sarif`)).version).toBe("2.1.0");
    const checkpoints = `select 1 from checkpoints.checkpoints where thread_id = '${status.run_id}'`;
    await eventually(async () => (await served.gateway.engine.pool.query(checkpoints)).rowCount === 0);
  });

  test("numbers its events, so that a live, a late and a reconnecting client all see the same", async () => {
    const { admin } = served;
    const runId = await admin.submit(eventFor(proposed()));
    const live = await admin.events(runId);
    expect(live.map(({ seq }) => seq)).toEqual(live.map((_, index) => index + 1));
    expect(live.map((event) => violationOf(RunEvent, event)).filter(Boolean)).toEqual([]);
    const states = live.flatMap((event) => (event.type === "state_change" ? event.state : []));
    expect(states).toEqual(["received", "analyzing", "reviewing", "testing", "scoring", "gated", "done"]);

    expect(await admin.events(runId)).toEqual(live);
    const resumed = await (
      await admin.send("GET", `/runs/${runId}/events`, undefined, { "Last-Event-ID": "4" })
    ).text();
    expect(parseEventStream(resumed)).toEqual(live.slice(4));
    expect(resumed).toMatch(/^id: 5$/m);
  });

  test("gives one run for an event posted many times at once, and refuses its id for another body", async () => {
    const { admin } = served;
    const event = eventFor(proposed());
    const reordered = Object.fromEntries(Object.entries(event).reverse()) as typeof event;
    const ids = await Promise.all([event, reordered, event, event, event, event].map(admin.submit));
    expect(new Set(ids).size).toBe(1);
    expect((await admin.get(`/runs?repo=${event.repo.name}`)).total).toBe(1);

    const conflict = await admin.call("POST", "/simulate", { ...event, requested_by: "requester-2" });
    expect(conflict).toMatchObject({ status: 409, body: { error: { code: "event_conflict" } } });
    await admin.finished(ids[0]!);
  });

  test("filters, searches and pages the list, and keeps the first result of a run that is run again", async () => {
    const { admin } = served;
    const repo = proposed(gateEdit());
    const first = await admin.run(eventFor(repo, { title: "Cut 100% of \0 waste" }));
    const before = await admin.get(`/runs/${first.run_id}`);
    const second = await admin.finished((await admin.post(`/runs/${first.run_id}/rerun`)).run_id);
    expect(second).toMatchObject({ rerun_of: first.run_id, previous_run_id: first.run_id, decision: "escalate" });
    const decision = { ...before.decision, approval_status: "superseded" };
    expect(await admin.get(`/runs/${first.run_id}`)).toEqual({ ...before, decision });

    const found = async (query: string) => {
      const { items } = await admin.get(`/runs?repo=${basename(repo.dir).toUpperCase()}&${query}`);
      return items.map((run: RunStatus) => run.run_id);
    };
    const both = [second.run_id, first.run_id];
    expect(await found("decision=escalate&state=done&band=low&page=")).toEqual(both);
    expect(await found("decision=promote")).toEqual([]);
    expect(await found("per_page=1&page=2")).toEqual([first.run_id]);
    expect(await found("q=100%25+OF")).toEqual(both);
    expect(await found("q=waste&per_page=1&page=2")).toEqual([first.run_id]);
    expect(await admin.get(`/runs?q=${first.run_id}&page=2`)).toEqual({ items: [], page: 2, total: 1 });
    expect(await found("q=1%25of")).toEqual([]);
    for (const text of [repo.headSha.slice(0, 8).toUpperCase(), "HOR-1", "ang", "%25"])
      expect(await found(`q=${text}`)).toEqual(both);
    expect(await found(`q=${first.run_id.slice(0, 13)}`)).toEqual([first.run_id]);
    expect(await found(`q=${repo.headSha.slice(1, 12)}`)).toEqual([]);

    const scans = await transaction(served.gateway.db, async (tx) => {
      await tx.$client.query("set local enable_seqscan = off; set local enable_indexscan = off");
      await searchRuns(tx, { q: "waste" }, null);
      return (await tx.$client.query("select pg_stat_get_xact_numscans('runs_by_text'::regclass)::int as count")).rows;
    });
    expect(scans[0].count).toBeGreaterThan(0);
  });

  test("stops a run, ends its test process, and goes on to the run behind it", async () => {
    const { admin, dataDir } = served;
    const { files, pid } = hanging();
    const repo = merged(files);
    const runId = await admin.submit(eventFor(repo, { branch: "main" }));
    const behind = await admin.submit(eventFor(repo, { branch: "main", head_sha: repo.baseSha }));
    const testProcess = await pid();
    expect((await admin.status(behind)).state).toBe("received");
    expect((await admin.call("POST", `/runs/${runId}/rerun`)).status).toBe(409);

    expect(await admin.post(`/runs/${runId}/stop`)).toMatchObject({ state: "stopped", decision: null });
    await eventually(() => !isRunning(testProcess));
    expect((await admin.finished(behind)).state).toBe("done");
    await eventually(() => readdirSync(join(dataDir, "workspaces")).length === 0);
    expect((await admin.get(`/runs/${runId}`)).decision).toBeNull();
    expect((await admin.call("POST", `/runs/${runId}/stop`)).status).toBe(409);
  });

  test("cancels the run of a pull request that has moved", async () => {
    const { admin } = served;
    const { files, pid } = hanging();
    const repo = proposed(files);
    const old = await admin.submit(eventFor(repo, { pr_id: "1" }));
    const testProcess = await pid();
    const head_sha = repo.commit({ "package.json": null, test: null, "README.md": "Two\n" });
    expect((await admin.run(eventFor(repo, { pr_id: "1", head_sha }))).outcome).toBe("cleared");
    expect(await admin.status(old)).toMatchObject({ state: "superseded", outcome: "superseded" });
    await eventually(() => !isRunning(testProcess));
  });

  test("ends a queued run whose record no longer validates, says why, and goes on", async () => {
    const { admin, gateway } = served;
    const { files, pid } = hanging();
    const repo = merged(files);
    const post = (head_sha: string) => admin.submit(eventFor(repo, { branch: "main", head_sha }));
    const [ahead, broken, later] = [await post(repo.headSha), await post(repo.baseSha), await post(repo.baseSha)];
    await pid();
    await gateway.engine.pool.query("update run_contracts set payload = payload - 'source' where run_id = $1", [
      broken,
    ]);
    await admin.post(`/runs/${ahead}/stop`);

    expect(await admin.finished(broken)).toMatchObject({
      state: "failed",
      note: "The stored event: source is missing",
    });
    expect((await admin.get(`/runs/${broken}`)).stage_failures).toMatchObject([
      { message: expect.stringMatching(/source is missing/) },
    ]);
    expect((await admin.finished(later)).state).toBe("done");
  });

  test("fetches into one mirror, by path or by file URL, and names a commit that is not there", async () => {
    const { admin, dataDir } = served;
    const repo = proposed();
    const mirrors = () => (existsSync(join(dataDir, "mirrors")) ? readdirSync(join(dataDir, "mirrors")).length : 0);
    const before = mirrors();
    const missing = await admin.run(eventFor(repo, { head_sha: "f".repeat(40) }));
    expect(missing).toMatchObject({ state: "failed", note: `The repository has no commit ${"f".repeat(40)}.` });

    const head = repo.commit({ "NEWS.md": "Later\n" });
    const event = eventFor(repo, { head_sha: head.slice(0, 9).toUpperCase() });
    const status = await admin.run({ ...event, repo: { ...event.repo, url: pathToFileURL(repo.dir).href } });
    expect(status).toMatchObject({ state: "done", head_sha: head });
    expect(mirrors()).toBe(before + 1);
  });
});
