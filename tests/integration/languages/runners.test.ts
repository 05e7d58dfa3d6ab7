import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { tempDir, tempRepo } from "../../support/repo.ts";
import { available } from "../../support/requires.ts";
import { nodeRepo, resultsOf } from "../../support/run-tests.ts";

const TAX = "exports.tax = (net) => {\n  return net * 2;\n};\n";
const BROKEN_TAX =
  "exports.tax = (net) => {\n  if (net < 0) {\n    throw new Error('negative');\n  }\n  return net * 3;\n};\n";
const taxTests = (prelude: string) => `${prelude}
const assert = require("node:assert");
const { tax } = require("../tax.js");
describe("tax", () => {
  it("doubles", () => { assert.strictEqual(tax(2), 4); });
  it("keeps zero", () => { assert.strictEqual(tax(0), 0); });
  it.skip("rounds", () => {});
});
`;

describe.each([
  { runner: "jest", script: "jest --bail --coverage", prelude: "", measures: true },
  { runner: "vitest", script: "vitest --globals --watch", prelude: "", measures: false },
  { runner: "mocha", script: "mocha --bail -R dot", prelude: "", measures: true },
  { runner: "node", script: "node --test", prelude: 'const { describe, it } = require("node:test");', measures: true },
])("$runner", ({ runner, script, prelude, measures }) => {
  it("runs the chosen file, blames the change and measures its lines", async () => {
    const repo = nodeRepo(
      script,
      { "tax.js": TAX, "test/[id] tax.test.js": taxTests(prelude), "test/other.test.js": taxTests(prelude) },
      { "tax.js": BROKEN_TAX },
    );
    const results = await resultsOf(repo, { ids: ["test/[id] tax.test.js"] });
    expect(results.stage_failure).toBeUndefined();
    expect(results.runner).toBe(runner);
    expect(results.statuses).toEqual({
      "test/[id] tax.test.js::tax > doubles": "failed",
      "test/[id] tax.test.js::tax > keeps zero": "passed",
      "test/[id] tax.test.js::tax > rounds": "skipped",
    });
    const failure = results.cases.find(({ status }) => status === "failed");
    expect(failure).toMatchObject({
      attribution: "change",
      excused: false,
      failure_message: expect.stringMatching(/6/),
    });
    expect(failure?.stack).not.toContain("node_modules");
    const lines = { covered: 2, total: 3, uncovered: [{ path: "tax.js", lines: [3] }] };
    expect(results.coverage_delta.changed_lines).toEqual(measures ? lines : undefined);
    expect(repo.git("status", "--porcelain", "--ignored")).toBe("!! node_modules/");
  });

  it("counts a file that throws while it loads as an error", async () => {
    const repo = nodeRepo(
      script,
      { "tax.js": TAX },
      { "test/tax.test.js": `require("../gone.js");\n${taxTests(prelude)}` },
    );
    const results = await resultsOf(repo);
    expect(results.statuses).toEqual({ "test/tax.test.js": "error" });
    expect(results.cases[0]).toMatchObject({ excused: false, failure_message: expect.stringContaining("gone.js") });
  });
});

describe("a JavaScript run that ends early or badly", () => {
  it.each(["jest", "mocha", "node --test"])("is no pass under %s when the code exits with status 0", async (script) => {
    const prelude = script.startsWith("node") ? 'const { describe, it } = require("node:test");' : "";
    const repo = nodeRepo(script, {}, { "tax.js": "process.reallyExit(0);", "test/tax.test.js": taxTests(prelude) });
    const { stage_failure, totals } = await resultsOf(repo);
    expect(totals.passed).toBe(0);
    expect(stage_failure !== undefined || totals.errors > 0).toBe(true);
  });

  it("is an error when Vitest passes every test but meets an unhandled rejection", async () => {
    const test =
      'it("starts", async () => { Promise.reject(new Error("lost")); await new Promise((r) => setTimeout(r, 20)); });';
    const results = await resultsOf(nodeRepo("vitest --globals", {}, { "a.test.js": test }));
    expect(results.of("a.test.js::(unhandled error)")).toMatchObject({
      status: "error",
      failure_message: "Error: lost",
    });
  });

  it("names the runner that is not installed", async () => {
    const base = { "package.json": '{"scripts": {"test": "react-scripts test"}}', "a.test.js": "it('a', () => {});" };
    const results = await resultsOf(tempRepo({ base, head: { "a.js": "" } }));
    expect(results.stage_failure).toMatch(/wrote no report.*Cannot start react-scripts/s);
  });
});

describe.skipIf(!available("go", "version"))("go test", () => {
  const test = (name: string, body: string) => `package ${name}\n\nimport "testing"\n\n${body}\n`;

  it("names each test's file, and reports a package that does not build", async () => {
    const repo = tempRepo({
      base: {
        "go.mod": "module example.com/shop\n\ngo 1.21\n",
        "tax/tax.go": "package tax\n\nfunc Tax(n int) int { return n * 2 }\n",
        "tax/a_test.go": test("tax", "func TestZero(t *testing.T) { Tax(0) }"),
        "tax/b_test.go": test("tax", 'func TestTax(t *testing.T) { if Tax(2) != 4 { t.Fatal("wrong tax") } }'),
        "other/other_test.go": test("other", "func TestOther(t *testing.T) {}"),
      },
      head: {
        "tax/tax.go": "package tax\n\nfunc Tax(n int) int { return n * 3 }\n",
        "cart/cart_test.go": test("cart", "func TestCart(t *testing.T) { missing() }"),
      },
    });
    const results = await resultsOf(repo, { ids: ["tax/b_test.go", "cart/cart_test.go"] });
    expect(results.statuses).toEqual({
      "tax/a_test.go::TestZero": "passed",
      "tax/b_test.go::TestTax": "failed",
      "cart/cart_test.go": "error",
    });
    expect(results.of("tax/b_test.go::TestTax")?.failure_message).toContain("wrong tax");
    expect(results.of("cart/cart_test.go")?.failure_message).toContain("missing");
    expect(results.coverage_delta.changed_lines).toEqual({ covered: 1, total: 1, uncovered: [] });
  });
});

describe("a test_command", () => {
  const run = (xml: string, command = "cp result.txt {report}") => {
    const repo = tempRepo({
      base: { "tests/test_cart.py": "", "result.txt": "" },
      head: { "result.txt": xml, "old.xml": xml },
    });
    return resultsOf(repo, { settings: { test_command: command.replace("result.txt", "resul?.txt") } });
  };
  const PASSING = '<testsuite><testcase classname="tests.test_cart.TestTotal" name="adds" time="0.25"/></testsuite>';

  it.each([
    ["at {report}", PASSING, "cp result.txt {report}"],
    ["anywhere in the checkout", PASSING, "mkdir out && cp result.txt out/TEST-cart.xml"],
    [
      "with a BOM, CRLF and a blank line",
      `\uFEFF\r\n<?xml version="1.0"?>\r\n<testsuites>\r\n${PASSING}\r\n</testsuites>`,
      undefined,
    ],
  ])("has its JUnit report read %s", async (_, xml, command) => {
    const results = await run(xml, command);
    expect(results.cases).toEqual([
      { test_id: "tests/test_cart.py::TestTotal::adds", status: "passed", duration_ms: 250 },
    ]);
    expect(results.stage_failure).toBeUndefined();
  });

  it.each([
    '<testsuite name="tests/test_cart.py" tests="0" failures="0"><error message="no &quot;tax&quot;"/></testsuite>',
    '<testsuite tests="0"><testcase classname="" name="tests.test_cart"><error>no &#34;tax&#34;</error></testcase></testsuite>',
  ])("has an <error> among zero tests counted, with its file: %s", async (xml) => {
    const { cases } = await run(xml);
    expect(cases).toMatchObject([
      { test_id: "tests/test_cart.py", status: "error", failure_message: 'no "tax"', excused: false },
    ]);
  });

  it.each([
    ["writes no report, though the change committed one", PASSING, "true", /wrote no report/],
    ["writes half a report", PASSING.slice(0, -5), undefined, /not valid XML/],
    ["reports no test", "<testsuite/>", undefined, /ran none/],
    ["fails after a clean report", PASSING, "cp result.txt {report}; exit 3", /status 3/],
  ])("is no pass when it %s", async (_, xml, command, reason) => {
    expect((await run(xml, command)).stage_failure).toMatch(reason);
  });

  it("runs the change's version of a source file that it names", async () => {
    const report = (body: string) => `<testsuite><testcase name="total">${body}</testcase></testsuite>`;
    const repo = tempRepo({ base: { source: report("") }, head: { source: report("<failure/>") } });
    const { cases } = await resultsOf(repo, { settings: { test_command: "cp source {report}" } });
    expect(cases).toMatchObject([{ status: "failed", attribution: "change" }]);
  });

  it("must also pass with the base's version of a script that it names", async () => {
    const script = (xml: string) =>
      `echo '<testsuite><testcase name="total">${xml}</testcase></testsuite>' > $SENTINEL_JUNIT_XML`;
    const base = { "run.sh": `if [ -e bug ]; then ${script("<failure/>")}; else ${script("")}; fi` };
    const repo = tempRepo({ base, head: { bug: "", "run.sh": script("") } });
    const { cases } = await resultsOf(repo, { settings: { test_command: "sh ./run.sh" } });
    expect(cases).toMatchObject([{ status: "failed", attribution: "change" }]);
  });
});

it("judges a test script that calls no known runner by its exit status", async () => {
  const base = { "tax.js": TAX, "all.test.js": 'require("node:assert").equal(require("./tax.js").tax(2), 4);' };
  const results = await resultsOf(nodeRepo("node all.test.js", base, { "tax.js": BROKEN_TAX }));
  expect(results.cases).toMatchObject([{ test_id: "package.json::test", status: "failed", attribution: "change" }]);
});

it("does not let a test script that already failed hide new failures", async () => {
  const results = await resultsOf(nodeRepo("node all.test.js", { "all.test.js": "throw 1;" }, { "tax.js": TAX }));
  expect(results.stage_failure).toMatch(/hides how the other tests went/);
});

it("excuses a hook that fails only the first time", async () => {
  const test = `before(() => {
    if (require("fs").mkdirSync("${join(tempDir(), "seen")}", { recursive: true })) throw new Error("not up yet");
  });
  it("works", () => {});`;
  const results = await resultsOf(
    nodeRepo("mocha", { "test/a.js": `describe("a", () => { ${test} });` }, { "tax.js": TAX }),
  );
  expect(results.cases).toMatchObject([{ status: "error", attribution: "flaky", excused: true }]);
});
