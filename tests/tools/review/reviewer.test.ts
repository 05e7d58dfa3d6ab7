import { describe, expect, test } from "vitest";
import type { Scanner } from "../../../src/tools/review/scanner.ts";
import { awsKey } from "../../support/secrets.ts";
import { listed, review } from "./support.ts";

const key = awsKey();
const at = (path: string) => `critical secret/aws-access-key ${path}:1`;

test("a scanner that throws leaves its files unchecked, and the others' findings stand", async () => {
  const broken: Scanner = () => Promise.reject(new Error("out of memory"));
  const report = await review({}, { "a.cfg": key }, { outside: [broken] });
  expect(listed(report)).toEqual([at("a.cfg")]);
  expect(report.coverage.unchecked).toEqual([{ path: "a.cfg", reason: "an outside analyser failed: out of memory" }]);
});

test("a language without rules is listed, and is not unchecked", async () => {
  const { coverage } = await review({ "gone.rb": "puts 0\n" }, { "app.rb": "puts 1\n", "gone.rb": null });
  expect(coverage).toMatchObject({ unchecked: [], limited: [{ path: "app.rb" }], deterministic_coverage_pct: 100 });
});

test("a new pinned package that cannot be looked up is unchecked", async () => {
  const { coverage } = await review({}, { "requirements.txt": "flask==3.0.0\n" });
  expect(coverage.dependencies.unchecked).toMatchObject([{ name: "flask" }]);
});

describe("exclusions", () => {
  const options = { settings: { exclude_globs: ["fixtures/", "*.snap", "!fixtures/live/**"] } };

  test("cover folders and names at any depth, and show in coverage", async () => {
    const head = { "a/fixtures/.env": key, "b/c.snap": `${key}\n`, "fixtures/live/d.cfg": `${key} ` };
    const report = await review({}, head, options);
    expect(listed(report)).toEqual([at("fixtures/live/d.cfg")]);
    expect(report.coverage.limited.map(({ path }) => path)).toEqual(["a/fixtures/.env", "b/c.snap"]);
  });

  test("a file that leaves one is new, and a file that enters one is reviewed once more", async () => {
    const leaving = await review({ "fixtures/a.cfg": key }, { "fixtures/a.cfg": null, "a.cfg": key }, options);
    expect(listed(leaving)).toEqual([at("a.cfg")]);
    const text = "some long line of settings\n".repeat(20);
    const entering = await review({ "a.cfg": text }, { "a.cfg": null, "fixtures/a.cfg": `${key}\n${text}` }, options);
    expect(listed(entering)).toEqual([at("fixtures/a.cfg")]);
  });
});
