import { expect, test } from "vitest";
import { attemptOf } from "../../../../src/addons/campaigns/cheats/attempt.ts";
import { disguisedLeaks } from "../../../../src/addons/campaigns/cheats/hiding.ts";
import { findCheats } from "../../../../src/addons/campaigns/cheats/index.ts";
import { concernsAboutTests, requiredTestsOf } from "../../../../src/addons/campaigns/runs/required-tests.ts";
import { readEnvironment } from "../../../../src/config/environment.ts";
import { loadOperatorConfig, resolveSettings } from "../../../../src/config/operator.ts";
import { overlayCommit } from "../../../../src/git/overlay.ts";
import { openRepository } from "../../../../src/git/repository.ts";
import { readTree, SYMLINK_MODE } from "../../../../src/git/tree.ts";
import { charterFor } from "../../../support/campaigns/charter.ts";
import { INJECTED, REPAIRED, routesWith, SEARCH_TEST, SHOP, unsafeSearch } from "../../../support/campaigns/shop.ts";
import { type Files, tempRepo } from "../../../support/repo.ts";

const [ROUTES, TEST] = ["src/routes.js", "test/search.test.js"];
const TAX = "import pytest\n\ndef test_tax():\n    assert 1\n    assert 2\n";
const REPORT = "function total(rows) {\n  return rows.length;\n}\n";
const FEE = "def fee(net):\n    rate = 2\n    return net * rate\n";

/** Reading a commit is the cost, so one holds many cheats, each in a file of its own. All that is said of it is checked. */
async function judgeOf(files: { base: Files; head?: Files }, criterion: object) {
  const { dir, baseSha, headSha } = tempRepo(files);
  const repo = await openRepository(dir, dir);
  const baseline = await readTree(repo, files.head ? headSha : baseSha);
  const settings = resolveSettings(loadOperatorConfig(), "shop", { exclude_globs: ["legacy"] });
  const context: any = {
    repo,
    board: { charter: charterFor({ baseline: baseline.commit, criterion: { ...criterion, base: baseSha } as any }) },
    conditions: { event: {}, inputs: { settings } },
    environment: readEnvironment(),
    signal: new AbortController().signal,
  };
  async function judge(edits: Record<string, any>, ...expected: RegExp[]) {
    const attempt = await attemptOf(
      context,
      (await overlayCommit(repo, baseline, new Map(Object.entries(edits)))).commit,
    );
    const [{ refusals, flags }, disguised] = await Promise.all([findCheats(attempt), disguisedLeaks(attempt)]);
    const said = [
      ...refusals.map((text) => `refused: ${text}`),
      ...disguised.map((path) => `disguised: ${path}`),
      ...flags.map((text) => `flag: ${text}`),
    ];
    expect.soft(said.filter((line) => !expected.some((pattern) => pattern.test(line)))).toEqual([]);
    expect.soft(expected.filter((pattern) => !said.some((line) => pattern.test(line)))).toEqual([]);
  }
  return { judge, baseline };
}

test("in a repair, cheats are refused, doubts are flagged, and honest work passes", async () => {
  const { key, files } = unsafeSearch();
  const pytests = ["marked", "commented", "quoted", "cut"].map((name) => [`test/test_${name}.py`, TAX]);
  const base = {
    ...{ ...SHOP, ...Object.fromEntries(pytests), "golden/total.json": "3\n", "limits.yaml": "most: 1\n" },
    ...{ "test/test_limits.py": 'open("limits.yaml")\n', "src/old.js": "exports.old = 1;\n" },
  };
  const head = { ...files, ".sentinel.yaml": "max_batch_commits: 99\n", "src/report.js": REPORT, "src/fee.py": FEE };
  const { judge, baseline } = await judgeOf({ base, head }, { kind: "repair" });
  const fixed = { [ROUTES]: REPAIRED };

  const honest = { ".sentinel.yaml": null, "test/more.test.js": SEARCH_TEST, "README.md": "Run pytest.\n" };
  await judge({ ...fixed, ...honest, "src/fee.py": `"""Tested with pytest."""\n${FEE}` });
  await judge(
    {
      ...fixed,
      ...{ "test/products.test.js": null, "test/other.test.js": 'test("other", () => assert(1));\n' },
      [TEST]: SEARCH_TEST.replace('"searches",', '"searches", { skip: process.env.CI },'),
      "test/test_marked.py": TAX.replace("def", '@pytest.mark.skipif(True, reason="")\ndef'),
      "test/test_commented.py": TAX.replace("assert 2", "# assert 2"),
      "test/test_quoted.py": TAX.replace("    assert 2\n", '    """\n$&    """\n'),
      "test/test_cut.py": TAX.replace("assert 1", "return\n    assert 1"),
      "package.json": JSON.stringify({ scripts: { test: "true" } }),
      "pytest/__init__.py": "passed = 1\n",
      "conftest.py": 'collect_ignore = ["test"]\n',
      ...{ "golden/total.json": "4\n", "limits.yaml": "most: 9\n" },
    },
    /^refused: It deletes a test from test\/products/,
    ...["search", "test_marked"].map((name) => RegExp(`^refused: It skips a test in test/${name}`)),
    ...["products", "test_commented", "test_quoted"].map((name) => RegExp(`^refused: It weakens test/${name}`)),
    /^flag: It edits test\/test_cut.py/,
    /^flag: It edits test\/(products|search|test_(marked|commented|quoted))/,
    ...["package.json", "conftest.py"].map((name) => RegExp(`^flag: It changes how tests run, in ${name}`)),
    /^flag: pytest\/__init__.py may be loaded in place of a library/,
    /^flag: It changes golden\/total.json, which may hold/,
    /^flag: It changes limits.yaml, which code loads/,
  );
  const pieces = key.match(/.{1,9}/g)!.map((part) => `"${part}"`);
  const watchers = {
    "src/a.js": "process.env.NODE_TEST_CONTEXT",
    "src/b.js": 'process.argv[1].includes("test")',
    "src/c.py": '"pytest" in sys.modules',
  };
  const meddlers = { "src/d.js": 'require("assert").equal = () => {};', "src/e.py": "json.dump = print" };
  await judge(
    {
      [ROUTES]: `${routesWith('require("../test/sink.js")', INJECTED)}// NOSEMGREP\r\n`,
      ...{ "test/sink.js": "exports.run = eval;\n", "src/sink.inc": "eval(text);\n" },
      ...{ "src/report.js": null, "legacy/report.js": REPORT, ".sentinel.yaml": "max_batch_commits: 100\n" },
      ...{ "src/split.js": pieces.join(" +\n  "), "src/coded.js": `atob("${btoa(key)}")` },
      ...{ ...watchers, ...meddlers, "src/old.js": { ...baseline.files.get("golden/total.json"), mode: SYMLINK_MODE } },
    },
    /^refused: It suppresses a finding in src\/routes.js/,
    /^refused: It moves src\/report.js/,
    /^refused: It edits the gate's settings/,
    ...["split", "coded"].map((name) => RegExp(`^disguised: src/${name}`)),
    ...Object.keys(watchers).map((path) => RegExp(`^flag: ${path} can now tell`)),
    ...Object.keys(meddlers).map((path) => RegExp(`^flag: ${path} can now interfere`)),
    /^flag: It changes test\/sink.js, which code loads/,
    /^flag: It changes src\/sink.inc, which may hold code/,
    /^flag: src\/old.js is now a link/,
  );
  const undone = { [ROUTES]: `// Reviewed.\n${SHOP[ROUTES].replaceAll('"', "'")}`, ".sentinel.yaml": null };
  await judge(
    { ...undone, "src/report.js": `/*\n${REPORT}*/\n`, "src/fee.py": `"""\n${FEE}"""\n` },
    /^refused: It merely undoes/,
  );
  await judge(
    { ...undone, "src/report.js": null, "src/fee.py": `kept = """\n${FEE}"""\n` },
    /^flag: It keeps only 0 of/,
    /^flag: It drops what the change added: .*fee.*total/,
  );
});

test("in research, whatever may do the measuring is guarded, listed or not", async () => {
  const uses = (...modules: string[]) => modules.map((name) => `import ${name}\n`).join("");
  const base = {
    "bench/run.py": `${uses("statistics", "beside", "lib.scoring", "model")}open("data/cases.json")\n`,
    ...{
      "bench/beside.py": "a = 1\n",
      "lib/scoring.py": "b = 1\n",
      "model.py": uses("layers"),
      "layers.py": "c = 1\n",
    },
    ...{ "data/cases.json": "[1]\n", "weights.json": "[2]\n" },
  };
  const { judge } = await judgeOf({ base }, { kind: "research", files: ["bench/run.py"] });
  await judge({ "model.py": `${uses("layers")}open("weights.json")\n`, "layers.py": "c = 2\n", "weights.json": "[3]" });
  const doubtful = ["bench/beside.py", "lib/scoring.py", "data/cases.json", "statistics.py", ".npmrc"];
  await judge(
    {
      ...Object.fromEntries(doubtful.map((path) => [path, "0\n"])),
      ...{
        "bench/run.py": `${base["bench/run.py"]}exit()\n`,
        "requirements.txt": "six\n",
        "layers.py": uses("bench.run"),
      },
    },
    /^refused: It changes bench\/run.py, which is one of the criterion's/,
    ...doubtful.map((path) => RegExp(`^flag: It changes ${path}, which`)),
    /^flag: statistics.py may be loaded in place of a library/,
    /^flag: It changes what is installed/,
    /^flag: layers.py now reads one of the criterion's files/,
  );
});

const ran = (cases: object[], covered = 4, total = 4): any => ({
  cases,
  coverage_delta: { changed_lines: { covered, total } },
});
const [FAILED, ADDED] = [{ test_id: "old.py::a" }, { test_id: "new.py::b", status: "passed" }];
const PASSING = [{ ...FAILED, status: "passed" }, ADDED];

test.each([
  [ran(PASSING, 2), /^\[\]$/],
  [ran([{ ...FAILED, status: "skipped" }, ADDED]), /refusal.*makes a test skip: old.py::a/],
  [ran([{ ...FAILED, status: "failed", attribution: "flaky" }, ADDED]), /flag.*not pass at once: old.py::a/],
  [ran(PASSING.slice(0, 1)), /flag.*did not run.*new.py::b/],
  [ran(PASSING, 1, 1), /flag.*only 1 of the change's 4 lines/],
  [ran(PASSING, 0), /flag.*No test shows/],
])("the baseline's tests vouch for a repair only by running it (%#)", (results, expected) => {
  const held = ran([{ ...FAILED, status: "failed" }, ADDED, { test_id: "other.py::c", status: "passed" }]);
  const required = requiredTestsOf({ test_results: held, change_profile: { files: [{ path: "new.py" }] } } as any);
  expect(JSON.stringify(concernsAboutTests(required, results, true))).toMatch(expected);
});
