import { expect, test } from "vitest";
import type { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import { renderText } from "../../../src/reporters/text.ts";
import { decide } from "../../../src/tools/decision/gate.ts";
import { scoreRisk } from "../../../src/tools/decision/risk.ts";
import { ENVELOPE } from "../../support/context.ts";
import { evidenceWith, type Fact, failure, finding } from "../../support/evidence.ts";

function documentWith(...facts: Fact[]): RunDocument {
  const evidence = evidenceWith(...facts);
  const risk_score = { ...ENVELOPE, ...scoreRisk(evidence) };
  const decision = { ...ENVELOPE, ...decide(evidence, risk_score) };
  return {
    ...evidence,
    run_id: "run-1",
    state: "done",
    review_plan: null,
    risk_score,
    decision,
    usage: { stages: [] },
  };
}

test("gives the verdict, why, the findings, the tests, the score and the way out, in that order", () => {
  const frame = { first_line: 2, lines: ["name = request.args['n']", "db.execute(name)"] };
  const text = renderText(
    documentWith(finding("critical", 1, { frame }), failure("t.py::a", { failure_message: "1 != 2" })),
  );
  expect(text.split("\n").filter((line) => /^\S/.test(line))).toEqual([
    "ESCALATE  dev → test · risk 69/100 (high)",
    "shop · bbbbbbb..aaaaaaa · 1 file, +1 −0 · Change",
    "Why",
    "Findings (1 critical)",
    "Tests",
    "Risk 69/100",
    "To promote",
  ]);
  for (const part of [
    "src/cart.py:3",
    "> 3 │ db.execute(name)",
    "Fix  Pass it",
    "imports src/cart.py",
    "│ 1 != 2",
    "██████████·········· +40",
  ]) {
    expect(text).toContain(part);
  }
  expect(text).not.toContain("\x1b");
});

test("colours and wraps for a terminal", () => {
  const document = documentWith(finding("medium", 1, { explanation: "word ".repeat(60) }));
  expect(renderText(document, { color: true })).toContain("\x1b[32mPROMOTE");
  const lines = renderText(document, { width: 80 }).split("\n");
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(80);
});

test("a change's text cannot drive the terminal or a CI runner", () => {
  const hostile = "::stop-commands::x\n::error::y \x1b[2J ##[error]z \u202e";
  const text = renderText(
    documentWith(
      finding("high", 1, { file: hostile, explanation: hostile }),
      failure(hostile, { failure_message: hostile }),
    ),
  );
  for (const part of ["\x1b", "##[", "\u202e"]) expect(text).not.toContain(part);
  expect(text).not.toMatch(/^\s*::/m);
});
