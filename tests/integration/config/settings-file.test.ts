import { expect, test } from "vitest";
import { runLocal } from "../../../src/local/run.ts";
import { gateFiles } from "../../../src/tools/change/gate-files.ts";
import { settingsAt } from "../../../src/tools/change/settings.ts";
import { toolContext } from "../../support/context.ts";
import { type Files, tempRepo } from "../../support/repo.ts";

async function added(head: Files) {
  const { workspace, inputs } = await toolContext(tempRepo({ head }));
  return {
    settings: await settingsAt(workspace.head, inputs.policy),
    gate: await gateFiles(workspace, await workspace.changes()),
  };
}

test.each([".sentinel.yml", ".Sentinel.yaml", "sentinel.yaml"])("%s is read, and changes the gate", async (name) => {
  expect(await added({ [name]: "timezone: Asia/Tokyo\n" })).toEqual({
    settings: { timezone: "Asia/Tokyo" },
    gate: [name],
  });
});

test("another product's sentinel.yaml is neither read nor a change to the gate", async () => {
  expect(await added({ "sentinel.yaml": "port: 26379\nmode: cluster\n" })).toEqual({ settings: {}, gate: [] });
});

test.each([
  [{ ".sentinel.yaml": "", ".sentinel.yml": "" }, /Both .sentinel.yaml and .sentinel.yml/],
  [{ "sentinel.yaml": "smoke_set: []\ntypo: 1\n" }, /^sentinel.yaml:2: typo is an unknown key/],
  [{ "sentinel.yaml": Buffer.from("\ufeffsmoke_set: []", "utf16le") }, /^sentinel.yaml: .*UTF-16/],
])("refuses settings by name (%#)", async (files, message) => {
  await expect(added(files)).rejects.toThrow(message);
});

test("a folder in path_globs flags the files below it", async () => {
  const base = { ".sentinel.yaml": "sensitive_rules: [{ flag: money, path_globs: [src/ledger/] }]" };
  const { dir } = tempRepo({ base, head: { "src/ledger/a.cfg": "a\n", "src/b.cfg": "b\n" } });
  const document = await runLocal({ dir, base: "HEAD^", head: "HEAD", tests: false });
  expect(document.change_profile?.sensitive_flags).toMatchObject([{ flag: "money", files: ["src/ledger/a.cfg"] }]);
});
