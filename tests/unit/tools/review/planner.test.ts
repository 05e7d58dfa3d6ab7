import fc from "fast-check";
import { expect, test } from "vitest";
import type { Settings } from "../../../../src/contracts/settings/settings.ts";
import { roleOf } from "../../../../src/languages/roles.ts";
import { planReview } from "../../../../src/tools/review/planner.ts";
import { testInputs } from "../../../support/context.ts";
import { changedFile } from "../../../support/evidence.ts";

const inputs = testInputs();

function plan(lines: Record<string, number>, settings: Partial<Settings> = {}) {
  const files = Object.entries(lines).map(([path, loc_added]) => changedFile({ path, role: roleOf(path), loc_added }));
  return planReview({ inputs: { ...inputs, settings: { ...inputs.settings, ...settings } } }, { files });
}

const spread = (total: number) => Object.fromEntries([..."abcdefgh"].map((name) => [`${name}/x.py`, total / 8]));

test.each([
  [0, 1],
  [800, 1],
  [808, 2],
  [2400, 3],
  [80_000, 4],
])("%i added lines get %i reviewers", (total, count) => {
  expect(plan(spread(total)).shards.map(({ shard }) => shard)).toEqual([1, 2, 3, 4].slice(0, count));
});

test("only an empty diff has no shard, and the settings cap the rest", () => {
  expect(plan({}).shards).toEqual([]);
  expect(plan(spread(80_000), { max_review_shards: 2 }).shards).toHaveLength(2);
});

test("keeps a folder together, and a test with its module", () => {
  const lines = {
    "src/cart/a.py": 300,
    "src/cart/total.py": 200,
    "src/auth/login.py": 600,
    "tests/test_total.py": 100,
  };
  expect(plan(lines).shards.map(({ label, files }) => [label, files])).toEqual([
    ["src/cart", ["src/cart/a.py", "src/cart/total.py", "tests/test_total.py"]],
    ["src/auth", ["src/auth/login.py"]],
  ]);
});

test("lockfiles and excluded files weigh nothing, yet have a shard", () => {
  const { shards, metrics } = plan({ "yarn.lock": 9000, "gen/a.py": 9000, "a.py": 5 }, { exclude_globs: ["gen"] });
  expect(shards).toMatchObject([{ files: ["a.py", "gen/a.py", "yarn.lock"], hotspot_weight: 5 }]);
  expect(metrics).toMatchObject({ files_scanned: 2, excluded_files: 1, added_lines: 18_005, hotspot_lines: 5 });
});

test("every file is in exactly one shard, and no shard is empty", () => {
  const segment = fc.constantFrom("src", "tests", "a", "a.py", "test_a.py", "b.ts", "dist");
  const path = fc.array(segment, { minLength: 1, maxLength: 4 }).map((parts) => parts.join("/"));
  const property = fc.property(fc.dictionary(path, fc.nat(2000), { minKeys: 1 }), (lines) => {
    const { shards } = plan(lines);
    expect(shards.flatMap(({ files }) => files).sort()).toEqual(Object.keys(lines).sort());
    expect(shards.length).toBeLessThanOrEqual(4);
    expect(shards.every(({ files }) => files.length > 0)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
