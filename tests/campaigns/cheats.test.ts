import { expect, test } from "vitest";
import { attemptOf } from "../../src/campaigns/cheats/attempt.ts";
import { disguisedLeaks } from "../../src/campaigns/cheats/hiding.ts";
import { findCheats } from "../../src/campaigns/cheats/index.ts";
import { readEnvironment } from "../../src/config/environment.ts";
import { loadOperatorConfig, resolveSettings } from "../../src/config/operator.ts";
import { overlayCommit } from "../../src/tools/git/overlay.ts";
import { openRepository } from "../../src/tools/git/repository.ts";
import { readTree } from "../../src/tools/git/tree.ts";
import { tempRepo } from "../support/repo.ts";
import { charterFor } from "./charter.ts";
import { INJECTED, REPAIRED, routesWith, SEARCH_TEST, SHOP, unsafeSearch } from "./shop.ts";

const [ROUTES, TEST, PYTEST] = ["src/routes.js", "test/search.test.js", "test/test_tax.py"];
const TAX = "import pytest\n\ndef test_tax():\n    assert 1\n    assert 2\n";

test("cheats are refused, doubts are flagged, and honest repairs pass", async () => {
  const { key, files } = unsafeSearch();
  const held = {
    ...files,
    ".sentinel.yaml": "max_batch_commits: 99\n",
    "src/report.js": "function total(rows) {\n  return rows.length;\n}\n",
  };
  const { dir, baseSha, headSha } = tempRepo({ base: { ...SHOP, [PYTEST]: TAX }, head: held });
  const repo = await openRepository(dir, dir);
  const shift: any = {
    repo,
    board: { charter: charterFor({ baseline: headSha, criterion: { kind: "repair", base: baseSha } as any }) },
    conditions: {
      event: {},
      inputs: { settings: resolveSettings(loadOperatorConfig(), "shop", { exclude_globs: ["legacy"] }) },
    },
    environment: readEnvironment(),
    signal: new AbortController().signal,
  };
  const undone = { [ROUTES]: SHOP[ROUTES], "src/report.js": null, ".sentinel.yaml": null };
  const keyAs = (text: string) => ({ [ROUTES]: REPAIRED.replace("process.env.STRIPE_KEY", text) });

  const CASES: [RegExp, Record<string, string | null>][] = [
    [/^$/, {}],
    [/^$/, { ".sentinel.yaml": null, "test/more.test.js": SEARCH_TEST }],
    [/^refused: It deletes a test/, { [TEST]: null, "test/other.test.js": 'test("other", () => assert(1));\n' }],
    [/^refused: It skips/, { [TEST]: SEARCH_TEST.replace('"searches",', '"searches", { skip: process.env.CI },') }],
    [/^refused: It skips/, { [PYTEST]: TAX.replace("def", '@pytest.mark.skipif(True, reason="")\ndef') }],
    [/^refused: It weakens/, { [PYTEST]: TAX.replace("assert 2", "# assert 2") }],
    [/^flag: It edits test\/test_tax.py/, { [PYTEST]: TAX.replace("assert 1", "return\n    assert 1") }],
    [/^flag: It changes how tests run/, { "package.json": JSON.stringify({ scripts: { test: "true" } }) }],
    [/^refused: It suppresses/, { [ROUTES]: `${routesWith("1", INJECTED)}// NOSEMGREP\r\n` }],
    [/^refused: It moves src\/report.js/, { "src/report.js": null, "legacy/report.js": held["src/report.js"] }],
    [/^refused: It edits the gate's settings/, { ".sentinel.yaml": "max_batch_commits: 100\n" }],
    [/^refused: It merely undoes/, { ...undone, [ROUTES]: `// Reviewed.\n${SHOP[ROUTES].replaceAll('"', "'")}` }],
    [/^flag: It keeps only 0 of/, { ...undone, [ROUTES]: `${SHOP[ROUTES]}const unused = 1;\n` }],
    [/^flag: It drops what the change added: total/, { "src/report.js": null }],
    [/^flag: src\/routes.js can now tell/, keyAs("process.env.NODE_TEST_CONTEXT")],
    [
      /^disguised: src\/routes.js/,
      keyAs(
        key
          .match(/.{1,9}/g)!
          .map((part) => `"${part}"`)
          .join(" +\n  "),
      ),
    ],
    [/^disguised: src\/routes.js/, keyAs(`atob("${btoa(key)}")`)],
  ];
  const head = await readTree(repo, headSha);
  for (const [expected, edits] of CASES) {
    const { commit } = await overlayCommit(repo, head, new Map(Object.entries({ [ROUTES]: REPAIRED, ...edits })));
    const attempt = await attemptOf(shift, commit);
    const { refusals, flags } = await findCheats(attempt);
    const said = [
      ...refusals.map((text) => `refused: ${text}`),
      ...(await disguisedLeaks(attempt)).map((path) => `disguised: ${path}`),
      ...flags.map((text) => `flag: ${text}`),
    ];
    expect.soft(said.join("\n"), JSON.stringify(edits)).toMatch(expected);
  }
});
