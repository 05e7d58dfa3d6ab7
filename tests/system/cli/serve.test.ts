import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sentinel } from "../../support/cli.ts";
import { merged, projectTesting } from "../../support/gateway/changes.ts";
import { eventFor, eventually, prepareDataDir, serveProcess, startTestGateway } from "../../support/gateway.ts";
import { gatewayClient } from "../../support/gateway-client.ts";
import { loopback } from "../../support/loopback.ts";
import { emptyDatabase, hasPostgres, sqlOn } from "../../support/postgres.ts";
import { tempDir } from "../../support/repo.ts";

/** Serves a repository over git's plain HTTP protocol, to the holder of `token`. */
function privateRemote(repo: ReturnType<typeof merged>, token: string) {
  repo.git("update-server-info");
  return loopback(({ url, headers }) => {
    if (headers.authorization !== `Basic ${btoa(`x-access-token:${token}`)}`) return { status: 401 };
    const file = join(repo.dir, ".git", url.pathname.replace("/shop.git/", ""));
    return existsSync(file) ? { body: readFileSync(file) } : { status: 404 };
  });
}

test("resumes from its checkpoint after kill -9, keeps its folder to itself, and leaks no credential", async () => {
  const [dataDir, gitToken, seen] = [await prepareDataDir(tempDir()), randomUUID(), join(tempDir(), "seen")];
  // The first time, the test notes its variables and waits until its folder is gone.
  const repo = merged(
    projectTesting(`
      const fs = await import("node:fs");
      if (fs.existsSync(${JSON.stringify(seen)})) return;
      fs.writeFileSync(${JSON.stringify(seen)}, JSON.stringify(process.env));
      while (fs.existsSync("package.json")) await new Promise((resolve) => setTimeout(resolve, 100));`),
  );
  const remote = await privateRemote(repo, gitToken);
  const env = { GW_GIT_TOKEN_ACME_SHOP: gitToken };
  const first = await serveProcess(dataDir, { env });
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const source = { url: `${remote.url}/shop.git`, name: "acme/shop", default_branch: "main" };
  await first.admin.post("/deployments", { repo: source.name, env: "test", commit: repo.baseSha });
  const runId = await first.admin.submit({ ...eventFor(repo, { branch: "main" }), repo: source });
  await eventually(() => existsSync(seen));

  await expect(serveProcess(dataDir)).rejects.toThrow("is in use by another Sentinel process");
  await first.kill("SIGKILL");
  const second = await serveProcess(dataDir, { env });
  expect(await second.admin.finished(runId)).toMatchObject({ decision: "promote", deployment: { run_id: runId } });
  const starts = (await second.admin.events(runId)).flatMap((event) =>
    event.type === "agent_message" && event.progress.status === "started" ? event.invoked : [],
  );
  expect(["change", "select", "run"].map((stage) => starts.filter((each) => each === stage).length)).toEqual([1, 1, 2]);
  expect(readdirSync(join(dataDir, "workspaces"))).toEqual([]);
  expect(await second.kill("SIGTERM")).toBe(0);

  const log = first.log() + second.log();
  const lines = log.trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ run_id: runId, decision: "promote" }),
  );
  for (const secret of [gitToken, btoa(`x-access-token:${gitToken}`), second.admin.token]) {
    expect(log + readFileSync(seen)).not.toContain(secret);
    expect(spawnSync("grep", ["-rqF", secret, dataDir]).status).toBe(1);
  }
}, 300_000);

test.each([
  [{ SENTINEL_TOKEN: "" }, /Set SENTINEL_TOKEN/],
  [{ RUNNER_MODE: "docker" }, /RUNNER_MODE must be one of sandbox/],
  [{ GW_WORKERS: "many" }, /GW_WORKERS must be a whole number/],
  [{ DATABASE_URL: "mysql://shop" }, /must start with postgres/],
])("does not start with %j", async (env, message) => {
  await expect(startTestGateway({ env })).rejects.toThrow(message);
});

test("says how to opt in to the host where the sandbox cannot start", async () => {
  const env = { PATH: tempDir(), SENTINEL_TOKEN: randomUUID() };
  const { code, stderr } = await sentinel(["serve", "--port", "0", "--data-dir", tempDir()], { env });
  expect([code, stderr]).toEqual([2, expect.stringContaining("RUNNER_MODE=host")]);
});

test.runIf(hasPostgres())(
  "issues and revokes tokens, and finds a row removed from the audit log",
  async ({ onTestFinished }) => {
    const DATABASE_URL = await emptyDatabase();
    const direct = (...args: string[]) => sentinel(args, { env: { DATABASE_URL } });
    const issued = await direct(
      "token",
      "create",
      "admin-1",
      "--role",
      "admin",
      "--expires-in-days",
      "30",
      "--email",
      "Admin-1@example.com",
    );
    const SENTINEL_TOKEN = issued.stdout.trim();

    const { url, close } = await startTestGateway({ env: { DATABASE_URL, SENTINEL_TOKEN: "" } });
    onTestFinished(close);
    expect((await gatewayClient(url, SENTINEL_TOKEN).get("/whoami")).emails).toEqual(["admin-1@example.com"]);
    const remote = (...args: string[]) => sentinel([...args, "--url", url], { env: { SENTINEL_TOKEN } });
    expect((await remote("token", "list")).stdout).toMatch(/^\S+\tadmin-1\tadmin\t\*\tuntil \S+\n$/);
    expect(await remote("verify", "--audit")).toMatchObject({ code: 0, stdout: expect.stringContaining("is sound") });
    expect((await remote("token", "revoke", "admin-1")).code).toBe(0);
    expect(await remote("token", "list")).toMatchObject({ code: 2, stderr: expect.stringContaining("valid token") });

    await sqlOn(DATABASE_URL, "alter table audit_events disable trigger all; delete from audit_events where id = 1");
    expect(await direct("verify", "--audit")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("row 1 was removed"),
    });
  },
  300_000,
);
