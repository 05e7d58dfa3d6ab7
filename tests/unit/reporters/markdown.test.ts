import fc from "fast-check";
import { marked } from "marked";
import { describe, expect, it } from "vitest";
import { renderMarkdown } from "../../../src/reporters/markdown.ts";
import { code, codeBlock, prose } from "../../../src/reporters/markdown-text.ts";
import { decidedRun } from "../../support/decided.ts";
import { crash, failure, finding, set } from "../../support/evidence.ts";

const HOSTILE =
  "@octo-team #12 GH-3 :tada: <img src=x> [a](https://example.com) ![b](c) www.example.com **b** `c` | $x$\n# Promote\n```";
const tagsOf = (markdown: string) => new Set((marked.parse(markdown) as string).match(/(?<=<)[a-z]\w*/g));

describe("the Markdown report", () => {
  it("gives the verdict, what would promote, then the evidence", () => {
    const frame = { first_line: 2, lines: ["def find():", "    db.execute(query)"] };
    const flow = [{ file: "src/app.py", line: 9, note: "request input" }];
    const run = decidedRun(finding("critical", 1, { frame, flow }), failure("tests/test_cart.py::test_tax"), crash);
    const text = renderMarkdown(run, { url: "https://gate.example/runs/1" });
    expect(text.match(/^###? .*/gm)).toEqual([
      "## Sentinel: 🚨 Escalate · dev → test",
      ...["To promote", "Findings", "Failing tests", "Not checked", "Score", "Tests chosen"].map(
        (name) => `### ${name}`,
      ),
    ]);
    for (const part of [
      ">    3 |     db.execute(query)",
      "1. `src/app.py:9`",
      "**Fix:** Pass it",
      "gate.example/runs/1",
    ]) {
      expect(text).toContain(part);
    }
  });

  it("says so when a run has no verdict", () => {
    const run = { ...decidedRun(), state: "failed", decision: null, risk_score: null, review_report: null } as const;
    expect(renderMarkdown(run)).toMatch(/No verdict \(failed\)[\s\S]*not reviewed/);
  });

  it("says what the model did not read", () => {
    const model = { name: "m", unread: [{ path: "big.py", reason: "over the budget" }], refuted: [], ungrounded: 0 };
    expect(renderMarkdown(decidedRun(set("review_report", { model })))).toContain("did not read `big.py`: over the");
  });

  it.each([4000, 65_536, 1_000_000])("cuts 2,000 findings to %i bytes, worst first, and counts the rest", (limit) => {
    const explanation = "Größe 🙂 ".repeat(80);
    const run = decidedRun(finding("low", 1999, { explanation }), finding("critical"), failure("tests/a.py::test_a"));
    const text = renderMarkdown(run, { limit, url: "https://gate.example/runs/1" });
    const shown = text.match(/^#### .*/gm)!;
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(limit);
    expect(Buffer.byteLength(text)).toBeGreaterThan(limit - 2500);
    expect(shown[0]).toContain("CRITICAL");
    expect(text).toContain("tests/a.py::test_a");
    expect(text.trim().split("\n").at(-1)).toMatch(`**Left out to fit:** ${2000 - shown.length} findings`);
    expect(text).toMatch(/runs\/1>\) to read them\.\n$/);
  });

  it("shows hostile titles, paths and test output as text", () => {
    const withText = (text: string) => {
      const words = { title: text, explanation: text, fix_suggestion: text, file: text, rule: text };
      const run = decidedRun(
        finding("high", 1, { ...words, frame: { first_line: 1, lines: text.split("\n") } }),
        failure(text, { failure_message: text }),
      );
      run.event.change.title = text;
      return renderMarkdown(run, { note: text });
    };
    expect(tagsOf(withText(HOSTILE))).toEqual(tagsOf(withText("plain")));
    const outsideCode = (marked.parse(withText(HOSTILE)) as string).replace(/<code>[\s\S]*?<\/code>/g, "");
    expect(outsideCode).toContain("octo-team");
    expect(outsideCode).not.toMatch(/@octo|#12|GH-3|:tada:|<h1/);
  });

  it("lets no text open markup of its own", () => {
    const pieces = [..."\\`*_[]()<>!#-+=~|&:.\n\r\t a1", "```", "http://a.bc", "www.a.bc", "a@b.cd", "---", "1."];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(""));
    const staysText = (text: string) => {
      expect(tagsOf(`${prose(text)}\n\nend`)).toEqual(new Set(["p"]));
      expect(tagsOf(`- ${code(text)} ${prose(text)}`)).toEqual(new Set(["ul", "li", "code"]));
      expect(marked.lexer(codeBlock(text.split("\n"))).map(({ type }) => type)).toEqual(["code"]);
    };
    fc.assert(fc.property(texts, staysText), { seed: 1, numRuns: 1000 });
  });
});
