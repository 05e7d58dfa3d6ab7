import { describe, expect, test } from "vitest";
import { STRICT_POLICY } from "../../../support/decided.ts";
import { databaseKinds, eventFor, eventually, sharedGateway } from "../../../support/gateway.ts";
import { tempRepo } from "../../../support/repo.ts";

const INJECTION = 'from flask import request\n\ndef run():\n    return eval(request.args["code"])\n';

describe.each(databaseKinds())("on the %s database", (database) => {
  const site = sharedGateway({ database });

  test("incidents and rollbacks count against the run that promoted, and a policy is tried on those runs", async () => {
    const { admin, as } = site;
    const repo = tempRepo({ base: { "README.md": "0\n" } });
    const name = eventFor(repo).repo.name;
    const deploy = (commit: string) => admin.post("/deployments", { repo: name, env: "test", commit });
    const promote = async (text: string) => {
      const head_sha = repo.commit({ "README.md": text });
      return admin.run(eventFor(repo, { branch: "main", base_sha: undefined, head_sha }));
    };
    await deploy(repo.baseSha);
    const withIncident = await promote("1\n");
    const incident = await admin.post("/incidents", { repo: name, env: "test" });
    const sound = await promote("2\n");
    const rolledBack = await promote("3\n");
    const rollback = await deploy(sound.head_sha);

    const aftermath = ({ run_id }: typeof sound) => admin.get(`/runs/${run_id}/aftermath`);
    expect(await aftermath(withIncident)).toMatchObject({ incidents: [incident], rollback: null });
    expect(await aftermath(sound)).toMatchObject({ incidents: [], rollback: null });
    expect(await aftermath(rolledBack)).toMatchObject({ incidents: [], rollback });
    expect((await admin.get(`/outcomes?repo=${name}`)).bands.slice(0, 2)).toEqual([
      { band: "low", promoted: 3, failed: 2, failure_rate: 2 / 3 },
      { band: "medium", promoted: 0, failed: 0, failure_rate: null },
    ]);

    const trial = await admin.post("/policy/replay", { policy: STRICT_POLICY, repo: name });
    expect(trial).toMatchObject({ runs: 3, recorded: { promote: 3 }, replayed: { promote: 0, hold: 3 } });
    expect(trial.changed.map(({ failed }: any) => failed)).toEqual([true, false, true]);
    expect((await admin.status(sound.run_id)).decision).toBe("promote");
    expect((await admin.call("POST", "/policy/replay", { policy: "transitions: 1" })).status).toBe(400);

    const outsider = await as("approver", { repos: ["other"] });
    expect(await outsider.post("/policy/replay", { policy: STRICT_POLICY })).toMatchObject({ runs: 0, changed: [] });
    expect((await outsider.get("/outcomes")).bands[0].promoted).toBe(0);
  });

  test("a finding marked false lowers its rule's precision once, however many runs repeat it", async () => {
    const repo = tempRepo({ head: { "a.py": INJECTION, "b.py": INJECTION } });
    const [first, second] = [await site.admin.run(eventFor(repo)), await site.admin.run(eventFor(repo))];
    const approver = await site.as("approver");
    const [{ rule, fingerprint }] = (await approver.get(`/runs/${first.run_id}`)).review_report.findings;
    const marks = `/runs/${first.run_id}/false-findings`;
    const figures = async () =>
      (await approver.get(`/outcomes?repo=${first.repo}`)).rules.find((row: any) => row.rule === rule);

    const mark = await approver.post(marks, { fingerprint, reason: "Only an admin can reach it." });
    expect(await figures()).toEqual({ rule, findings: 2, marked_false: 1, precision: 0.5 });
    expect((await approver.get(`/runs/${second.run_id}/aftermath`)).false_findings).toEqual([mark]);
    expect((await approver.call("POST", marks, { fingerprint: "other", reason: "No." })).status).toBe(404);

    const unmark = async () => (await approver.call("DELETE", `${marks}/${encodeURIComponent(fingerprint)}`)).status;
    expect([await unmark(), await unmark()]).toEqual([204, 404]);
    expect(await figures()).toMatchObject({ marked_false: 0, precision: 1 });
  });

  test("a sampled full suite finds the test that selection missed", async () => {
    const testFile = (body: string) => `require("node:test")("holds", () => require("node:assert").ok(${body}));\n`;
    // No import and no literal path tells that the second test depends on the code.
    const unseen = 'require("node:fs").readdirSync("l" + "ib").length === 1';
    const repo = tempRepo({
      base: {
        ".sentinel.yaml": "full_suite_sample: 1\n",
        "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
        "lib/tax.js": "exports.rate = 1;\n",
        "test/tax.test.js": testFile('require("../lib/tax.js").rate'),
        "test/count.test.js": testFile(unseen),
      },
      head: { "lib/tax.js": 'exports.rate = require("./rates.js").low;\n', "lib/rates.js": "exports.low = 2;\n" },
    });
    const run = await site.admin.run(eventFor(repo));
    const sample = await eventually(async () => {
      const { full_suite } = await site.admin.get(`/runs/${run.run_id}/aftermath`);
      return full_suite.result !== "pending" && full_suite;
    });
    expect(sample).toEqual({ result: "missed", missed_tests: ["test/count.test.js::holds"], detail: null });
    expect((await site.admin.status(run.run_id)).decision).toBe("promote");
    expect((await site.admin.get(`/outcomes?repo=${run.repo}`)).selection).toEqual([
      { repo: run.repo, sampled: 1, broken: 1, missed: 1, miss_rate: 1 },
    ]);
  });
});
