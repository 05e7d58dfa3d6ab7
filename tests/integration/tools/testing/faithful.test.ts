import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { hostExecutor } from "../../../../src/executors/host.ts";
import { allows } from "../../../../src/tools/testing/checkout/pins.ts";
import { type Files, gitIn, type TempRepo, tempDir, tempRepo } from "../../../support/repo.ts";
import { available } from "../../../support/requires.ts";
import { resultsOf } from "../../../support/run-tests.ts";

const json = JSON.stringify;
const nodeTest = (check: string) => `require("node:test")("value", () => { require("node:assert").equal(${check}); });`;
const manifest = (more = {}) => json({ name: "shop", scripts: { test: "node --test" }, ...more });
const VALUE = "a.test.js::value";
const BLAMED = { status: "failed", attribution: "change", excused: false };
const EXCUSED = { attribution: "pre_existing", excused: true };
const hasPytest = available("python3", "-m", "pytest", "--version");

describe("a change to Node's packages", () => {
  const rate = (version: string, folder: string): Files => ({
    [`${folder}/package.json`]: json({ name: "rate", version }),
    [`${folder}/index.js`]: `module.exports = ${Number.parseInt(version, 10)};`,
  });
  function asks(version: string, url?: string): Files {
    const dependencies = { rate: version };
    const entry = { version, resolved: url && `${url}/rate/-/rate-${version}.tgz` };
    const packages = { "": { name: "shop", dependencies }, "node_modules/rate": entry };
    return { "package.json": manifest({ dependencies }), "package-lock.json": json({ lockfileVersion: 3, packages }) };
  }
  function shop(base: Files, head: Files, installed: string) {
    const test = nodeTest('require("rate"), 1');
    const repo = tempRepo({ base: { ".gitignore": "node_modules\n", "a.test.js": test, ...base }, head });
    repo.write(rate(installed, "node_modules/rate"));
    return repo;
  }
  async function registry() {
    const server = createServer(({ url = "" }, reply) => {
      const cwd = tempDir(rate(/rate-(.*)\.tgz/.exec(url)?.[1] ?? "", "package"));
      reply.end(execFileSync("tar", ["-czf", "-", "package"], { cwd }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    vi.stubEnv("npm_config_cache", tempDir());
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  }

  it.each(["1.0.0", "2.0.0"])("gives each side its own version, where the user has %s", async (installed) => {
    const url = await registry();
    const repo = shop(asks("1.0.0", url), asks("2.0.0", url), installed);
    const results = await resultsOf(repo, { settings: { package_registries: [url] } });
    expect([results.of(VALUE), results.stage_failure]).toMatchObject([BLAMED, undefined]);
    expect(readFileSync(join(repo.dir, "node_modules/rate/package.json"), "utf8")).toContain(installed);
  });

  it.each([
    ["the old version", "1.0.0", asks("2.0.0"), /those of the change .*asks for rate 2.0.0, and 1.0.0 is installed/],
    ["the new version", "2.0.0", asks("2.0.0"), /those of the base .*asks for rate 1.0.0, and 2.0.0 is installed/],
    ["one that it removes", "1.0.0", { "package.json": manifest(), "package-lock.json": "{}" }, /rate is installed/],
    ["one that it patches", "1.0.0", { "patches/rate+1.0.0.patch": "" }, /patch changes a package/],
  ])("says what is stale, where nothing can be installed and the user has %s", async (_, installed, head, words) => {
    const results = await resultsOf(shop(asks("1.0.0"), head, installed));
    expect(results.stage_failure).toMatch(words);
    expect(results.cases.filter(({ excused }) => excused)).toEqual([]);
  });

  it.each(["overrides", "resolutions"])("sees a change to %s where there is no lockfile", async (key) => {
    const forces = (rate: string) => ({ "package.json": manifest({ [key]: { rate } }) });
    const results = await resultsOf(shop(forces("1.0.0"), forces("2.0.0"), "1.0.0"));
    expect(results.stage_failure).toMatch(/those of the change .*overrides other versions/);
  });

  it("sees that a package comes from another archive", async () => {
    const takes = (file: string) => ({ "package.json": manifest({ dependencies: { rate: `file:${file}` } }) });
    const results = await resultsOf(shop(takes("rate-1.tgz"), takes("rate-2.tgz"), "1.0.0"));
    expect(results.stage_failure).toContain("only one side takes rate from rate-2.tgz");
  });

  it("uses the user's packages, however they drift, while the change moves none", async () => {
    const release = { "package.json": manifest({ version: "2.0.0", dependencies: { rate: "1.0.0" } }) };
    const results = await resultsOf(shop(asks("1.0.0"), release, "3.0.0"));
    expect([results.of(VALUE), results.stage_failure]).toMatchObject([EXCUSED, undefined]);
  });

  it("does not excuse a test that fails for want of a listed package", async () => {
    const repo = shop(asks("1.0.0"), { "b.js": "" }, "1.0.0");
    repo.write({ "node_modules/rate": null });
    const results = await resultsOf(repo);
    expect([results.of(VALUE), results.stage_failure]).toMatchObject([BLAMED, expect.stringMatching(/not installed/)]);
  });
});

describe.skipIf(!hasPytest)("a change to Python's packages", () => {
  const lock = (version: string) =>
    `[[package]]\nname = "Tax_Rate"\nversion = "${version}"\nsource = { registry = "https://pypi.org/simple" }\n`;
  function shop(file: string, [before, after]: string[], installed: string, more = {}) {
    const test = "import rate\ndef test_rate():\n    assert rate.VALUE == 1\n";
    const base = { ".gitignore": ".venv\n", "pytest.ini": "", "test_a.py": test, [file]: before!, ...more };
    const repo = tempRepo({ base, head: { [file]: after! } });
    execFileSync("python3", ["-m", "venv", "--without-pip", join(repo.dir, ".venv")]);
    const packages = `.venv/lib/${readdirSync(join(repo.dir, ".venv/lib"))[0]}/site-packages`;
    repo.write({
      [`${packages}/outer.pth`]: execFileSync("python3", ["-c", "import pytest; print(pytest.__path__[0] + '/..')"]),
      [`${packages}/rate.py`]: `VALUE = ${installed}`,
      [`${packages}/tax_rate-${installed}.0.dist-info/METADATA`]: "",
    });
    return repo;
  }

  it("sees a change to a list that the requirements include", async () => {
    const repo = shop("deps/base.txt", ["tax-rate==1", "tax-rate==2"], "1", { "requirements.txt": "-r deps/base.txt" });
    expect((await resultsOf(repo)).stage_failure).toMatch(/deps\/base.txt changes, and the requirements include it/);
  });

  it.each([
    ["uv.lock", [lock("1.0"), lock("2.0")], "1", /change \(uv.lock asks for tax-rate 2.0, and 1.0 is installed/],
    ["uv.lock", [lock("1.0"), lock("1.0") + lock("1.0").replace("Tax_Rate", "for-windows")], "1", undefined],
    ["requirements.txt", ["tax-rate==1", "tax-rate==2"], "2", /base \(requirements.txt asks for tax-rate 1, and 2.0/],
    ["requirements.txt", ["tax-rate>=0.5", "tax-rate>=1"], "1", undefined],
  ])("compares %s %j with the installed version %s", async (file, texts, installed, words) => {
    const { stage_failure, cases } = await resultsOf(shop(file, texts, installed));
    expect(stage_failure).toEqual(words && expect.stringMatching(words));
    expect(cases.map(({ excused }) => Boolean(excused))).toEqual([false]);
  });

  it("installs a side with the extras that the user has", async () => {
    const manifest = (more: string) =>
      `[project]\nname = "shop"\n[project.optional-dependencies]\ntax = ["Tax_Rate"${more}]\ndocs = ["sphinx-x"]\n`;
    const repo = shop("pyproject.toml", [manifest(""), manifest(', "vat"')], "1");
    const host = hostExecutor();
    const installs: string[] = [];
    const run: typeof host.run = (job) => {
      const isInstall = job.command.join(" ").includes("uv pip install");
      if (isInstall) installs.push(job.command.join(" "));
      return host.run(isInstall ? { ...job, command: ["false"] } : job);
    };
    await resultsOf(repo, { executor: { ...host, run }, settings: { package_registries: ["http://127.0.0.1"] } });
    expect(installs).toEqual([expect.stringContaining(".[tax]")]);
  });
});

it.each([
  ["python", "1.2", "1.2.0", "1.2.1"],
  ["python", "2.1.0", "2.1.0+cpu", "2.1.0rc1"],
  ["python", ">=1.2,<2", "1.10", "2.0"],
  ["python", "~=1.4.2", "1.4.9", "1.5.0"],
  ["python", "==1.4.*", "1.4.9", "1.40"],
  ["python", "!=1.4", "1.5", "1.4.0"],
  ["python", "^0.4.2", "0.4.9", "0.5.0"],
  ["node", "^1.2.0", "1.9.0", "2.0.0"],
] as const)("in %s, %s allows %s and not %s", (kind, version, yes, no) => {
  expect([yes, no].map((each) => allows(kind, { name: "rate", version, anchor: "" }, each))).toEqual([true, false]);
});

describe("an ignored build", () => {
  const builds = { scripts: { test: "node --test", build: "mkdir -p dist && cp tax.js dist/" } };
  const JOINED = 'require(require("path").join(__dirname, "dist", "tax.js")), 1';
  const HIDDEN = 'require("./" + ["d", "ist"].reduce((a, b) => a + b) + "/tax.js"), 1';
  function broken(check: string, more = {}, head: Files = { "tax.js": "module.exports = 2;" }) {
    const base = { ".gitignore": "dist\n", "package.json": manifest(more), "tax.js": "module.exports = 1;" };
    const repo = tempRepo({ base: { ...base, "a.test.js": nodeTest(check) }, head });
    repo.write({ "dist/tax.js": "module.exports = 2;" });
    return repo;
  }

  it("excuses nothing where a changed script of the project's own may have written it", async () => {
    const writes = (rate: number) => ({ "make.js": `fs.writeFileSync("rate.js", "module.exports = ${rate}");` });
    const base = { ".gitignore": "rate.js", "package.json": manifest(), "a.test.js": nodeTest('require("./rate"), 1') };
    const repo = tempRepo({ base: { ...base, ...writes(1) }, head: writes(2) });
    repo.write({ "rate.js": "module.exports = 2" });
    const results = await resultsOf(repo);
    expect(results.of(VALUE)).toMatchObject(BLAMED);
    expect(results.stage_failure).toContain("the ignored rate.js may be made by the changed make.js");
  });

  it("is made again for each side, where a test names it", async () => {
    const results = await resultsOf(broken(JOINED, builds));
    expect([results.of(VALUE), results.stage_failure]).toMatchObject([BLAMED, undefined]);
  });

  it.each([
    ["nothing says how to build it", JOINED, {}],
    ["only a run shows that the tests use it", HIDDEN, builds],
  ])("excuses nothing where %s", async (_, check, more) => {
    const results = await resultsOf(broken(check, more));
    expect(results.of(VALUE)).toMatchObject(BLAMED);
    expect(results.stage_failure).toContain("dist, which is built from the changed tax.js");
  });

  it.each([
    ["the tests do not use it", "1, 0", undefined],
    ["the change leaves its sources alone", HIDDEN, { "README.md": "", "test/b.js": "" }],
  ])("leaves an old failure excused where %s", async (_, check, head) => {
    const results = await resultsOf(broken(check, {}, head));
    expect([results.of(VALUE), results.stage_failure]).toMatchObject([EXCUSED, undefined]);
  });

  it.skipIf(!hasPytest || !available("cc", "--version"))(
    "is compiled for each side, if it is an extension",
    async () => {
      const source = (value: number) => `int rate(void) { return ${value}; }`;
      const base = {
        ".gitignore": "*.so\n",
        "rate.c": source(1),
        "setup.py": 'import os\nos.system("cc -shared -o rate.so rate.c")',
        "test_a.py": 'import ctypes\ndef test_rate():\n    assert ctypes.CDLL("./rate.so").rate() == 1\n',
      };
      const repo = tempRepo({ base, head: { "rate.c": source(2) } });
      execFileSync("python3", ["setup.py"], { cwd: repo.dir });
      const results = await resultsOf(repo);
      expect([results.cases, results.stage_failure]).toMatchObject([[BLAMED], undefined]);
    },
  );
});

describe("a submodule", () => {
  const local = (repo: TempRepo, ...args: string[]) => repo.git("-c", "protocol.file.allow=always", ...args);
  /** The change moves `lib`, whose own submodule then has another value. */
  function bumped() {
    const inner = tempRepo({ base: { "rate.js": "module.exports = 1;" } });
    const lib = tempRepo();
    local(lib, "submodule", "add", inner.dir, "inner");
    lib.commit({});
    const repo = tempRepo({
      base: { "package.json": manifest(), "a.test.js": nodeTest('require("./lib/inner/rate.js"), 1') },
    });
    local(repo, "submodule", "add", lib.dir, "lib");
    const baseSha = repo.commit({});
    local(repo, "submodule", "update", "--init", "--recursive");
    const bump = (parent: TempRepo, path: string, commit: string) => {
      parent.git("update-index", "--cacheinfo", `160000,${commit},${path}`);
      parent.git("commit", "--message", "Bump");
      return parent.git("rev-parse", "HEAD");
    };
    bump(repo, "lib", bump(lib, "inner", inner.commit({ "rate.js": "module.exports = 2;" })));
    return { ...repo, baseSha };
  }

  it("is at each side's own commit, and so is one inside it", async () => {
    const repo = bumped();
    local(repo, "submodule", "update", "--recursive");
    const results = await resultsOf(repo);
    expect([results.of(VALUE), results.stage_failure]).toMatchObject([BLAMED, undefined]);
  });

  it("is fetched aside where the user lacks its commit, and otherwise holds the change", async () => {
    const repo = bumped();
    expect((await resultsOf(repo)).stage_failure).toMatch(/submodule lib is missing.*git submodule update/);
    vi.stubEnv("SENTINEL_OFFLINE", "");
    const results = await resultsOf(repo);
    expect([results.of(VALUE), results.stage_failure]).toMatchObject([BLAMED, undefined]);
    expect(() => gitIn(join(repo.dir, "lib"))("cat-file", "-e", repo.git("rev-parse", "HEAD:lib"))).toThrow();
  });
});

describe("a fixture in Git LFS", () => {
  const oid = createHash("sha256").update("20").digest("hex");
  function broken(path = "rate.bin") {
    const base = {
      ".gitattributes": "*.bin filter=lfs -text\n",
      [path]: `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize 2\n`,
      "package.json": manifest(),
      "tax.js": "module.exports = 1;",
      "a.test.js": nodeTest('require("fs").readFileSync("rate.bin") * require("./tax.js"), 20'),
    };
    return tempRepo({ base, head: { "tax.js": "module.exports = 2;" } });
  }

  it.each([`.git/lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`, "rate.bin"])(
    "has its content from %s",
    async (path) => {
      const repo = broken();
      repo.write({ [path]: "20" });
      const results = await resultsOf(repo);
      expect([results.of(VALUE), results.stage_failure]).toMatchObject([BLAMED, undefined]);
      expect(results.of(VALUE)?.failure_message).toContain("40");
    },
  );

  it("makes a failure no evidence where the content cannot be had, unless it is documentation", async () => {
    const repo = broken();
    repo.write({ "rate.bin": "21" });
    const results = await resultsOf(repo);
    expect([results.of(VALUE), results.stage_failure]).toMatchObject([
      BLAMED,
      expect.stringMatching(/LFS content of rate.bin/),
    ]);
    expect((await resultsOf(broken("docs/film.bin"))).of(VALUE)).toMatchObject(EXCUSED);
  });
});

it("gives the checkout the repository's tags", async () => {
  const test = nodeTest('String(require("child_process").execSync("git describe --tags --abbrev=0")), "v1\\n"');
  const repo = tempRepo({ base: { "package.json": manifest(), "a.test.js": test }, head: { "b.js": "" } });
  repo.git("tag", "--annotate", "--message", "First", "v1", repo.baseSha);
  expect((await resultsOf(repo)).statuses).toEqual({ [VALUE]: "passed" });
});
