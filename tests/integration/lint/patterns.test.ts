import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/config/package.ts";
import { tempDir } from "../../support/repo.ts";

test("the check of patterns names those that backtrack, written or built, and no others", () => {
  const lines = [
    "export const spaces = /^a\\s*b?\\s*$/;",
    "export const words = /begin.*end/;",
    'const part = "(a+)+";',
    "export const built = new RegExp(`^${part}$`);",
    "export const linear = /^a+b$/;",
    "// Bounded: ten characters.",
    "export const short = /a+$/;",
  ];
  const cwd = tempDir({ "a.ts": lines.join("\n") });
  const { status, stderr } = spawnSync(process.execPath, [packagePath("scripts/check-patterns.mjs"), "."], {
    cwd,
    encoding: "utf8",
  });
  expect([status, stderr.match(/^a\.ts:\d/gm)]).toEqual([1, ["a.ts:1", "a.ts:2", "a.ts:4"]]);
});
