import { describe, expect, it } from "vitest";
import { createOutbound } from "../../../../src/gateway/outbound/index.ts";
import { fakeGitHub } from "../../../support/fake-github.ts";
import { message, viewOf } from "./delivery.ts";

async function promotion(env: object = {}) {
  const github = await fakeGitHub();
  const view = viewOf(github.cloneUrl, { deploys: true });
  const row = message({ ...github.env, ...env }, "promotion");
  const posts = () => github.requests.filter(({ method }) => method === "POST").length;
  return { github, view, row, posts, outcome: async () => (await row.send(view)).outcome };
}

describe("a promotion", () => {
  it("dispatches the default branch's workflow with the commit and the target", async () => {
    const { github, row, view } = await promotion();
    expect(await row.send(view)).toEqual({
      outcome: "delivered",
      detail: "Started deploy.yml: https://github.example/runs/1",
    });
    const inputs = { sha: "a".repeat(40), environment: "test", sentinel_run: "run-1" };
    expect(github.dispatches).toMatchObject([{ ref: "main", inputs }]);
  });

  it("reaches a server that knows no return_run_details", async () => {
    const { github, outcome } = await promotion();
    github.failNext(/dispatches/, { status: 422, body: { message: '"return_run_details" is not a permitted key.' } });
    expect(await outcome()).toBe("delivered");
    expect(github.dispatches).toHaveLength(1);
  });

  it.each([["hang up" as const], [{ status: 502 }]])("is found, not sent again, after %j", async (fault) => {
    const { github, outcome, posts } = await promotion();
    github.failNext(/dispatches/, fault, { afterActing: true });
    expect([await outcome(), await outcome(), posts()]).toEqual(["retry", "delivered", 1]);
  });

  it("is not sent again after a crash that left only the memo, and fails if no run shows", async () => {
    const { row, view, outcome, posts } = await promotion();
    row.memo = new Date().toISOString();
    expect(await outcome()).toBe("retry");
    row.memo = new Date(Date.now() - 180_000).toISOString();
    expect(await row.send(view)).toMatchObject({
      outcome: "failed",
      detail: expect.stringContaining("not sent again"),
    });
    expect(posts()).toBe(0);
  });

  it("is not sent until the memo is safe", async () => {
    const { github, view, posts } = await promotion();
    const remember = () => Promise.reject(new Error("The database is down."));
    const delivery = await createOutbound(github.env).deliver("promotion", view, { attempt: 1, memo: null, remember });
    expect([delivery.outcome, posts()]).toEqual(["retry", 0]);
  });

  it("is sent again after a rate limit, which GitHub did not act on", async () => {
    const { github, outcome } = await promotion();
    github.failNext(/dispatches/, { status: 429, headers: { "retry-after": "0" } });
    expect([await outcome(), await outcome(), github.dispatches.length]).toEqual(["retry", "delivered", 1]);
  });

  it("fails when the workflow does not exist, or the repository is not on GitHub", async () => {
    const { view, outcome, github } = await promotion();
    view.document.inputs.settings.deploy_workflow = "missing.yml";
    expect(await outcome()).toBe("failed");
    const elsewhere = await message(github.env, "promotion").send(viewOf("/srv/shop", { deploys: true }));
    expect(elsewhere).toMatchObject({ outcome: "failed", detail: expect.stringContaining("no GitHub credentials") });
  });

  it("is only recorded under SIMULATE_CICD", async () => {
    const { github, row, view } = await promotion({ SIMULATE_CICD: "true" });
    expect(await row.send(view)).toMatchObject({ outcome: "delivered", simulated: true });
    expect(github.requests).toEqual([]);
  });
});
