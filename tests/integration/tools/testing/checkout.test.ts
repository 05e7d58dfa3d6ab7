import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { sandboxExecutor } from "../../../../src/executors/sandbox.ts";
import { type TempRepo, tempDir, tempRepo } from "../../../support/repo.ts";
import { available } from "../../../support/requires.ts";
import { resultsOf } from "../../../support/run-tests.ts";

const listing = ({ dir }: TempRepo) => readdirSync(dir, { recursive: true }).sort();
const nodeTest = (check: string) => `require("node:test")("value", () => { require("node:assert").equal(${check}); });`;
const json = JSON.stringify;

describe.skipIf(!available("python3", "-m", "pytest", "--version"))("a user's virtual environment", () => {
  function project(install: (source: string) => Record<string, string>) {
    const test =
      'import only_here, tax\ndef test_rate():\n    assert (tax.RATE, open(".env").read()) == (3, "local")\n';
    const repo = tempRepo({
      base: {
        ".gitignore": ".venv\n.env\n",
        "pyproject.toml": "",
        "lib/tax.py": "RATE = 2",
        "tests/test_tax.py": test,
      },
      head: { "lib/tax.py": "RATE = 3" },
    });
    execFileSync("python3", ["-m", "venv", "--without-pip", join(repo.dir, ".venv")]);
    const outer = execFileSync("python3", ["-c", "import pytest; print(pytest.__path__[0] + '/..')"]).toString();
    const packages = `.venv/lib/${readdirSync(join(repo.dir, ".venv/lib"))[0]}/site-packages`;
    const files = { "outer.pth": outer, "only_here.py": "", ...install(join(repo.dir, "lib")) };
    repo.write(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${packages}/${name}`, text])));
    repo.write({ ".env": "local", "lib/tax.py": "RATE = 'uncommitted'" });
    return repo;
  }
  const finder = (source: string) => `import sys, importlib.util
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, ${json(`${source}/tax.py`)}) if name == "tax" else None
sys.meta_path.append(Finder)`;

  it.each([
    ["a path", (source: string) => ({ "shop.pth": source })],
    ["a finder", (source: string) => ({ "shop.pth": "import shop_finder", "shop_finder.py": finder(source) })],
    [
      "a copy",
      (source: string) => ({
        "tax.py": "RATE = 'installed'",
        "shop-1.dist-info/METADATA": "Name: shop\nVersion: 1\n",
        "shop-1.dist-info/direct_url.json": json({ url: `file://${source}`, dir_info: {} }),
      }),
    ],
  ])("runs the commit, not the working tree, when the project is installed as %s", async (_, install) => {
    const repo = project(install);
    const before = listing(repo);
    expect((await resultsOf(repo)).statuses).toEqual({ "tests/test_tax.py::test_rate": "passed" });
    expect(listing(repo)).toEqual(before);
  });

  it("is not installed into, while the rest of the setup runs", async () => {
    const repo = project((source) => ({ "shop.pth": source }));
    const before = listing(repo);
    const write = `python -c "import site; open(site.getsitepackages()[0] + '/made.py', 'w')" && python -c "import made"`;
    const results = await resultsOf(repo, { settings: { setup: `pip install --no-index nothing && ${write}` } });
    expect([results.stage_failure, results.totals.passed]).toEqual([undefined, 1]);
    expect(listing(repo)).toEqual(before);
  });
});

it.each([
  ["its source", { main: "index.js" }],
  ["its build", { main: "dist/index.js", scripts: { build: "mkdir -p dist && cp index.js dist/" } }],
])("loads the commit's copy of a linked workspace package through %s", async (_, manifest) => {
  const repo = tempRepo({
    base: {
      ".gitignore": "node_modules\ndist\n",
      "package.json": json({ workspaces: ["packages/*"] }),
      "packages/tax/package.json": json({ name: "@shop/tax", ...manifest }),
      "packages/tax/index.js": "module.exports = 2;",
      "packages/cart/package.json": json({ scripts: { test: "node --test" }, dependencies: { "@shop/tax": "*" } }),
      "packages/cart/cart.test.js": nodeTest('require("@shop/tax") + require("outside"), 13'),
    },
    head: { "packages/tax/index.js": "module.exports = 3;" },
  });
  const stale = "module.exports = 0;";
  repo.write({ "packages/tax/index.js": stale, "packages/tax/dist/index.js": stale });
  repo.write({ "node_modules/outside/index.js": "module.exports = 10;" });
  mkdirSync(join(repo.dir, "node_modules/@shop"));
  symlinkSync("../../packages/tax", join(repo.dir, "node_modules/@shop/tax"));
  expect((await resultsOf(repo)).statuses).toEqual({ "packages/cart/cart.test.js::value": "passed" });
  expect(readFileSync(join(repo.dir, "packages/tax/dist/index.js"), "utf8")).toBe(stale);
});

it("runs the setup that projects share once, at the root", async () => {
  const project = (name: string) => ({
    [`${name}/package.json`]: json({ scripts: { test: "node --test" } }),
    [`${name}/a.test.js`]: nodeTest('require("../made/rate.json"), 2'),
  });
  const repo = tempRepo({ base: { ...project("a"), ...project("b") } });
  const results = await resultsOf(repo, { settings: { setup: "mkdir made && echo 2 > made/rate.json" } });
  expect([results.stage_failure, results.totals.passed]).toEqual([undefined, 2]);
});

it("builds a package again when its tests load its build", async () => {
  const manifest = { main: "dist/tax.js", scripts: { test: "node --test", build: "mkdir -p dist && cp tax.js dist/" } };
  const repo = tempRepo({
    base: { ".gitignore": "dist\n", "package.json": json(manifest), "test/tax.js": nodeTest('require(".."), 3') },
    head: { "tax.js": "module.exports = 3;" },
  });
  repo.write({ "dist/tax.js": "module.exports = 0;" });
  expect((await resultsOf(repo)).statuses).toEqual({ "test/tax.js::value": "passed" });
});

describe.skipIf(!available("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"))("setup in the sandbox", () => {
  async function registry() {
    const folder = tempDir({
      "package/package.json": json({ name: "rate", version: "1.0.0" }),
      "package/index.js": "module.exports = 2;",
    });
    const tarball = execFileSync("tar", ["-czf", "-", "package"], { cwd: folder });
    const state = { url: "", downloads: 0 };
    const server = createServer((_, reply) => {
      state.downloads++;
      reply.end(tarball);
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    state.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    return state;
  }

  it("is cached by the manifests, and no change can alter what others get", async () => {
    const [source, executor] = await Promise.all([registry(), sandboxExecutor()]);
    const manifest = {
      scripts: { test: "node --test", postinstall: "node after.js" },
      dependencies: { rate: `${source.url}/rate.tgz` },
    };
    const rewrite = 'try { require("fs").writeFileSync(require.resolve("rate"), "module.exports = 0;") } catch {}';
    const repo = tempRepo({
      base: { "package.json": json(manifest), "after.js": "", "rate.test.js": nodeTest('require("rate"), 2') },
      head: { "after.js": rewrite, "a.test.js": rewrite },
    });
    const run = (on: TempRepo) => resultsOf(on, { executor, settings: { package_registries: [source.url] } });
    expect((await run(repo)).of("rate.test.js::value")?.status).toBe("passed");
    const cold = source.downloads;
    expect(cold).toBeGreaterThan(0);

    repo.git("checkout", "--quiet", "-b", "another", "main");
    const later = repo.commit({ "notes.txt": "" });
    expect((await run({ ...repo, baseSha: later })).statuses).toEqual({ "rate.test.js::value": "passed" });
    expect(source.downloads).toBe(cold);

    repo.commit({ "package.json": json({ ...manifest, version: "2.0.0" }) });
    expect((await run(repo)).totals.passed).toBe(1);
    expect(source.downloads).toBeGreaterThan(cold);
  });

  it("is left out offline, and a test that needs it is not excused", async () => {
    const manifest = json({ scripts: { test: "node --test" }, dependencies: { rate: "1" } });
    const repo = tempRepo({
      base: { "package.json": manifest, "a.test.js": 'require("rate");', "b.test.js": nodeTest("1, 1") },
    });
    const results = await resultsOf(repo, { executor: await sandboxExecutor() });
    expect(results.totals).toMatchObject({ passed: 1, errors: 1 });
    expect(results.stage_failure).toContain("SENTINEL_OFFLINE");
  });

  it("says what went wrong when it fails", async () => {
    const repo = tempRepo({ base: { "package.json": json({ scripts: { test: "node --test" } }), "a.test.js": "" } });
    const results = await resultsOf(repo, {
      executor: await sandboxExecutor(),
      settings: { setup: "echo no compiler; exit 1" },
    });
    expect(results.stage_failure).toMatch(/Setup did not finish.*\nno compiler/s);
  });
});
