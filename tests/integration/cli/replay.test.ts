import fc from "fast-check";
import { expect, test } from "vitest";
import { validated } from "../../../src/contracts/common/validate.ts";
import { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import { SEVERITIES } from "../../../src/contracts/review/findings.ts";
import { differences, rejudge } from "../../../src/proof/replay.ts";
import { sentinel } from "../../support/cli.ts";
import { decidedRun, STRICT_POLICY } from "../../support/decided.ts";
import { crash, failure, finding, flag, set, transition } from "../../support/evidence.ts";
import { tempDir } from "../../support/repo.ts";

function replay(document: unknown, ...flags: string[]) {
  const text = typeof document === "string" ? document : `\uFEFF${JSON.stringify(document, null, 2)}\r\n`;
  return sentinel(["replay", "run.json", ...flags], { cwd: tempDir({ "run.json": text, "p.yaml": STRICT_POLICY }) });
}

/** As a store gives it back: through JSON, with its keys in another order. */
const stored = (value: unknown) =>
  JSON.parse(JSON.stringify(value), (_key, item) =>
    item?.constructor === Object ? Object.fromEntries(Object.entries(item).reverse()) : item,
  );

const environments = fc.constantFrom("dev", "Test", "qa", "staging", "production", "canary");
const fact = fc.oneof(
  fc
    .tuple(fc.constantFrom(...SEVERITIES), fc.integer({ min: 1, max: 4 }), fc.constantFrom("tool", "llm"))
    .map(([severity, count, source]) => finding(severity, count, { source })),
  fc
    .record({ file: fc.nat(3), excused: fc.boolean(), smoke: fc.boolean() })
    .map(({ file, ...rest }) => failure(`t${file}.py::a`, rest)),
  fc.constantFrom("auth", "payments").map(flag),
  fc.tuple(environments, environments).map(([from, to]) => transition(from, to)),
  fc.constantFrom(
    crash,
    set("env_context", { freeze: { active: true }, env_stability: "unstable" }),
    set("test_plan", { selection_confidence: "low" }),
    set("change_profile", { gate_files: [".sentinel.yaml"] }),
  ),
);

test("any stored run replays to the same verdict, and none does with its score altered", () => {
  const property = fc.property(fc.array(fact, { maxLength: 6 }), (facts) => {
    const document = validated(RunDocument, stored(decidedRun(...facts)), "run") as ReturnType<typeof decidedRun>;
    expect(differences(document, rejudge(document))).toEqual([]);
    document.risk_score.score = (document.risk_score.score + 1) % 101;
    expect(differences(document, rejudge(document))).toMatchObject([{ fact: "score" }]);
  });
  fc.assert(property, { seed: 8, numRuns: 150 });
});

test("exits 0 on a match, and says what another policy would have done", async () => {
  const { code, stdout } = await replay(decidedRun(), "--policy", "p.yaml");
  expect(code).toBe(0);
  expect(stdout).toMatch(/^Matches: promote, risk 0 .*\nUnder p.yaml: hold, risk 0 \(dev->test\/low, policy strict\)/);
});

test("exits 1 with the difference when the verdict was edited", async () => {
  const document = decidedRun(finding("critical"));
  Object.assign(document.decision, { decision: "promote", guards: [] });
  const { code, stdout } = await replay(document);
  expect(code).toBe(1);
  expect(stdout).toContain("decision: recorded promote, replayed escalate");
  expect(stdout).toContain("guard critical_finding: recorded none, replayed escalate");
});

test("exits 1 when the evidence was edited", async () => {
  const document = decidedRun(failure("tests/test_cart.py::test_tax"));
  document.test_results.cases.pop();
  const { code, stdout } = await replay(document, "--format", "json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ matches: false, recorded: { score: 25 }, replayed: { score: 0 } });
});

test.each([
  ["not JSON", "{", "run.json is not a run document: it is not JSON"],
  ["something else", { run_id: "1" }, "run.json is not a run document: state is missing"],
  ["undecided", { ...decidedRun(), state: "testing", decision: null }, "no decision to replay: the run is testing"],
])("exits 2 on a file that is %s", async (_name, document, message) => {
  expect(await replay(document)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
