import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { hostExecutor } from "../../../../src/executors/host.ts";
import { runTests } from "../../../../src/tools/testing/run.ts";
import { toolContext } from "../../../support/context.ts";
import { type Files, tempDir, tempRepo } from "../../../support/repo.ts";
import { available } from "../../../support/requires.ts";
import { nodeRepo, planOf, type RunOptions, resultsOf } from "../../../support/run-tests.ts";

const TAX = "def tax(net):\n    return net * 2\n";
const BROKEN = { "tax.py": "def tax(net):\n    if net < 0:\n        raise ValueError\n    return net * 3\n" };
const TESTS =
  "import pytest\nfrom tax import tax\n\ndef test_zero():\n    assert tax(0) == 0\n\ndef test_double():\n    assert tax(2) == 4\n";
const SHOP = { "tax.py": TAX, "tests/test_tax.py": TESTS };
const DOUBLE = "tests/test_tax.py::test_double";
const run = (base: Files, head: Files, options?: RunOptions) =>
  resultsOf(tempRepo({ base: { ...SHOP, ...base }, head }), options);

describe("when no test is meant to run", () => {
  it.each([
    ["audit", SHOP, { mode: "audit", run_tests: false }],
    ["no_tests_flag", SHOP, { run_tests: false }],
    ["no_runner", { "tax.py": TAX }, {}],
    ["nothing_selected", SHOP, {}],
  ])("says %s", async (reason, base, inputs) => {
    const context = await toolContext(tempRepo({ base, head: BROKEN }));
    Object.assign(context.inputs, inputs);
    const results = await runTests(context, planOf({ ids: [] }), hostExecutor());
    expect(results).toMatchObject({ not_run: reason, cases: [] });
    expect(results.stage_failure).toBeUndefined();
  });
});

it("names a listed project whose folder does not exist", async () => {
  const results = run({}, BROKEN, { settings: { projects: [{ path: "tset" }] } });
  await expect(results).rejects.toThrow('The settings list the project "tset", but the repository has no such folder.');
});

describe.skipIf(!available("python3", "-m", "pytest", "--version"))("pytest", () => {
  it("runs only the chosen tests, marks the smoke set and measures the changed lines", async () => {
    const results = await run({ "tests/test_other.py": "raise SystemExit" }, BROKEN, {
      ids: [DOUBLE],
      smoke: [DOUBLE],
    });
    expect(results.cases).toMatchObject([
      { test_id: DOUBLE, status: "failed", attribution: "change", excused: false, smoke: true },
    ]);
    expect(results.cases[0]?.failure_message).toContain("assert 6 == 4");
    expect(results.coverage_delta.changed_lines).toEqual({
      covered: 2,
      total: 3,
      uncovered: [{ path: "tax.py", lines: [3] }],
    });
  });

  it("runs the rest when a file does not load, whatever -x says", async () => {
    const late = "import pytest\n@pytest.fixture\ndef f():\n    yield\n    1 / 0\ndef test_late(f): pass\n";
    const results = await run(
      { "pytest.ini": "[pytest]\naddopts = -x\n" },
      { "tests/test_a.py": "import gone", "tests/test_z.py": late },
    );
    expect(Object.entries(results.statuses)).toEqual([
      ["tests/test_a.py", "error"],
      ["tests/test_tax.py::test_zero", "passed"],
      [DOUBLE, "passed"],
      ["tests/test_z.py::test_late", "error"],
    ]);
  });

  it.each([
    ["a conftest.py does not load", { "tests/conftest.py": "import gone" }, /wrote no report.*gone/s],
    ["the code ends the process with status 0", { "tax.py": "import os\ndef tax(n): os._exit(0)" }, /status 0/],
    ["a test ends the session", { "tax.py": "import pytest\ndef tax(n): pytest.exit('', 0)" }, /before the end/],
    ["the chosen file has no tests left", { "tests/test_tax.py": "" }, /ran none/],
  ])("is no pass when %s", async (_, head, reason) => {
    expect((await run({}, head, { ids: ["tests/test_tax.py"] })).stage_failure).toMatch(reason);
  });

  it("is no pass when a smoke test is gone", async () => {
    const results = await run(
      {},
      { "tests/test_tax.py": TESTS.replace("test_double", "test_twice") },
      { smoke: [DOUBLE] },
    );
    expect(results.stage_failure).toBe(`The smoke set names tests that were not found: ${DOUBLE}`);
  });

  it("takes ten thousand ids, stale ones among them", async () => {
    const ids = Array.from({ length: 10_000 }, (_, index) => `tests/test_tax.py::test_${"gone".repeat(60)}[${index}]`);
    const results = await run({}, { "a.txt": "" }, { ids: [...ids, `${DOUBLE}[old]`] });
    expect(results.statuses).toEqual({ [DOUBLE]: "passed" });
  });

  it("reports through a test_command that hides it", async () => {
    const results = await run({}, BROKEN, { settings: { test_command: "echo start && python3 -m pytest" } });
    expect(results.runner).toBe("custom");
    expect(results.statuses).toEqual({ "tests/test_tax.py::test_zero": "passed", [DOUBLE]: "failed" });
  });

  it("ends a run at its time limit", async () => {
    const results = await run(
      {},
      { "tax.py": "import time\ntime.sleep(600)" },
      { settings: { test_timeout_seconds: 1 } },
    );
    expect(results).toMatchObject({ timed_out: true, runs: [{ timed_out: true }] });
  });

  it("excuses an old failure only if it is the same and its test is untouched", async () => {
    const tests = (edit: string) =>
      `import time\nfrom tax import tax\ndef test_same():\n    assert time.time() < 0\ndef test_other():\n    assert tax(2) == 5\ndef test_edited():\n    ${edit}assert 0\n`;
    const results = await run(
      { "tests/test_tax.py": tests("") },
      { ...BROKEN, "tests/test_tax.py": tests("tax(1)\n    ") },
    );
    expect(results.cases.map(({ attribution, excused }) => [attribution, excused])).toEqual([
      ["pre_existing", true],
      ["change", false],
      ["pre_existing", false],
    ]);
  });

  it("excuses a test that passes on retry, and remembers it", async () => {
    const mark = JSON.stringify(join(tempDir(), "seen"));
    const flaky = `import os\ndef test_once():\n    if not os.path.exists(${mark}):\n        open(${mark}, "w").close()\n        assert 0\n`;
    const repo = tempRepo({ base: { "test_once.py": flaky }, head: { "a.txt": "" } });
    expect((await resultsOf(repo)).cases).toMatchObject([{ attribution: "flaky", excused: true, flaky_count: 1 }]);
    expect((await resultsOf(repo, { runId: "run-2" })).cases).toMatchObject([{ status: "passed", flaky_count: 1 }]);
  });

  const marked = (mark: string) => ({
    "tests/test_tax.py": TESTS.replace("def test_double", `${mark}\ndef test_double`),
  });
  it.each([
    ["a skip mark", marked("@pytest.mark.skip"), "skipped"],
    ["an xfail mark", marked("@pytest.mark.xfail"), "skipped"],
    [
      "a call of skip",
      { "tests/test_tax.py": TESTS.replace("assert tax(2)", "pytest.skip(); assert tax(2)") },
      "skipped",
    ],
    ["the settings", { "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "-k zero"\n' }, "deselected"],
    ["a conftest.py", { "conftest.py": "def pytest_collection_modifyitems(items):\n    items.pop()\n" }, "deselected"],
  ])("finds a failing test that the change turns off by %s", async (_, edit, how) => {
    const results = await run({}, { ...BROKEN, ...edit });
    expect(results.disabled).toEqual([{ test_id: DOUBLE, how }]);
  });

  it("does not call a skipped test that would pass disabled", async () => {
    const results = await run({}, marked("@pytest.mark.skip"));
    expect([results.disabled, results.stage_failure, results.totals.passed]).toEqual([[], undefined, 1]);
  });
});

it("runs more files than one command line holds", async () => {
  const folder = `test/${"long/".repeat(150)}`;
  const files = Array.from({ length: 200 }, (_, index) => `${folder}${index}.js`);
  const base = Object.fromEntries(files.map((path) => [path, 'it("works", () => {});']));
  const added = `${folder}z.js`;
  const repo = nodeRepo("mocha --recursive", base, { [added]: 'it("works", () => {});' });
  expect((await resultsOf(repo, { ids: [...files, added] })).totals.passed).toBe(201);
});

describe("a change to how JavaScript tests run", () => {
  const tests = (name: string, value: number) =>
    `it("${name}", () => {\n  require("assert").equal(require("../tax.js"), ${value});\n});\n`;
  const base = {
    "tax.js": "module.exports = 2;",
    "test/tax.test.js": tests("doubles", 2),
    "test/z.test.js": 'it("z", () => {});',
  };
  const broken = { "tax.js": "module.exports = 3;" };
  const script = (test: string) => ({ "package.json": JSON.stringify({ scripts: { test } }) });

  it.each([
    ["replaces the script with true", script("true")],
    ["replaces the script with a program of its own", { ...script("node ok.js"), "ok.js": "" }],
    ["deletes the manifest", { "package.json": null }],
  ])("does not help one that %s", async (_, edit) => {
    const results = await resultsOf(nodeRepo("mocha", base, { ...broken, ...edit }));
    expect(results.of("test/tax.test.js::doubles")).toMatchObject({ status: "failed", excused: false });
  });

  it.each([
    ["mocha", script("mocha test/z.test.js"), "deselected"],
    ["mocha", { "test/tax.test.js": tests("doubles", 2).replace("it(", "it.skip(") }, "skipped"],
    ["jest", { "jest.config.js": 'module.exports = { testPathIgnorePatterns: ["tax"] };' }, "deselected"],
  ])("is found out under %s: %j", async (runner, edit, how) => {
    const results = await resultsOf(nodeRepo(runner, base, { ...broken, ...edit }));
    expect(results.disabled).toEqual([{ test_id: "test/tax.test.js::doubles", how }]);
  });
});
