import { renameSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { frozen, gateEdit, pausedProject, projectTesting } from "../../support/gateway/changes.ts";
import { deployedTo, refusal, vote } from "../../support/gateway/releases.ts";
import { sharedGateway, testGateway } from "../../support/gateway.ts";
import { hasPostgres, migratedDatabase } from "../../support/postgres.ts";
import { tempDir, writeFiles } from "../../support/repo.ts";

const freezes = (env: string, ...reasons: string[]) =>
  `freeze_dates: [${reasons.map((reason) => `{ from: 2000-01-01, to: 2999-01-01, environments: [${env}], reason: ${reason} }`)}]`;

describe("what changes while a promotion waits", () => {
  const served = sharedGateway();
  const override = (runId: string, more = {}, client = served.admin) =>
    client.call("POST", `/runs/${runId}/override`, { reason: "Urgent", ...more });

  async function waiting() {
    const place = await deployedTo(served.admin, "staging");
    return { ...place, run: await place.promote(place.next()), approver: await served.as("approver") };
  }
  /** As the first release stored it. */
  const asStoredBefore = (runId: string, more = "") =>
    served.gateway.engine.pool.query(
      `update runs set writers = null, rollback = null ${more} where run_id = '${runId}'`,
    );

  test("a freeze that is committed holds the vote, until it is taken out again", async () => {
    const { repo, run, approver, running } = await waiting();
    repo.commit(frozen("staging"));
    expect(await vote(approver, run)).toMatchObject(refusal(409, "guard_in_force"));
    expect(await served.admin.status(run.run_id)).toMatchObject({
      blocked_by: ["freeze"],
      approval: { votes: [], since_verdict: [expect.stringContaining("staging is frozen")] },
    });
    repo.commit(frozen("qa"));
    expect((await approver.post(`/runs/${run.run_id}/refresh`)).blocked_by).toEqual([]);
    await vote(approver, run);
    expect(await running()).toBe(run.head_sha);
  });

  test("a freeze that is committed during the tests holds a promotion that needs nobody", async () => {
    const [{ repo, event }, paused] = [await deployedTo(served.admin, "test", projectTesting("")), pausedProject()];
    const runId = await served.admin.submit(event(repo.commit(paused.files)));
    await paused.started();
    repo.commit(frozen("test"));
    paused.release();
    expect(await served.admin.finished(runId)).toMatchObject({
      decision: "promote",
      outcome: "held",
      deployment: null,
    });
  });

  test("an override lifts the freezes that were known, and no later one", async () => {
    const { repo, next, promote } = await deployedTo(served.admin, "test", {
      ".sentinel.yaml": freezes("test", "Sale"),
    });
    const { run_id } = await promote(next());
    repo.commit({ ".sentinel.yaml": freezes("test", "Sale", "Outage") });
    expect((await override(run_id)).body).toMatchObject({ outcome: "held", note: expect.stringContaining("Outage") });
    expect((await override(run_id)).body).toMatchObject({ outcome: "cleared" });
  });

  test("an override of a failing test does not lift a freeze as well", async () => {
    const { repo, promote } = await deployedTo(served.admin, "test", projectTesting(""));
    const { run_id, blocked_by } = await promote(repo.commit(projectTesting("assert.fail()")));
    repo.commit(frozen("test"));
    expect((await override(run_id)).body).toMatchObject({ blocked_by: ["freeze"], override: { guards: blocked_by } });
    expect(await override(run_id, { guards: blocked_by })).toMatchObject(refusal(409, "not_held"));
  });

  test.each([
    [
      "the repository is only observed",
      (repo: any) => repo.commit({ ".sentinel.yaml": "mode: observe\n" }),
      /observed/,
    ],
    ["its commit has left the branch", (repo: any) => repo.git("reset", "--hard", "HEAD~"), /no longer on main/],
  ])("it ends when %s", async (_, change, why) => {
    const { repo, run, approver } = await waiting();
    change(repo);
    expect(await vote(approver, run)).toMatchObject(refusal(409, "not_pending"));
    expect(await served.admin.status(run.run_id)).toMatchObject({ note: expect.stringMatching(why), deployment: null });
  });

  test("it ends when the rung below reports that the commit failed there", async () => {
    const { admin, as } = served;
    const { next, event, promote } = await deployedTo(admin);
    const below = await promote(next());
    const run = await admin.run({
      ...event(below.head_sha),
      target_transition: { from_env: "test", to_env: "staging" },
    });
    await admin.post(`/runs/${below.run_id}/deployment`, { status: "failed" });
    expect((await vote(await as("approver"), run)).body.error.message).toContain("never cleared for test");
  });

  test("new incidents and ill health are shown to the voter, and recorded with the vote", async () => {
    const { name, run, approver } = await waiting();
    await approver.post("/incidents", { repo: name, env: "staging" });
    await approver.post("/environments/health", { repo: name, env: "staging", health: "unstable" });
    const since_verdict = ["staging has had 1 new incident.", "staging is reported unstable."];
    expect([run.since_verdict, await approver.get(`/approvals/${run.approval!.id}`)]).toMatchObject([
      [],
      { since_verdict },
    ]);
    await vote(approver, run);
    const { items } = await approver.get(`/audit?run_id=${run.run_id}&action=approval.approved`);
    expect(items).toMatchObject([{ payload: { since_verdict } }]);
  });

  test("without the repository only a rollback is approved, and anything can be rejected", async () => {
    const { repo, run, approver, next, promote, record } = await waiting();
    await record(run.head_sha);
    const [forward, back] = [await promote(next()), await promote(repo.baseSha)];
    renameSync(repo.dir, `${repo.dir}-away`);
    onTestFinished(() => renameSync(`${repo.dir}-away`, repo.dir));
    expect(await vote(approver, forward)).toMatchObject(refusal(503, "repository_unreadable"));
    expect((await vote(approver, forward, "reject", "No")).status).toBe(200);
    expect((await vote(approver, back)).body.run.outcome).toBe("cleared");
  });

  test("whoever git names cannot approve, under any token of theirs, also on a run stored without its writers", async () => {
    const { admin, as } = served;
    const { repo, next, promote } = await deployedTo(admin, "staging");
    repo.git("commit", "--allow-empty", "--author", "Writer One <Writer-1@Example.com>", "--message", "Early");
    const run = await promote(next("Late\n\nCo-authored-by: Pair <42+Pair-1@users.noreply.github.com>"));
    await as("viewer", { name: "writer-1", emails: ["writer-1@example.COM"] });
    const writers = await Promise.all(
      [{ name: "Writer-1" }, { name: "writer one" }, { github_login: "pair-1" }, { emails: ["test@example.com"] }].map(
        (more) => as("approver", more),
      ),
    );
    for (const writer of writers) expect(await vote(writer, run)).toMatchObject(refusal(403, "own_change"));
    await asStoredBefore(run.run_id);
    expect(await vote(writers[0]!, run)).toMatchObject(refusal(403, "own_change"));
    expect((await vote(await as("approver", { emails: ["writer-1@example.org"] }), run)).status).toBe(200);
  });

  test("a login is the same person with an @ before it", async () => {
    const { next, event } = await deployedTo(served.admin, "staging");
    const run = await served.admin.run(event(next(), { author: "@Handle-1" }));
    const author = await served.as("approver", { github_login: "handle-1" });
    expect(await vote(author, run)).toMatchObject(refusal(403, "own_change"));
  });

  test("an admin cannot override a hold on what they wrote", async () => {
    const { next, promote } = await deployedTo(served.admin, "test", frozen("test"));
    const { run_id } = await promote(next());
    const writer = await served.as("admin", { emails: ["test@example.com"] });
    expect(await override(run_id, {}, writer)).toMatchObject(refusal(403, "own_change"));
    expect((await override(run_id)).body.outcome).toBe("cleared");
  });

  test("a stored run that leads back as a rerun, or stands on a base that nothing ran, is not approved", async () => {
    const { repo, run, approver, promote, record } = await waiting();
    await record(run.head_sha);
    const back = await promote(repo.baseSha);
    await asStoredBefore(back.run_id, `, rerun_of = '${run.run_id}'`);
    expect((await vote(approver, back)).body.error.message).toContain("never moves staging backwards");

    const first = await waiting();
    await served.gateway.engine.pool.query("delete from deployments where repo = $1", [first.name]);
    expect((await vote(approver, first.run)).body.error.message).toContain("not known to run the base");
  });
});

test("a quorum counts people: not a writer found out since, nor one address twice", async () => {
  const bands = "{ low: escalate, medium: escalate, high: escalate, critical: escalate }";
  const policy = `policy_version: test\ntransitions:\n  dev->test: { bands: ${bands}, quorum: 2 }\n`;
  const { admin, as } = await testGateway({
    env: { SENTINEL_CONFIG_DIR: tempDir({ "trust_ladder_policy.yaml": policy }) },
  });
  const { next, promote } = await deployedTo(admin);
  const run = await promote(next());
  await vote(await as("approver", { name: "writer-1" }), run);
  await as("viewer", { name: "writer-1", emails: ["test@example.com"] });
  const emails = ["approver-1@example.com"];
  expect((await vote(await as("approver", { emails }), run)).body.status).toBe("pending");
  expect(await vote(await as("approver", { emails }), run)).toMatchObject(refusal(409, "already_voted"));
  expect((await vote(await as("approver"), run)).body.status).toBe("approved");
});

test.runIf(hasPostgres())("a gateway with no worker reads both files again, and nothing needs a restart", async () => {
  const env = { DATABASE_URL: await migratedDatabase(), SENTINEL_CONFIG_DIR: tempDir() };
  const [{ admin, as }] = [await testGateway({ env, duty: "api" }), await testGateway({ env, duty: "worker" })];
  const { repo, next, promote } = await deployedTo(admin);
  const [harmless, approver] = [next(), await as("approver")];
  const run = await promote(repo.commit(gateEdit()));
  const operator = (text: string) => writeFiles(env.SENTINEL_CONFIG_DIR, { "repo_config.yaml": text });

  operator(`defaults: { ${freezes("test", "Audit")} }`);
  expect(await vote(approver, run)).toMatchObject(refusal(409, "guard_in_force"));
  expect((await promote(harmless)).blocked_by).toEqual(["freeze"]);
  operator("defaults: { freeze_dates: [soon] }");
  expect((await vote(approver, run)).body.error.message).toContain("repo_config.yaml");
  operator("defaults: { freeze_dates: [] }");
  repo.commit(frozen("test"));
  expect(await vote(approver, run)).toMatchObject(refusal(409, "guard_in_force"));
  repo.commit(gateEdit());
  expect((await vote(approver, run)).body.run.outcome).toBe("cleared");
});
