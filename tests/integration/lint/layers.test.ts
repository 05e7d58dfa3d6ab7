import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/config/package.ts";
import { tempDir } from "../../support/repo.ts";

test("the layer rules refuse each import that points up, across or round, and no other", () => {
  const cwd = tempDir({
    "src/contracts/b.ts": "",
    "src/tools/review/b.ts": 'import "../../contracts/b.ts";',
    "src/graph/down.ts": 'import "../tools/review/b.ts"; import "../tools/loose.ts";',
    "src/tools/loose.ts": "",
    "src/tools/review/up.ts": 'await import("../../graph/down.ts");',
    "src/models/across.ts": 'export { b } from "../tools/review/b.ts";',
    "src/git/one.ts": 'import type { Two } from "./two.ts";',
    "src/git/two.ts": 'import "./one.ts";',
    "src/addons/registry/b.ts": "",
    "src/addons/campaigns/a.ts": 'import "../registry/b.ts";',
    "action/a.ts": 'import "../src/contracts/b.ts"; import "../src/tools/review/b.ts";',
  });
  const flags = ["--config", packagePath(".dependency-cruiser.mjs"), "--output-type", "json"];
  const { stdout } = spawnSync(packagePath("node_modules/.bin/depcruise"), [...flags, "src", "action"], { cwd });
  const { violations } = JSON.parse(stdout.toString()).summary;
  expect(violations.map(({ rule, from }) => `${rule.name} ${from}`).sort()).toEqual([
    "action-knows-contracts action/a.ts",
    "addons-stand-alone src/addons/campaigns/a.ts",
    "known-folder src/graph/down.ts",
    "layer-models src/models/across.ts",
    "layer-tools src/tools/review/up.ts",
    "no-circle src/git/one.ts",
  ]);
});
