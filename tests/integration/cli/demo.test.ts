import { expect, test } from "vitest";
import { sentinel } from "../../support/cli.ts";
import { available } from "../../support/requires.ts";

const samples = available("python3", "-c", "import flask, pytest") ? 2 : 1;

test("in each sample, a clean change promotes on a subset of the tests and an unsafe one escalates with green tests", async () => {
  const { code, stdout } = await sentinel(["demo"]);
  expect(code).toBe(0);
  const reports = stdout.split(/^(?=PROMOTE|ESCALATE|HOLD)/m).slice(1);
  expect(reports).toHaveLength(2 * samples);
  for (const [index, report] of reports.entries()) {
    expect(report).toMatch(/[1-9]\d* passed, 0 failed/);
    expect(report).toMatch(
      index % 2 ? /^ESCALATE .* risk (9[5-9]|100)\// : /^PROMOTE[\s\S]*Chose 2 of [34] test files/,
    );
  }
}, 300_000);
