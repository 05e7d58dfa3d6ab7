import { execFile, execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { sentinel } from "../../support/cli.ts";
import { eventFor, testGateway } from "../../support/gateway.ts";
import { loopback } from "../../support/loopback.ts";
import { tempDir, tempRepo } from "../../support/repo.ts";
import { available } from "../../support/requires.ts";

const json = JSON.stringify;
const WHEEL = "pytest-9-py3-none-any.whl";
const PACK_PYTEST = `
import importlib.util, io, pathlib, sys, zipfile
with zipfile.ZipFile(packed := io.BytesIO(), "w") as wheel:
    for name in "pytest _pytest py pluggy iniconfig packaging pygments exceptiongroup tomli typing_extensions".split():
        if spec := importlib.util.find_spec(name):
            top = pathlib.Path((spec.submodule_search_locations or [spec.origin])[0])
            for path in top.rglob("*.py") if top.is_dir() else [top]:
                wheel.write(path, path.relative_to(top.parent))
    wheel.writestr("pytest-9.dist-info/METADATA", "Metadata-Version: 2.1\\nName: pytest\\nVersion: 9\\n")
    wheel.writestr("pytest-9.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
    wheel.writestr("pluggy.egg-info", "Name: pluggy\\nVersion: 1\\n")
    wheel.writestr("pytest-9.dist-info/RECORD", "")
sys.stdout.buffer.write(packed.getvalue())
`;

/** An npm registry with one package, and a Python index with this machine's pytest. */
function registries() {
  const rate = { name: "rate", version: "1.0.0" };
  const folder = tempDir({ "package/package.json": json(rate), "package/index.js": "module.exports = 2;" });
  const tarball = execFileSync("tar", ["-czf", "-", "package"], { cwd: folder });
  const integrity = `sha512-${createHash("sha512").update(tarball).digest("base64")}`;
  const wheel = execFileSync("python3", ["-c", PACK_PYTEST], { maxBuffer: 2 ** 26 });
  return loopback(({ url }) => {
    const dist = { integrity, tarball: `${url.origin}/rate/-/rate-1.0.0.tgz` };
    const answers = {
      "/rate": { body: { ...rate, "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": { ...rate, dist } } } },
      "/rate/-/rate-1.0.0.tgz": { body: tarball },
      "/simple/pytest/": { body: `<a href="/${WHEEL}">${WHEEL}</a>`, headers: { "content-type": "text/html" } },
      [`/${WHEEL}`]: { body: wheel },
    };
    return answers[url.pathname] ?? { status: 404 };
  });
}

const member = (name: string, more = "") => `[build-system]
requires = ["uv_build"]
build-backend = "uv_build"
[project]
name = "${name}"
version = "1"
${more}`;

/** Each application's test fails until the library beside it is repaired. */
const monorepo = (registry: string) => ({
  ".gitignore": "node_modules\n.venv\n",
  ".npmrc": `registry=${registry}\n`,
  "package.json": json({ private: true, scripts: { test: "pnpm -r test" } }),
  "pnpm-workspace.yaml": "packages: [apps/*, packages/*]\n",
  "packages/money/package.json": json({ name: "@shop/money", dependencies: { rate: "1.0.0" } }),
  "packages/money/index.js": 'module.exports = require("rate");\n',
  "apps/web/package.json": json({ scripts: { test: "node --test" }, dependencies: { "@shop/money": "workspace:*" } }),
  "apps/web/cart.test.js":
    'require("node:test")("adds", () => require("node:assert").equal(require("@shop/money"), 3));',
  "apps/web/menu.test.js": 'require("node:test")("lists", () => {});',
  "pyproject.toml": `[tool.uv]
workspace.members = ["libs/*", "services/*"]
sources.tax = { workspace = true }
index = [{ url = "${registry}/simple", default = true }]`,
  "libs/tax/pyproject.toml": member("tax"),
  "libs/tax/src/tax/__init__.py": "RATE = 2\n",
  "services/api/pyproject.toml": member("api", 'dependencies = ["tax"]\n[dependency-groups]\ndev = ["pytest"]'),
  "services/api/src/api/__init__.py": "from tax import RATE\n",
  "services/api/tests/test_rate.py": "import api\ndef test_rate():\n    assert api.RATE == 3\n",
  "services/api/tests/test_health.py": "def test_health():\n    pass\n",
});

const hasTools =
  available("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true") &&
  available("python3", "-m", "pytest", "--version") &&
  available("uv", "--version");

test.skipIf(!hasTools)("gates a pnpm and uv monorepo through the sandbox, from a cold cache", async () => {
  const { url, requests } = await registries();
  const repo = tempRepo({ base: monorepo(url) });
  const env = { ...process.env, HOME: tempDir(), npm_config_registry: url, npm_config_update_notifier: "false" };
  await promisify(execFile)("sh", ["-c", "pnpm install --lockfile-only && uv lock"], { cwd: repo.dir, env });
  const { stdout } = await sentinel(["init", "--no-workflow"], { cwd: repo.dir });
  expect(stdout).toMatch(/Found node in apps\/web.*Found pytest in services\/api/s);
  const baseSha = repo.commit({});
  repo.git("checkout", "--quiet", "-b", "change");
  const headSha = repo.commit({
    "packages/money/index.js": 'module.exports = require("rate") + 1;\n',
    "libs/tax/src/tax/__init__.py": "RATE = 3\n",
  });

  const cache = tempDir();
  const config = tempDir({ "repo_config.yaml": `defaults: { package_registries: ["${url}"] }` });
  const { admin } = await testGateway({
    env: { RUNNER_MODE: "sandbox", SENTINEL_CACHE_DIR: cache, SENTINEL_CONFIG_DIR: config },
  });
  requests.length = 0;
  const { run_id } = await admin.run(eventFor({ ...repo, baseSha, headSha }, { pr_id: "1" }));
  const { test_results, decision } = await admin.get(`/runs/${run_id}`);
  expect(test_results.stage_failure).toBeUndefined();
  expect(test_results.cases).toMatchObject([
    { test_id: "apps/web/cart.test.js::adds", status: "passed" },
    { test_id: "services/api/tests/test_rate.py::test_rate", status: "passed" },
  ]);
  expect(decision.decision).toBe("promote");
  expect(requests.map(({ url }) => url.pathname)).toEqual(
    expect.arrayContaining(["/rate/-/rate-1.0.0.tgz", `/${WHEEL}`]),
  );
  expect(
    readdirSync(cache, { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith("/ready")),
  ).toHaveLength(2);
});
