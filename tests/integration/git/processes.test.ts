import { expect, test } from "vitest";
import { runLocal } from "../../../src/local/run.ts";
import { gitShim } from "../../support/git-shim.ts";
import { tempRepo } from "../../support/repo.ts";

const rate = (value: number) => ({ "shop/tax.py": `def rate():\n    return ${value}\n` });
const SHOP = {
  ...rate(1),
  "shop/__init__.py": "",
  "deploy/workers.yaml": "handler: shop.tax.rate\n",
  "requirements.txt": "pytest\n",
  "tests/test_tax.py": "from shop.tax import rate\n\ndef test_rate():\n    assert rate()\n",
};

test.each([
  ["is not committed", undefined, "write"],
  ["is committed on a branch", {}, "commit"],
  ["follows a commit on a branch", rate(2), "write"],
] as const)("a warm check of a line that %s starts git at most eight times", async (_, head, apply) => {
  const repo = tempRepo({ base: SHOP, head });
  repo.write(rate(3));
  await runLocal({ dir: repo.dir, tests: false });
  repo[apply](rate(4));
  const calls = gitShim();
  const { change_profile, stage_failures } = await runLocal({ dir: repo.dir, tests: false });
  expect([change_profile?.loc_added, stage_failures]).toEqual([1, []]);
  expect(calls().slice(8), calls().join("\n")).toEqual([]);
});
