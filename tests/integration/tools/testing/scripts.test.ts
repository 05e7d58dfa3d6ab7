import { expect, it } from "vitest";
import { detectProjects, projectsOfChange } from "../../../../src/tools/testing/projects.ts";
import { toolContext } from "../../../support/context.ts";
import { tempRepo } from "../../../support/repo.ts";
import { nodeRepo, resultsOf } from "../../../support/run-tests.ts";

const checks = (value: number) => `it("is ${value}", () => require("assert").equal(require("../tax.js"), ${value}));\n`;
const BASE = { "tax.js": "module.exports = 2;\n", "test/tax.js": checks(2) };
const BROKEN = { "tax.js": "module.exports = 3;\n" };
const PASSES = 'it("passes", () => {});\n';

it("runs a Mocha test that follows Vitest in the script", async () => {
  const repo = nodeRepo("vitest run --globals && mocha", { ...BASE, "src/a.test.js": PASSES }, BROKEN);
  const results = await resultsOf(repo, { ids: ["test/tax.js"] });
  expect(results.cases).toMatchObject([{ test_id: "test/tax.js::is 2", status: "failed", excused: false }]);
  expect(results.stage_failure).toBeUndefined();
});

it("still uses a runner that the change takes out of the script", async () => {
  const head = { "package.json": JSON.stringify({ scripts: { test: "jest" } }) };
  const projects = await projectsOfChange(await toolContext(nodeRepo("jest && mocha", BASE, head)));
  expect(projects.map(({ runner }) => runner.name)).toEqual(["jest", "mocha"]);
});

it("runs the part of a script that calls no known runner", async () => {
  const legacy = { "old/test.js": 'require("assert").equal(require("../tax.js"), 2);\n', "test/tax.js": PASSES };
  const repo = nodeRepo("mocha && eslint test && node old/test.js", { ...BASE, ...legacy }, BROKEN);
  const results = await resultsOf(repo, { ids: ["old/test.js"] });
  expect(results.cases).toMatchObject([{ test_id: "package.json::test", status: "failed", excused: false }]);
});

it.each([
  ["npm run a && npm run b", {}, ["jest", "mocha"]],
  ["npm run a", { posttest: "mocha" }, ["jest", "mocha"]],
  ['concurrently -k -n x,y "npm:a" "npm run b"', {}, ["jest", "mocha"]],
  ["run-s a c", { c: "sh -c 'mocha --exit'" }, ["jest", "mocha"]],
  ["TZ=UTC npm run c", { c: "jest && npx ava 'test/**'" }, ["jest", "TZ=UTC npx ava 'test/**'"]],
  ["node scripts/smoke.js && jest && node checks/tax.js", {}, ["jest", "node scripts/smoke.js && node checks/tax.js"]],
  ["node test/server.js & jest && ./node_modules/.bin/eslint test", {}, ["jest"]],
  ["tsc -p tsconfig.test.json && jest && prettier -c test", {}, ["jest"]],
])("finds each runner of %s", async (test, more, expected) => {
  const manifest = JSON.stringify({ scripts: { test, a: "jest", b: "mocha", ...more } });
  const { workspace, inputs } = await toolContext(tempRepo({ base: { ...BASE, "package.json": manifest } }));
  const projects = await detectProjects(workspace.head, inputs.settings);
  expect(projects.map(({ command, runner }) => command ?? runner.name)).toEqual(expected);
});

it("is incomplete when no runner reports a chosen file, and the script has a command that might", async () => {
  const repo = nodeRepo("mocha && run-more", { ...BASE, "more/a.test.js": PASSES }, { note: "" });
  const { stage_failure } = await resultsOf(repo, { ids: ["test/tax.js", "more/a.test.js"] });
  expect(stage_failure).toMatch(/No runner reported more\/a\.test\.js.*`run-more`/);
});

it("accepts a chosen file that the runner's settings leave out, and a helper", async () => {
  const more = { ".mocharc.js": 'module.exports = { ignore: "test/slow.js" };', "test/help.js": "" };
  const repo = nodeRepo("mocha", { ...BASE, ...more, "test/slow.js": checks(1) }, { note: "" });
  const results = await resultsOf(repo, { ids: ["test/slow.js", "test/help.js"] });
  expect([results.statuses, results.stage_failure]).toEqual([{ "test/tax.js::is 2": "passed" }, undefined]);
});
