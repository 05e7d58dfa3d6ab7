import { describe, expect, it } from "vitest";
import { sessions } from "../../../../src/db/schema/sessions.ts";
import { databaseKinds, eventFor, sharedGateway } from "../../../support/gateway.ts";
import { SHOP } from "../../../support/hostile-change.ts";
import { tempDir, tempRepo } from "../../../support/repo.ts";

const JSON_TYPE = { "Content-Type": "application/json" };

describe.each(databaseKinds())("the dashboard's routes, on the %s database", (database) => {
  const served = sharedGateway({ database });
  const api = (path: string, headers = {}, body?: unknown) =>
    fetch(`${served.url}/api/v1${path}`, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });

  async function signIn(token: string, headers = {}) {
    const reply = await api("/session", { ...JSON_TYPE, ...headers }, { token });
    const setCookie = reply.headers.get("Set-Cookie") ?? "";
    return { setCookie, Cookie: setCookie.split(";")[0]!, csrf: ((await reply.json()) as any).csrf_token };
  }

  it("serves the pages under a strict policy, and leaves other paths to the API", async () => {
    const page = await fetch(`${served.url}/runs/any`);
    expect(page.headers.get("Content-Security-Policy")).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(page.headers.get("Content-Security-Policy")).not.toContain("unsafe");
    const script = await fetch(served.url + /src="(.*?)"/.exec(await page.text())![1]);
    expect([script.status, script.headers.get("Content-Encoding")]).toEqual([200, "gzip"]);
    const again = await fetch(script.url, { headers: { "If-None-Match": script.headers.get("ETag")! } });
    expect(again.status).toBe(304);
    expect((await fetch(`${served.url}/assets/..%2f..%2f..%2fpackage.json`)).status).toBe(404);
  });

  it("serves the rule reference to anyone, with no script allowed", async () => {
    const page = await fetch(`${served.url}/rules`);
    expect(page.headers.get("Content-Security-Policy")).toMatch(/^default-src 'none'; style-src/);
    expect(await page.text()).toContain('id="sql-injection"');
  });

  it("keeps the session in a cookie that scripts, other sites and the database cannot read", async () => {
    const { setCookie, Cookie } = await signIn(served.admin.token);
    expect(setCookie).toMatch(/HttpOnly.*SameSite=Strict/);
    expect(setCookie).not.toContain(served.admin.token);
    expect(JSON.stringify(await served.gateway.db.select().from(sessions))).not.toContain(Cookie.split("=")[1]);
    expect(await (await api("/whoami", { Cookie })).json()).toMatchObject({ role: "admin" });
    expect((await signIn(served.admin.token, { "X-Forwarded-Proto": "https" })).setCookie).toMatch(/^__Host-.*Secure/);
  });

  it("refuses a wrong token, and a sign-in that a form could have posted", async () => {
    expect((await api("/session", JSON_TYPE, { token: "wrong" })).status).toBe(401);
    expect((await api("/session", { "Content-Type": "text/plain" }, { token: served.admin.token })).status).toBe(415);
  });

  it("changes nothing without the session's own CSRF token", async () => {
    const [{ Cookie, csrf }, other] = [await signIn(served.admin.token), await signIn(served.admin.token)];
    const issue = async (headers = {}) =>
      (await api("/tokens", { ...JSON_TYPE, Cookie, ...headers }, { name: "viewer-1", role: "viewer" })).status;
    expect(await issue()).toBe(403);
    expect(await issue({ "X-CSRF-Token": other.csrf })).toBe(403);
    expect(await issue({ "X-CSRF-Token": csrf })).toBe(201);
  });

  it("ends a session on sign-out, revocation, expiry and a new SENTINEL_TOKEN", async () => {
    const { config, db } = served.gateway;
    const endings = [
      ({ Cookie, csrf }: any) => api("/logout", { Cookie, "X-CSRF-Token": csrf }, {}),
      ({ id }: any) => served.admin.call("DELETE", `/tokens/${id}`),
      () => db.update(sessions).set({ expires_at: new Date(0).toISOString() }),
      () => Object.assign(config, { adminToken: "another" }),
    ];
    for (const end of endings) {
      const { id, token } = await served.admin.post("/tokens", { name: "viewer-2", role: "viewer" });
      const session = await signIn(token);
      expect((await api("/runs", { Cookie: session.Cookie })).status).toBe(200);
      await end({ id, ...session });
      expect((await api("/runs", { Cookie: session.Cookie })).status, String(end)).toBe(401);
    }
    config.adminToken = served.admin.token;
  });

  it("adds up decisions, approvals and flaky tests, within the caller's repositories", async () => {
    const marker = JSON.stringify(`${tempDir()}/failed-once`);
    const flaky = `const fs = require("node:fs");
const test = require("node:test");
require("../src/price.js");
test("steady", () => {});
test("wobbles", () => { if (!fs.existsSync(${marker})) { fs.writeFileSync(${marker}, ""); throw new Error("once"); } });
`;
    const head = { "src/price.js": "exports.total = (unit, count) => count * unit;\n" };
    const repo = tempRepo({ base: { ...SHOP, "test/flaky.test.js": flaky }, head });
    const promoted = await served.admin.run(eventFor(repo, { pr_id: "1" }));
    const headSha = repo.commit({ "src/price.js": SHOP["src/price.js"], ".sentinel.yaml": "max_batch_commits: 5\n" });
    const { approval } = await served.admin.run(eventFor({ ...repo, headSha }, { pr_id: "2" }));
    await (await served.as("approver")).post(`/approvals/${approval!.id}`, { action: "approve" });

    const { days, approvals, flaky: tests } = await served.admin.get("/trends?days=7");
    const total = (key: string) => days.reduce((sum: number, day: any) => sum + day[key], 0);
    expect(days).toHaveLength(7);
    expect(["promote", "hold", "escalate"].map(total)).toEqual([1, 0, 1]);
    expect(total("test_seconds")).toBeGreaterThan(0);
    expect(approvals).toEqual({ answered: 1, median_seconds: expect.any(Number), p90_seconds: expect.any(Number) });
    const { repo: name, run_id, created_at } = promoted;
    expect(tests).toEqual([
      { repo: name, test_id: "test/flaky.test.js::wobbles", runs: 1, run_id, last_at: created_at },
    ]);

    const outsider = await (await served.as("viewer", { repos: ["other"] })).get("/trends");
    expect(outsider).toMatchObject({ approvals: { answered: 0, median_seconds: null }, flaky: [] });
    expect(outsider.days.filter((day: any) => day.promote + day.escalate > 0)).toEqual([]);
  });
});
