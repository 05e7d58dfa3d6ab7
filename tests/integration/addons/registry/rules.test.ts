import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAllowed } from "../../../../src/addons/registry/calls/allow-list.ts";
import { loadRegistryConfig } from "../../../../src/addons/registry/config.ts";
import { bestFloor } from "../../../../src/addons/registry/discovery/calibration.ts";
import { grade } from "../../../../src/addons/registry/evals/graders.ts";
import { loadSuites } from "../../../../src/addons/registry/evals/suites.ts";
import { readManifest } from "../../../../src/cli/gateway/tool/manifest.ts";
import { loadOperatorConfig } from "../../../../src/config/operator.ts";
import { parseSettingsFile } from "../../../../src/config/settings.ts";
import { tempDir } from "../../../support/repo.ts";
import { scan } from "../../tools/review/code/scan.ts";

test.each([
  ["https://tools.example/scan", "https://TOOLS.example:443/scan/v2?x=1", true],
  ["https://tools.example/scan", "https://tools.example/scan", true],
  ["https://tools.example/scan", "https://tools.example/scanner", false],
  ["https://tools.example/scan", "https://tools.example/scan/%2e%2e/admin", false],
  ["https://tools.example/scan", "https://tools.example/scan/..%2Fadmin", false],
  ["https://tools.example", "http://tools.example/", false],
  ["https://tools.example", "https://tools.example:8443/", false],
  ["https://tools.example", "https://tools.example.other.example/", false],
  ["https://tools.example", "https://tools.example@other.example/", false],
  ["https://tools.example", "https://name:word@tools.example/", false],
  ["https://*.tools.example", "https://a.tools.example/x", true],
  ["https://*.tools.example", "https://othertools.example/", false],
  ["https://*.tools.example", "https://other.example/.tools.example", false],
])("the prefix %s and the endpoint %s: %s", (pattern, endpoint, allowed) => {
  expect(isAllowed([pattern], endpoint)).toBe(allowed);
});

const finding = (line: number, more = {}) => ({
  file: "a.py",
  line,
  rule: "r",
  severity: "low",
  message: "m",
  ...more,
});
const sql = { findings: [{ file: "a.py", line: 20, cwe: "CWE-89" }] };

test.each<[object, unknown, string?]>([
  [{ exact: { a: [1, "b"], c: null } }, { c: null, a: [1, "b"] }],
  [{ exact: { a: 1 } }, { a: 1, b: 2 }, "at /b: expected nothing, got 2"],
  [{ exact: [] }, {}, "expected [], got {}"],
  [{ at: "/a~1b/0", exact: 5 }, { "a/b": [5] }],
  [{ at: "/constructor", regex: "" }, {}, "the output has nothing at /constructor"],
  [{ numeric_tolerance: { expected: [1, "x"], tolerance: 0.1 } }, [1.1, "x"]],
  [{ numeric_tolerance: { expected: [1], tolerance: 0.1 } }, [1.11], "at /0: expected 1, got 1.11"],
  [{ numeric_tolerance: { expected: 1, tolerance: 0.1 } }, "1", 'expected 1, got "1"'],
  [{ regex: "^\\d+ rows$" }, "12 rows"],
  [{ regex: "^\\d+$" }, "none", '"none" must match pattern "^\\d+$"'],
  [{ json_schema: { maxItems: 1 }, regex: "7" }, [7]],
  [{ json_schema: { items: { type: "string" } } }, [7], "/0 must be string"],
  [sql, { findings: [finding(18, { end_line: 21, cwe: "CWE-564" })] }],
  [sql, { findings: [] }, "missed CWE-89 at a.py:20"],
  [sql, { findings: [finding(20, { cwe: "CWE-78" })] }, "missed CWE-89 at a.py:20; wrongly reported r at a.py:20"],
  [
    sql,
    { findings: [finding(1, { end_line: 99, cwe: "CWE-89" })] },
    "missed CWE-89 at a.py:20; wrongly reported r at a.py:1",
  ],
  [{ findings: [] }, { findings: [], unchecked: [{ path: "a.py", reason: "no" }] }, "did not check a.py"],
])("grading by %j", async (expectation, output, complaint) => {
  expect(await grade(expectation, output)).toBe(complaint);
});

test("the floor lies between what is relevant and what is not, and gives up an outlier", () => {
  const pairs = (relevant: boolean, ...values: number[]) => values.map((similarity) => ({ similarity, relevant }));
  expect(bestFloor([...pairs(true, 0.9, 0.8, 0.7, 0.1), ...pairs(false, 0.5, 0.4, 0.3, 0.2)])).toBe(0.6);
});

test("the operator's files and a repository's are refused by file, line and key", () => {
  const suite = (text: string) => () => loadSuites(tempDir({ "suites/own.yaml": `description: d\ncases:\n${text}` }));
  expect(suite("  - { id: a, input: 1, expect: { at: /a } }")).toThrow("own.yaml:3: cases.0.expect names no grader");
  expect(suite("  - { id: a, input: 1, expect: { regex: ( } }")).toThrow("cases.0.expect.regex is not valid");
  expect(suite("  - { id: a, input: 1, expect: { exact: 1 } }\n".repeat(2))).toThrow("own.yaml:4: cases.1.id");
  expect(suite("  - { id: a, input: { n: null }, expect: { exact: null } }")().get("own")!.cases[0]).toEqual({
    id: "a",
    input: { n: null },
    expect: { exact: null },
  });
  expect(() => loadRegistryConfig(tempDir({ "registry.yaml": "endpoints: [tools.example]" }))).toThrow("endpoints.0");
  expect(() => parseSettingsFile("s.yaml", "review_tools: [{ required: true }]", loadOperatorConfig().policy)).toThrow(
    "needs either tool or",
  );
});

test("a manifest reads the same however it was saved, and takes no file from outside its folder", () => {
  const text = `name: a\nversion: 1.0.0\ndescription: d\ncapability: c\ncommand: [sh, run.sh]\nfiles: [run.sh]
input_schema: input.json\noutput_schema: { const: null }\n`;
  const files = { "tool.yaml": text, "run.sh": "cat\n", "input.json": '{\n\t"default": null\n}\n' };
  const read = (given: Record<string, string>) => readManifest(join(tempDir(given), "tool.yaml"));
  const saved = Object.entries(files).map(([name, body]) => [name, `\ufeff${body.replaceAll("\n", "\r\n")}`]);
  expect(read(files)).toMatchObject({ input_schema: { default: null }, output_schema: { const: null } });
  expect(read(Object.fromEntries(saved))).toEqual(read(files));

  const dir = tempDir({ "private.txt": "", "tool/tool.yaml": text, "tool/input.json": "{}" });
  symlinkSync(join(dir, "private.txt"), join(dir, "tool/run.sh"));
  expect(() => readManifest(join(dir, "tool/tool.yaml"))).toThrow("run.sh is outside the manifest's folder");
});

test("Sentinel's own rules pass every case of the JavaScript suite", async () => {
  const { cases } = loadSuites(undefined).get("javascript-security-review")!;
  const files = cases.flatMap(({ id, input }: any) =>
    input.files.map(({ path, text }: any) => [`${id}/${path}`, text]),
  );
  const { findings } = await scan({ head: Object.fromEntries(files) });
  for (const { id, expect: wanted } of cases) {
    const own = findings
      .filter(({ file }) => file.startsWith(`${id}/`))
      .map(({ file, line_start: line, rule, severity, title: message, cwe }) => {
        return { file: file.slice(id.length + 1), line, rule, severity, message, cwe };
      });
    expect(await grade(wanted, { findings: own }), id).toBeUndefined();
  }
});

test("a manifest that is not there, or whose schema is none, is refused with the way out", () => {
  expect(() => readManifest("unheard")).toThrow("The shipped adapters are bandit, gitleaks, ruff.");
  const text = "name: a\nversion: 1.0.0\ndescription: A\ncapability: a\ninput_schema: review\noutput_schema: [a]\n";
  expect(() => readManifest(join(tempDir({ "a.yaml": text }), "a.yaml"))).toThrow("a.yaml:6: output_schema must be a");
});
