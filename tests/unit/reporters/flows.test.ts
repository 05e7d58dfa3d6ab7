import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runDigest } from "../../../src/reporters/digest.ts";
import { renderMarkdown } from "../../../src/reporters/markdown.ts";
import { renderSarif } from "../../../src/reporters/sarif.ts";
import { renderText } from "../../../src/reporters/text.ts";
import { decidedRun } from "../../support/decided.ts";
import { finding } from "../../support/evidence.ts";

const sink = { file: "db.py", line: 9, note: "reaches execute" };
const flow = [
  { file: "a.py", line: 1, note: "is read" },
  { ...sink, line: 5, note: "passes tidy", assumed: true },
  sink,
];
const other_flows = [1, 2, 3, 4].map((at) => [{ file: `other${at}.py`, line: at, note: "is read" }, sink]);
const run = () => decidedRun(finding("high", 1, { confidence: "medium", origin: "stored", flow, other_flows }));

test.each([
  ["text", () => renderText(run(), {})],
  ["Markdown", () => renderMarkdown(run())],
])("%s shows the origin, the confidence, the assumed step, three other flows and where to read more", (_, render) => {
  const report = render();
  const parts = ["stored input · medium confidence", "passes tidy (assumed)", "other3.py:3", "1 more flow"];
  for (const part of [...parts, "sentinel rules explain python/sql-injection"]) expect(report).toContain(part);
  expect(report).not.toContain("other4.py");
});

test("Markdown from a gateway links a rule to the gateway's reference", () => {
  expect(renderMarkdown(run(), { url: "https://example.com/gate/runs/1" })).toContain(
    "[`python/sql-injection`](<https://example.com/gate/rules#sql-injection>)",
  );
});

test("SARIF has a code flow for each flow, and a help address that opens", () => {
  const [{ results, tool }] = JSON.parse(renderSarif(run())).runs;
  expect(results[0].properties).toMatchObject({ confidence: "medium", origin: "stored" });
  expect(results[0].codeFlows).toHaveLength(5);
  expect(results[0].codeFlows[0].threadFlows[0].locations[1]).toMatchObject({
    location: { message: { text: "passes tidy (assumed)" } },
    properties: { assumed: true },
  });
  const address = new URL(tool.driver.rules[0].helpUri);
  expect(readFileSync(address, "utf8")).toContain(`id="${address.hash.slice(1)}"`);
});

test("an outside analyser's rule is not sent to the reference, whatever its name", () => {
  const outside = decidedRun(finding("high", 1, { tool: "python" }));
  expect(renderSarif(outside) + renderText(outside, {}) + renderMarkdown(outside)).not.toMatch(/helpUri|rules explain/);
});

test("an agent is told the same", () => {
  expect(runDigest(run())).toMatchObject({
    findings: [{ confidence: "medium", origin: "stored", flow, other_flows: other_flows.slice(0, 3) }],
  });
});

test("the gate reads severity alone", () => {
  const { decision, risk_score } = decidedRun(finding("high"));
  expect(run()).toMatchObject({ decision, risk_score });
});
