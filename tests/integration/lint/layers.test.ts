import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { tempDir } from "../../support/repo.ts";

test.each([
  ["src/graph/a.ts", 'import "../tools/b.ts";', 0],
  ["src/tools/a.ts", 'await import("../graph/b.ts");', 1],
  ["src/models/a.ts", 'export { b } from "../reporters/b.ts";', 1],
  ["dashboard/a.tsx", 'import type { B } from "../src/contracts/b.ts";', 0],
  ["action/a.ts", 'import { b } from "../src/tools/b.ts";', 1],
])("the layer check on %s with %s exits %i", (path, code, status) => {
  expect(spawnSync(process.execPath, ["scripts/check-layers.mjs", tempDir({ [path]: code })]).status).toBe(status);
});
