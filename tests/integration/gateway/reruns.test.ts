import { describe, expect, test } from "vitest";
import type { RunStatus } from "../../../src/contracts/api/index.ts";
import { frozen, gateEdit, merged } from "../../support/gateway/changes.ts";
import { deployedTo, refusal, vote } from "../../support/gateway/releases.ts";
import { eventFor, eventually, sharedGateway } from "../../support/gateway.ts";
import { gatewayOnGitHub } from "../../support/github-gateway.ts";
import { tempDir, writeFiles } from "../../support/repo.ts";

describe("only a request moves an environment back", () => {
  const served = sharedGateway();
  const rerun = async ({ run_id }: RunStatus, client = served.admin) =>
    served.admin.finished((await client.post(`/runs/${run_id}/rerun`)).run_id);
  const idle = (why: RegExp) => ({ advisory: expect.stringMatching(why), deployment: null });

  test("a rerun of an old promotion is judged in the asker's name, and leaves the target and its approval alone", async () => {
    const { repo, next, promote, running } = await deployedTo(served.admin);
    const [old, latest] = [await promote(next()), await promote(next())];
    const waiting = await promote(repo.commit(gateEdit()));
    const asker = await served.as("approver", { name: "asker-1" });
    expect(await rerun(old, asker)).toMatchObject({ ...idle(/never moves test backwards/), requested_by: "asker-1" });
    expect(await rerun(latest)).toMatchObject(idle(/already runs/));
    expect(await running()).toBe(latest.head_sha);
    expect((await served.admin.status(waiting.run_id)).approval?.status).toBe("pending");
  });

  test("a rerun does not undo a rollback, but does retry a deployment that failed", async () => {
    const { repo, next, promote, running } = await deployedTo(served.admin);
    const undone = await promote(next());
    await promote(repo.baseSha);
    expect(await rerun(undone)).toMatchObject(idle(/has left it/));
    const failed = await promote(next());
    await served.admin.post(`/runs/${failed.run_id}/deployment`, { status: "failed" });
    expect(await rerun(failed)).toMatchObject({ advisory: null, outcome: "cleared" });
    expect(await running()).toBe(failed.head_sha);
  });

  test("a rerun goes ahead of neither a later commit's approval, nor by itself of an earlier one's", async () => {
    const { admin } = served;
    const { repo, next, promote } = await deployedTo(admin);
    const [first, second] = [next(), repo.commit(gateEdit())];
    const failing = async (head: string) => {
      const run = await promote(head);
      await admin.post(`/runs/${run.run_id}/deployment`, { status: "failed" });
      return run;
    };
    const [earlier, later] = [await failing(first), await failing(repo.commit({ ".sentinel.yaml": null }))];
    const waiting = await promote(second);
    expect(await rerun(earlier)).toMatchObject(idle(/waits for approval/));
    expect(await rerun(later)).toMatchObject({ decision: "promote", outcome: "awaiting_approval", deployment: null });
    expect((await admin.status(waiting.run_id)).approval?.status).toBe("pending");
  });

  test("a rerun of a pull request leaves the approval of its other run alone", async () => {
    const { repo, event } = await deployedTo(served.admin);
    repo.git("checkout", "--quiet", "-b", "topic");
    const head = repo.commit(gateEdit());
    const check = () => served.admin.run(event(head, { pr_id: "1" }));
    const [first, second] = [await check(), await check()];
    expect(await served.admin.call("POST", `/runs/${first.run_id}/rerun`)).toMatchObject(
      refusal(409, "already_waiting"),
    );
    expect(await rerun(second)).toMatchObject({ outcome: "awaiting_approval" });
  });

  test("a branch's check does not become a deployment once the branch is merged and deleted", async () => {
    const { repo, next, event, running } = await deployedTo(served.admin);
    repo.git("checkout", "--quiet", "-b", "topic");
    const head = next();
    const check = await served.admin.run(event(head, { branch: "topic" }));
    repo.git("branch", "--move", "--force", "topic", "main");
    expect(await rerun(await rerun(check))).toMatchObject(idle(/could deploy nothing/));
    const push = event(head, { branch: "topic", base_sha: "0".repeat(40), author: "author-1" });
    expect(await served.admin.run({ ...push, source: "github" })).toMatchObject({ kind: "branch" });
    expect(await running()).toBe(repo.baseSha);
  });

  test("a late push and a job that is run again move nothing back, while a dispatch does", async () => {
    const { admin } = served;
    const { next, event, promote, running } = await deployedTo(admin);
    const [old, latest] = [next(), next()];
    await promote(latest);
    const push = { ...event(old, { author: "author-1" }), source: "github" as const };
    expect(await admin.run(push)).toMatchObject(idle(/A push never/));
    const again = { ...event(old), source: "github" as const, rerun_by: "asker-1" };
    expect(await admin.run(again)).toMatchObject({ ...idle(/A rerun never/), requested_by: "asker-1" });
    expect(await running()).toBe(latest);
    await admin.run({ ...event(old), source: "github" });
    expect(await running()).toBe(old);
  });

  test("a freeze lets a rollback through, and neither the way forward again nor a commit that never ran", async () => {
    const { repo, name, next, promote, record, running } = await deployedTo(served.admin);
    const [skipped, latest] = [next(), next()];
    await promote(latest);
    repo.commit(frozen("test"));
    const held = { outcome: "held", blocked_by: ["freeze"], deployment: null };
    expect(await promote(skipped)).toMatchObject(held);
    expect(await promote(repo.baseSha)).toMatchObject({ outcome: "cleared", deployment: { rollback: true } });
    expect(await promote(latest)).toMatchObject(held);
    expect(await running()).toBe(repo.baseSha);

    expect([(await record(latest)).rollback, (await record(repo.baseSha)).rollback], name).toEqual([false, true]);
  });

  test("a first promotion is judged on the whole tree, whatever base it posts", async () => {
    const repo = merged(undefined, gateEdit());
    const run = await served.admin.run(eventFor(repo, { branch: "main", base_sha: repo.baseSha }));
    expect(run).toMatchObject({ outcome: "awaiting_approval", advisory: null, deployment: null });
    expect((await served.admin.get(`/runs/${run.run_id}`)).change_profile.files).toHaveLength(2);
  });

  test("a rejection is shown to the next approver, and a kinder verdict does not overrule it", async () => {
    const { admin, as } = served;
    const { repo, next, promote, record } = await deployedTo(admin);
    const [edited, head] = [repo.commit(gateEdit()), next()];
    const first = await promote(head);
    await vote(await as("approver", { name: "rejecter-1" }), first, "reject", "It drops the index");
    const rejections = [
      { run_id: first.run_id, approver: "rejecter-1", comment: "It drops the index", to_env: "test" },
    ];
    expect(await rerun(first)).toMatchObject({ rejections, approval: { rejections } });

    await record(edited);
    const again = await promote(head);
    expect(again).toMatchObject({ decision: "promote", outcome: "awaiting_approval", rejections });
    expect((await vote(await as("approver"), again)).body.run.outcome).toBe("cleared");
    expect(await promote(next())).toMatchObject({ outcome: "cleared", rejections: [] });
  });
});

test("neither a webhook that comes late nor a dispatch that GitHub delayed undoes a later deployment", async () => {
  const site = await gatewayOnGitHub({ settings: "deploy_workflow: deploy.yml\n" });
  const { admin, github, repo } = site;
  const record = (commit: string) => admin.post("/deployments", { repo: "acme/shop", env: "test", commit });
  const pushed = async (after: string) => (await site.webhook("push", { ref: "refs/heads/main", after })).run_id;
  await record(repo.baseSha);
  const [first, second, hotfix] = ["a.md", "b.md", "c.md"].map((file) => site.push("main", { [file]: "x" }));
  let refuse = (_: { status: number; headers: Record<string, string> }) => {};
  github.failNext(/dispatches/, new Promise((resolve) => (refuse = resolve)));
  const delayed = await pushed(second!);
  await eventually(() => github.requests.some(({ url }) => url.pathname.endsWith("/dispatches")));
  await record(hotfix!);
  refuse({ status: 429, headers: { "retry-after": "0" } });
  expect((await site.settled(delayed)).deployment).toMatchObject({
    status: "failed",
    detail: expect.stringContaining("moved on"),
  });
  expect((await site.settled(await pushed(first!))).advisory).toContain("A push never");
  expect(github.dispatches).toEqual([]);
});

test("a dispatch that GitHub delayed meets a freeze that the operator has added since", async () => {
  const SENTINEL_CONFIG_DIR = tempDir();
  const site = await gatewayOnGitHub({ settings: "deploy_workflow: deploy.yml\n", env: { SENTINEL_CONFIG_DIR } });
  const { github } = site;
  let refuse = (_: { status: number; headers: Record<string, string> }) => {};
  await site.admin.post("/deployments", { repo: "acme/shop", env: "test", commit: site.repo.baseSha });
  github.failNext(/dispatches/, new Promise((resolve) => (refuse = resolve)));
  const { run_id } = await site.webhook("push", { ref: "refs/heads/main", after: site.push("main", { "a.md": "x" }) });
  await eventually(() => github.requests.some(({ url }) => url.pathname.endsWith("/dispatches")));
  writeFiles(SENTINEL_CONFIG_DIR, { "repo_config.yaml": `defaults:\n  ${frozen("test")[".sentinel.yaml"]}` });
  refuse({ status: 429, headers: { "retry-after": "0" } });
  expect((await site.settled(run_id)).deployment?.detail).toContain("test is frozen");
  expect(github.dispatches).toEqual([]);
});
