import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { InputError } from "../../../../src/contracts/common/errors.ts";
import { runLocal } from "../../../../src/local/run.ts";
import { sarifScanner } from "../../../../src/tools/review/sarif/import.ts";
import { tempRepo } from "../../../support/repo.ts";
import { listed, review } from "../../../support/review/support.ts";
import { awsKey } from "../../../support/secrets.ts";

const place = (uri: string, startLine: number) => ({
  physicalLocation: { artifactLocation: { uri }, region: { startLine } },
});
const result = (ruleId: string, uri: string, line: number, more = {}) => ({
  ruleId,
  message: { text: "Found." },
  locations: [place(uri, line)],
  ...more,
});
const rules = [
  { id: "sql", properties: { tags: ["security", "external/cwe/cwe-089"], "security-severity": "8.8" } },
  { id: "style", defaultConfiguration: { level: "error" } },
];
const log = (name: string, results: object[], more = {}) =>
  JSON.stringify({ version: "2.1.0", runs: [{ tool: { driver: { name, rules } }, results, ...more }] });
const outside = (text: string) => ({ outside: [sarifScanner("peer.sarif", text)] });
const [base, head] = [{ "src/a b.cfg": "old\n" }, { "src/a b.cfg": "old\nnew\n" }];

test.each(["src/a%20b.cfg", "./src/a b.cfg", "file:///build/7/src/a%20b.cfg", "C:\\ci\\src\\a b.cfg"])(
  "finds the file that %s names",
  async (uri) => {
    const report = await review(base, head, outside(`\ufeff${log("Peer", [result("sql", uri, 2)])}`));
    expect(report.findings).toMatchObject([{ file: "src/a b.cfg", severity: "high", cwe: "CWE-89", tool: "Peer" }]);
  },
);

const MONOREPO = ["api/app.cfg", "api/db/models.cfg", "api/main.cfg", "web/app.cfg", "main.cfg"];

test.each([
  ["in a subfolder", ["db/models.cfg"], ["api/db/models.cfg"], []],
  ["in a subfolder that its other paths show", ["app.cfg", "db/models.cfg", "main.cfg"], MONOREPO.slice(0, 3), []],
  ["above the repository", ["shop/web/app.cfg"], ["web/app.cfg"], []],
  ["on a mounted subfolder", ["file:///src/db/models.cfg", "file:///src/app.cfg"], MONOREPO.slice(0, 2), []],
  ["at the top", ["main.cfg", "build/web/app.cfg", "node_modules/a/app.cfg"], ["main.cfg"], []],
  ["in one of two subfolders", ["app.cfg"], [], ["api/app.cfg", "web/app.cfg"]],
  ["on built files", ["dist/models.cfg"], [], ["api/db/models.cfg"]],
])("places the results of an analyser that ran %s", async (_where, uris, found, unchecked) => {
  const files = Object.fromEntries(MONOREPO.map((path) => [path, "new\n"]));
  const report = await review(
    {},
    files,
    outside(
      log(
        "Peer",
        uris.map((uri) => result("sql", uri, 1)),
      ),
    ),
  );
  expect(report.findings.map(({ file }) => file).sort()).toEqual(found);
  expect(report.coverage.unchecked.map(({ path }) => path)).toEqual(unchecked);
});

test("says so when results are for no file of the repository", async () => {
  const { coverage } = await review(base, head, outside(log("Peer", [result("sql", "gen/z.cfg", 2)])));
  expect(coverage.limited).toContainEqual({ path: ".", reason: expect.stringMatching(/1 result outside.*gen\/z.cfg/) });
  expect(coverage.unchecked).toEqual([]);
});

test("takes open results on added lines or with a flow through them, and lint as low quality", async () => {
  const path = "src/a b.cfg";
  const codeFlows = [{ threadFlows: [{ locations: [{ location: place(path, 2) }] }] }];
  const results = [
    result("sql", path, 1, { message: { text: "Old." } }),
    result("sql", path, 1, { codeFlows }),
    result("sql", path, 2, { suppressions: [{ kind: "inSource" }] }),
    result("sql", path, 2, { kind: "pass" }),
    result("sql", `build/${path}`, 2),
    { ruleId: "sql", message: { text: "Nowhere." } },
    result("style", path, 2),
  ];
  const report = await review(base, head, outside(log("Peer", results)));
  expect(listed(report)).toEqual([`high peer/sql ${path}:1`, `low peer/style ${path}:2`]);
  expect(report.findings.map(({ kind }) => kind)).toEqual(["security", "quality"]);
});

test("merges a secret scanner's result with Sentinel's own, and never repeats what it quotes", async () => {
  const quoting = { message: { text: "Found opensesame" } };
  const text = log("gitleaks", [result("aws", "a.cfg", 1), result("word", "b.cfg", 1, quoting)]);
  const report = await review({}, { "a.cfg": awsKey(), "b.cfg": "opensesame" }, outside(text));
  expect(report.findings.map(({ rule, merged_from }) => [rule, merged_from])).toEqual([
    ["secret/aws-access-key", ["gitleaks/aws"]],
    ["gitleaks/word", undefined],
  ]);
  expect(JSON.stringify(report)).not.toContain("opensesame");
});

test("masks a secret that only the other analyser knows in the patch, and in its neighbour's frame", async () => {
  const repo = tempRepo({ base: { "a.cfg": "" }, head: { "a.cfg": `${awsKey()}\ndoor opensesame\n` } });
  const path = join(repo.dir, ".git", "peer.sarif");
  writeFileSync(path, log("gitleaks", [result("word", "a.cfg", 2)]));
  const document = await runLocal({ dir: repo.dir, base: "HEAD^", head: "HEAD", tests: false, sarif: [path] });
  expect(document.review_report?.findings).toHaveLength(2);
  expect(JSON.stringify(document.change_profile)).toContain("+[redacted]\\n+[redacted]");
  expect(JSON.stringify(document)).not.toContain("opensesame");
});

test("an analyser that did not finish leaves the change unchecked", async () => {
  const { coverage } = await review(
    base,
    head,
    outside(log("Peer", [], { invocations: [{ executionSuccessful: false }] })),
  );
  expect(coverage.unchecked).toEqual([{ path: ".", reason: "peer.sarif says that Peer did not finish" }]);
});

test.each([
  ["", "the file is empty"],
  ["{", "not valid JSON"],
  ['{"version":"1.0.0","runs":[]}', "version must be one of 2.1.0"],
  [log("Peer", [{ locations: 7 }]), "runs.0.results.0.locations must be a list"],
])("refuses %j, naming the file and the fault", (text, message) => {
  expect(() => sarifScanner("peer.sarif", text)).toThrow(InputError);
  expect(() => sarifScanner("peer.sarif", text)).toThrow(new RegExp(`^peer.sarif: .*${message}`));
});

test.each([
  ["ruff", "S608", "security medium"],
  ["ruff", "S101", "security low"],
  ["ruff", "B006", "quality low"],
  ["Bandit", "B608", "security high"],
])("an error of %s's %s is %s", async (tool, id, grade) => {
  const { findings } = await review(base, head, outside(log(tool, [result(id, "src/a b.cfg", 2, { level: "error" })])));
  expect(findings.map(({ kind, severity }) => `${kind} ${severity}`)).toEqual([grade]);
});
