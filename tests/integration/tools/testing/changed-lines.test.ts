import { describe, expect, it } from "vitest";
import { sentinel } from "../../../support/cli.ts";
import { type Files, tempRepo } from "../../../support/repo.ts";
import { available } from "../../../support/requires.ts";
import { nodeRepo, resultsOf } from "../../../support/run-tests.ts";

const linesOf = async (repo: ReturnType<typeof tempRepo>) => (await resultsOf(repo)).coverage_delta.changed_lines;
const UNRELATED = { "test/other.test.js": 'globalThis.it?.("other", () => {});\n' };
const tax = (factor: number) => `exports.tax = (net) => {\n  return Math.max(\n    net * ${factor},\n  );\n};\n`;
const taxRepo = (script: string, more: Files = UNRELATED) =>
  nodeRepo(script, { "tax.js": tax(2), ...more }, { "tax.js": tax(3) });

it("holds a change on its way to qa when the one test that ran never loaded it", async () => {
  const { stdout } = await sentinel(["check", taxRepo("node --test").dir, "--to", "qa", "--format", "json"]);
  const { decision, test_results } = JSON.parse(stdout);
  expect(test_results.totals.passed).toBe(1);
  expect(decision.decision).toBe("hold");
  expect(JSON.stringify(decision.guards)).toContain("no test ran any changed line (tax.js:3)");
});

it("measures a line in the middle of a statement under Jest", async () => {
  expect(await linesOf(taxRepo("jest"))).toEqual({ covered: 0, total: 1, uncovered: [{ path: "tax.js", lines: [3] }] });
});

it.each([
  ["jest", 'require("child_process").execFileSync(process.execPath, ["-e", "require(`./tax.js`).tax(1)"])', {}],
  ["mocha", 'require("../dist/all.js").tax(1)', { "dist/all.js": tax(3) }],
])("does not say under %s that no line ran, where one may have run unseen", async (script, call, more) => {
  const test = `it("taxes", () => { ${call}; });\n`;
  expect(await linesOf(taxRepo(script, { "test/tax.test.js": test, ...more }))).toBeUndefined();
});

describe.skipIf(!available("python3", "-m", "pytest", "--version"))("under pytest", () => {
  it.each([
    ["no test reaches", "pass", 0],
    ["a started process runs", 'subprocess.run([sys.executable, "-c", "import tax; tax.tax(1)"], check=True)', 1],
    ["a forked process runs", "os.wait() if os.fork() else (tax.tax(1), os._exit(0))", 1],
  ])("measures a line that %s", async (_, call, covered) => {
    const source = (factor: number) => ({ "tax.py": `def tax(net):\n    return net * ${factor}\n` });
    const test = `import os, subprocess, sys, tax\ndef test_it():\n    ${call}\n`;
    const repo = tempRepo({ base: { ...source(2), "test_tax.py": test }, head: source(3) });
    expect(await linesOf(repo)).toMatchObject({ covered, total: 1 });
  });
});
