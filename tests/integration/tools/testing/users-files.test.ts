import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import { createServer, type Socket } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { usersVariables } from "../../../../src/executors/variables.ts";
import { openRepository } from "../../../../src/git/repository.ts";
import { contentsOf } from "../../../../src/tools/testing/checkout/copies.ts";
import { BINARY } from "../../../support/cli.ts";
import { type Files, tempDir, tempRepo } from "../../../support/repo.ts";
import { available } from "../../../support/requires.ts";
import { resultsOf } from "../../../support/run-tests.ts";

const json = JSON.stringify;
const PASSED = { "a.test.js::value": "passed" };
const many = (folder: string, count: number): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`${folder}/${index}`, ""]));

function shop(body: string, base: Files = {}) {
  const test = `const fs = require("fs"), { equal } = require("assert"); require("node:test")("value", async () => { ${body} });`;
  const ignored = "node_modules\nuploads/\n*.db\n.env\ndata\n";
  const manifest = json({ scripts: { test: "node --test" } });
  return tempRepo({
    base: { ".gitignore": ignored, "package.json": manifest, "a.test.js": test, ...base },
    head: { "b.js": "" },
  });
}

it("lets a test clear a folder of 20,001 ignored files and truncate a 201 MB one, and the user's stay", async () => {
  const repo = shop(`equal(fs.readdirSync("uploads").length, 20001); equal(fs.statSync("dev.db").size, 201 * 2 ** 20);
    for (const name of fs.readdirSync("uploads")) fs.rmSync("uploads/" + name);
    fs.truncateSync("dev.db");`);
  repo.write({ ...many("uploads", 20_001), "dev.db": "" });
  truncateSync(join(repo.dir, "dev.db"), 201 * 2 ** 20);
  expect((await resultsOf(repo)).statuses).toEqual(PASSED);
  expect([readdirSync(join(repo.dir, "uploads")).length, statSync(join(repo.dir, "dev.db")).size]).toEqual([
    20_001,
    201 * 2 ** 20,
  ]);
});

it("leaves out what is too large to copy, and does not excuse a test that needs it", async () => {
  const repo = shop('fs.statSync("dev.db");');
  repo.write({ "dev.db": "" });
  truncateSync(join(repo.dir, "dev.db"), 3 * 2 ** 30);
  const { cases, stage_failure } = await resultsOf(repo);
  expect([cases, stage_failure]).toMatchObject([[{ excused: false }], expect.stringMatching(/dev.db is too large/)]);
});

it("gives a copy for each link that leads out of the checkout", async () => {
  const paths = [".env", "data/rate", "uploads/back", "committed", "node_modules/linked/rate"];
  const repo = shop(
    `for (const path of ${json(paths)}) { equal(fs.readFileSync(path, "utf8"), "mine"); fs.writeFileSync(path, ""); }`,
  );
  const outside = tempDir({ env: "mine", "data/rate": "mine", committed: "mine", "linked/rate": "mine" });
  symlinkSync(join(outside, "committed"), join(repo.dir, "committed"));
  repo.commit({ "own.db": "mine" });
  for (const folder of ["uploads", "node_modules"]) mkdirSync(join(repo.dir, folder));
  const links = { ".env": join(outside, "env"), data: join(outside, "data"), "uploads/back": join(repo.dir, "own.db") };
  for (const [path, target] of Object.entries({ ...links, "node_modules/linked": join(outside, "linked") }))
    symlinkSync(target, join(repo.dir, path));
  expect((await resultsOf(repo)).statuses).toEqual(PASSED);
  expect(paths.map((path) => readFileSync(join(repo.dir, path), "utf8"))).toEqual(paths.map(() => "mine"));
});

describe.each([
  ["few packages", 0],
  ["many packages, of which a copy is kept", 1001],
])("with %s", (_, count) => {
  it("a test's writes reach neither the user's packages, nor their store, nor a later run", async () => {
    const repo = shop(`equal(require("rate"), Number(fs.readFileSync(".env", "utf8")));
      equal(fs.existsSync("node_modules/rate/added"), false);
      fs.writeFileSync("node_modules/rate/added", "");
      fs.writeFileSync(require.resolve("rate"), "module.exports = 0;");`);
    const [store, folder] = [tempDir({ rate: "module.exports = 1;" }), "node_modules/.pnpm/rate@1/node_modules/rate"];
    repo.write({ ...many("node_modules/filler", count), [`${folder}/package.json`]: "{}", ".env": "1" });
    linkSync(join(store, "rate"), join(repo.dir, folder, "index.js"));
    symlinkSync(folder.replace("node_modules/", ""), join(repo.dir, "node_modules/rate"));
    for (const _run of [1, 2]) expect((await resultsOf(repo)).statuses).toEqual(PASSED);
    expect(readFileSync(join(store, "rate"), "utf8")).toBe("module.exports = 1;");
    expect(existsSync(join(repo.dir, folder, "added"))).toBe(false);
  });

  it("a third-party package that imports one of the project's gets the commit's", async () => {
    const repo = shop('equal(require("plugin"), 1);', { "packages/tax/index.js": "module.exports = 1;" });
    repo.write({ ...many("node_modules/filler", count), "packages/tax/index.js": "module.exports = 0;" });
    repo.write({ "node_modules/plugin/index.js": 'module.exports = require("tax");' });
    symlinkSync("../packages/tax", join(repo.dir, "node_modules/tax"));
    expect((await resultsOf(repo)).statuses).toEqual(PASSED);
  });
});

it("keeps pnpm from the user's packages when it installs before a script, as version 12 does unasked", async () => {
  const repo = shop('require("child_process").execSync("pnpm run build"); equal(require("rate"), 1);', {
    "package.json": json({ scripts: { build: "true", test: "node --test" }, dependencies: { rate: "file:rate" } }),
    "pnpm-workspace.yaml": json({ verifyDepsBeforeRun: "install", offline: true, storeDir: tempDir() }),
    "rate/package.json": json({ name: "rate", version: "1.0.0" }),
    "rate/index.js": "module.exports = 1;",
  });
  execFileSync("pnpm", ["install"], { cwd: repo.dir });
  const state = () => contentsOf(join(repo.dir, "node_modules")).stamp;
  const before = state();
  expect((await resultsOf(repo)).statuses).toEqual(PASSED);
  expect(state()).toBe(before);
});

it.skipIf(!available("python3", "-m", "pytest", "--version"))(
  "runs in a copy of the virtual environment, its scripts too",
  async () => {
    const test = `import rate, subprocess
def test_rate():
    assert rate.VALUE == 1
    subprocess.run(["spoil"], check=True)
    assert open(rate.__file__).read() == ""`;
    const repo = tempRepo({ base: { ".gitignore": ".venv\n", "pytest.ini": "", "test_a.py": test } });
    execFileSync("python3", ["-m", "venv", "--without-pip", join(repo.dir, ".venv")]);
    const packages = `.venv/lib/${readdirSync(join(repo.dir, ".venv/lib"))[0]}/site-packages`;
    repo.write({
      [`${packages}/outer.pth`]: execFileSync("python3", ["-c", "import pytest; print(pytest.__path__[0] + '/..')"]),
      [`${packages}/rate.py`]: "VALUE = 1",
      ".venv/bin/spoil": `#!${repo.dir}/.venv/bin/python\nimport rate\nopen(rate.__file__, "w")`,
    });
    execFileSync("chmod", ["+x", join(repo.dir, ".venv/bin/spoil")]);
    expect((await resultsOf(repo)).statuses).toEqual({ "test_a.py::test_rate": "passed" });
    expect(readFileSync(join(repo.dir, packages, "rate.py"), "utf8")).toBe("VALUE = 1");
  },
);

it("gives tests no credential of a CI system, and all else that describes the job", () => {
  const token = "t".repeat(20);
  const identity = ["eyJh", Buffer.from(json({ job_id: "1" })).toString("base64url"), "c2ln"].join(".");
  const named =
    `CI_JOB_TOKEN CI_JOB_JWT_V2 CI_REGISTRY_PASSWORD CI_DEPLOY_PASSWORD SYSTEM_ACCESSTOKEN CIRCLE_OIDC_TOKEN_V2
    BUILDKITE_AGENT_ACCESS_TOKEN BITBUCKET_STEP_OIDC_TOKEN DRONE_NETRC_PASSWORD GITHUB_TOKEN GH_TOKEN`.split(/\s+/);
  const secret = { ...Object.fromEntries(named.map((name) => [name, token])), VAULT_ID: identity };
  const hidden = { ...secret, CI_REPOSITORY_URL: `https://gitlab-ci-token:${token}@example.com/shop.git` };
  const kept = { CI_JOB_ID: "1", CI_COMMIT_AUTHOR: "a", GITHUB_SHA: "b", CI_DB_PASSWORD: "c", STRIPE_TEST_KEY: "d" };
  for (const [name, value] of Object.entries({ ...hidden, ...kept })) vi.stubEnv(name, value);
  const given = usersVariables();
  expect(Object.keys(hidden).filter((name) => name in given)).toEqual([]);
  expect(given).toMatchObject(kept);
});

describe("a check that is killed", () => {
  it("leaves no test running, detached or not, and no file", async () => {
    const [temp, socket] = [tempDir(), join(tempDir(), "socket")];
    const stay = `require("net").connect(${json(socket)})`;
    const detach = process.platform === "linux";
    const repo =
      shop(`require("child_process").spawn("sh", ["-c", 'node -e "$0" &', ${json(stay)}], { detached: ${detach} });
      ${stay}; await new Promise(() => {});`);
    repo.write({ ".env": "mine", "a.test.js": `${readFileSync(join(repo.dir, "a.test.js"))}\n` });
    const clients: Socket[] = [];
    const server = createServer((client) => clients.push(client.resume())).listen(socket);
    onTestFinished(() => {
      for (const client of clients) client.destroy();
      server.close();
    });
    const check = spawn(process.execPath, [BINARY, "check"], {
      cwd: repo.dir,
      env: { ...process.env, TMPDIR: temp },
      stdio: "ignore",
    });
    while (clients.length < 2) await once(server, "connection");
    check.kill("SIGKILL");
    await Promise.all(clients.map((client) => once(client, "close")));
    await expect.poll(() => readdirSync(temp), { timeout: 20_000 }).toEqual([]);
  });

  it("is swept up by the next run, which leaves a live run's folder alone", async () => {
    const [temp, { dir }] = [tempDir(), tempRepo()];
    const module = json(join(BINARY, "../../git/repository.js"));
    const open = `import(${module}).then((git) => git.openRepository(${json(dir)}, ${json(temp)}))`;
    const live = await openRepository(dir, temp);
    execFileSync(process.execPath, ["-e", open]);
    expect(readdirSync(temp)).toHaveLength(2);
    await (await openRepository(dir, temp)).close();
    expect(readdirSync(temp).map((name) => join(temp, name))).toEqual([live.tempDir]);
  });
});
