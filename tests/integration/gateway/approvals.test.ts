import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { Approval } from "../../../src/contracts/api/index.ts";
import { violationOf } from "../../../src/contracts/common/validate.ts";
import { frozen, gateEdit, merged, proposed } from "../../support/gateway/changes.ts";
import { refusal, vote } from "../../support/gateway/releases.ts";
import { databaseKinds, eventFor, eventually, sharedGateway } from "../../support/gateway.ts";
import { parseEventStream } from "../../support/gateway-client.ts";
import { writeFiles } from "../../support/repo.ts";

const always = (verdict: string) => `{ low: ${verdict}, medium: ${verdict}, high: ${verdict}, critical: ${verdict} }`;
const POLICY = `policy_version: test
transitions:
  dev->test: { bands: ${always("promote")} }
  dev->held: { bands: ${always("hold")} }
  dev->pair: { bands: ${always("escalate")}, quorum: 2 }
`;
const configDir = mkdtempSync(join(tmpdir(), "sentinel-test-"));
writeFiles(configDir, { "trust_ladder_policy.yaml": POLICY });
afterAll(() => rmSync(configDir, { recursive: true }));

describe.each(databaseKinds())("approvals on the %s database", (database) => {
  const served = sharedGateway({ database, env: { SENTINEL_CONFIG_DIR: configDir, SIMULATE_CICD: "1" } });
  async function promote(repo: ReturnType<typeof merged>, to = "test") {
    const event = eventFor(repo, { branch: "main" }, "dev", to);
    await served.admin.post("/deployments", { repo: event.repo.name, env: to, commit: repo.baseSha });
    return served.admin.run(event);
  }

  test("refuses the requester, the author and whoever posted, under any of their tokens", async () => {
    const { admin, as } = served;
    const run = await promote(merged(gateEdit()));
    expect(run).toMatchObject({ decision: "escalate", outcome: "awaiting_approval", deployment: null });
    const queue = await admin.get(`/approvals?status=pending&run_id=${run.run_id}`);
    expect(violationOf(Approval, queue.items[0])).toBeUndefined();
    expect(queue.items).toMatchObject([
      { refusal: { code: "own_change" }, reason: { guards: [{ id: "gate_changed" }] } },
    ]);

    const owners = [
      admin,
      await as("approver", { name: "Requester-1" }),
      await as("admin", { github_login: "@AUTHOR-1" }),
    ];
    for (const owner of owners) expect(await vote(owner, run)).toMatchObject(refusal(403, "own_change"));
    expect((await admin.status(run.run_id)).approval).toMatchObject({ status: "pending", votes: [] });
  });

  test("gives one outcome and one promotion when approvers race, and tells whoever waits", async () => {
    const { admin, as } = served;
    const run = await promote(merged(gateEdit()));
    const waiting = await admin.send("GET", `/runs/${run.run_id}/events?until=outcome`);
    const approvers = await Promise.all([1, 2, 3, 4].map(() => as("approver")));
    const replies = await Promise.all(approvers.map((approver) => vote(approver, run)));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);

    expect(parseEventStream(await waiting.text()).at(-1)).toMatchObject({ type: "outcome", outcome: "cleared" });
    expect((await admin.get(`/deployments?repo=${run.repo}`)).items).toMatchObject([
      { run_id: run.run_id },
      { run_id: null },
    ]);
    const { decision } = await admin.get(`/runs/${run.run_id}`);
    expect(decision).toMatchObject({ decision: "escalate", approval_status: "approved" });
    expect(decision.actions_taken.at(-1)).toMatchObject({ action: "none", detail: "simulated" });
    const trail = (await admin.get(`/audit?run_id=${run.run_id}`)).items.map((row: any) => row.action);
    expect(trail.join(" ")).toBe(
      "run.received run.decided run.awaiting_approval approval.approved run.cleared deployment.created",
    );
  });

  test("waits for a quorum of different people, also on a transition that skips the policy", async () => {
    const { admin, as } = served;
    const repo = merged();
    const run = await promote(repo, "pair");
    const first = await as("approver", { github_login: "approver-1" });
    expect((await vote(first, run)).body).toMatchObject({ status: "pending", quorum: 2 });
    for (const again of [first, await as("approver", { github_login: "Approver-1" })]) {
      expect(await vote(again, run)).toMatchObject(refusal(409, "already_voted"));
    }
    expect((await admin.status(run.run_id)).deployment).toBeNull();
    expect((await vote(await as("approver"), run)).body).toMatchObject({
      status: "approved",
      run: { outcome: "cleared" },
    });
    expect((await admin.run(eventFor(repo, {}, "elsewhere", "pair"))).approval?.quorum).toBe(2);
  });

  test("wants a comment on a rejection, which is final; who asks for the rerun cannot approve it", async () => {
    const { admin, as } = served;
    const [run, approver] = [await promote(merged(), "held"), await as("approver")];
    expect(run).toMatchObject({ decision: "hold", outcome: "awaiting_approval" });
    expect(await vote(approver, run, "reject", "  ")).toMatchObject(refusal(400, "invalid_request"));
    expect((await vote(approver, run, "reject", "Not this week")).body.status).toBe("rejected");
    expect(await vote(await as("approver"), run)).toMatchObject(refusal(409, "not_pending"));
    expect(await admin.status(run.run_id)).toMatchObject({ outcome: "rejected", deployment: null });

    const again = await admin.finished((await approver.post(`/runs/${run.run_id}/rerun`)).run_id);
    expect(await vote(approver, again)).toMatchObject(refusal(403, "own_change"));
  });

  test("expires an approval by itself, and refuses the late click", async () => {
    const { admin, as } = served;
    const run = await promote(merged(undefined, { ".sentinel.yaml": "approval_expiry_hours: 0.0001\n" }), "held");
    await eventually(async () => (await admin.get(`/approvals?status=pending&repo=${run.repo}`)).total === 0);
    expect(await vote(await as("approver"), run)).toMatchObject(refusal(409, "not_pending"));
    const expired = { outcome: "expired", approval: { status: "expired" }, deployment: null };
    expect(await admin.status(run.run_id)).toMatchObject(expired);
  });

  test("supersedes an approval when the pull request moves, and shows what was approved before", async () => {
    const { admin, as } = served;
    const [repo, approver] = [proposed(gateEdit()), await as("approver", { name: "approver-1" })];
    const push = (head_sha: string) => admin.run(eventFor(repo, { pr_id: "3", head_sha }));
    const first = await push(repo.headSha);
    await vote(approver, first);
    const second = await push(repo.commit(gateEdit()));
    expect(second.approval).toMatchObject({
      votes: [],
      earlier: { head_sha: repo.headSha, approvers: ["approver-1"] },
    });

    await push(repo.commit(gateEdit()));
    expect(await vote(approver, second)).toMatchObject(refusal(409, "not_pending"));
    expect(await admin.status(second.run_id)).toMatchObject({
      outcome: "superseded",
      approval: { status: "superseded" },
    });
    expect(await admin.status(first.run_id)).toMatchObject({ outcome: "cleared", deployment: null });
  });

  test("releases a guard's hold only by an admin's override, with a reason on the record", async () => {
    const { admin } = served;
    const run = await promote(merged(undefined, frozen("test")));
    expect(run).toMatchObject({ decision: "hold", outcome: "held", blocked_by: ["freeze"], approval: null });
    const override = (reason: string) => admin.call("POST", `/runs/${run.run_id}/override`, { reason });
    expect((await override(" ")).status).toBe(400);
    expect((await override("Urgent fix")).body).toMatchObject({ outcome: "cleared", deployment: { env: "test" } });
    expect(await override("Again")).toMatchObject(refusal(409, "not_held"));
    const { items } = await admin.get(`/audit?run_id=${run.run_id}&action=run.overridden`);
    expect(items).toMatchObject([{ actor: "user:admin", payload: { reason: "Urgent fix", guards: ["freeze"] } }]);
  });

  test.each([
    ["an escalate", "test", gateEdit()],
    ["a hold of the ladder", "held", undefined],
  ])("needs both the override and an approver when a guard fires beside %s", async (_, target, files) => {
    const { admin, as } = served;
    const approver = await as("approver");
    const repo = merged(files && { ".sentinel.yaml": `${frozen(target)[".sentinel.yaml"]}# edited\n` }, frozen(target));
    const run = await promote(repo, target);
    expect(run.outcome).toBe("held");
    if (files) expect(await vote(approver, run)).toMatchObject(refusal(409, "guard_in_force"));
    else expect(run.approval).toBeNull();

    const lifted = await admin.post(`/runs/${run.run_id}/override`, { reason: "Urgent fix" });
    expect(lifted).toMatchObject({ outcome: "awaiting_approval", deployment: null });
    expect((await vote(approver, lifted)).body.run.outcome).toBe("cleared");
  });

  test("holds an approval for a freeze that began after the verdict", async () => {
    const { admin, as } = served;
    const repo = merged();
    const run = await promote(repo, "held");
    await admin.run(eventFor(repo, { pr_id: "1", head_sha: repo.commit(frozen("held")) }));
    expect(await vote(await as("approver"), run)).toMatchObject(refusal(409, "guard_in_force"));
  });

  test("notifies of a run that waits, until the reader has read it", async () => {
    const run = await promote(merged(gateEdit()));
    const [reader, other] = [
      await served.as("viewer", { repos: [run.repo] }),
      await served.as("viewer", { repos: [run.repo] }),
    ];
    const { items } = await reader.get("/notifications?unread=true");
    expect(items).toMatchObject([{ kind: "escalate", run_id: run.run_id, read: false }]);
    await reader.post("/notifications/read", { up_to: items[0].id });
    expect((await reader.get("/notifications?unread=true")).total).toBe(0);
    expect((await other.get("/notifications?unread=true")).total).toBe(1);
  });
});
