import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/config/package.ts";
import { tempDir } from "../../support/repo.ts";

test("the check of patterns names those that backtrack, written, built or in a library's file, and no others", () => {
  const lines = [
    "export const spaces = /^a\\s*b?\\s*$/;",
    "export const words = /begin.*end/;",
    'const part = "(a+)+";',
    "export const built = new RegExp(`^${part}$`);",
    "export const linear = /^a+b$/;",
    "// Bounded: ten characters.",
    "export const short = /a+$/;",
  ];
  const library = [
    "library: shop",
    "sinks:",
    "  - { call: run, when: { text: '(?i)begin.*end' } }",
    "  - { call: run, when: { not: { spelled: '^a+b$' } } }",
    "  # Bounded: a name.",
    "  - { call: run, when: { spelled: 'a+$' } }",
  ];
  const cwd = tempDir({ "a.ts": lines.join("\n"), "models/shop.yaml": library.join("\n") });
  const { status, stderr } = spawnSync(process.execPath, [packagePath("scripts/check-patterns.mjs"), "."], {
    cwd,
    encoding: "utf8",
  });
  expect([status, stderr.match(/^\S+:\d/gm)]).toEqual([1, ["a.ts:1", "a.ts:2", "a.ts:4", "models/shop.yaml:3"]]);
});
