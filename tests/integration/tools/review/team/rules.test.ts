import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { withLocalChange } from "../../../../../src/local/change.ts";
import { profileChange } from "../../../../../src/tools/change/profile.ts";
import { teamLibraries } from "../../../../../src/tools/review/code/team-rules.ts";
import { toolContext } from "../../../../support/context.ts";
import { type Files, tempDir, tempRepo } from "../../../../support/repo.ts";
import { listed, review, reviewRepo } from "../../../../support/review/support.ts";

const PATH = ".sentinel/rules/shop.yaml";
const rules = (name: string, body = "") => `library: ${name}\nlanguage: python\n${body}`;
const BROKEN = rules("shop", "sinks:\n  - { call: run }\n");
const NOTES = { "notes.txt": "new" };

const namesAt = (dir: string, options = {}) =>
  withLocalChange({ dir, ...options }, async (context) => (await teamLibraries(context)).map((each) => each.library));

describe("which rules judge a change", () => {
  it("those at the tip of the base branch, not the change's nor those that it branched from", async () => {
    const repo = tempRepo({ base: { [PATH]: rules("old") }, head: { [PATH]: rules("own") } });
    repo.git("checkout", "--quiet", "main");
    repo.commit({ [PATH]: rules("tip") });
    repo.git("checkout", "--quiet", "change");
    expect(await namesAt(repo.dir)).toEqual(["tip"]);
    expect(await namesAt(repo.dir, { audit: true })).toEqual(["own"]);
  });

  it("the operator's first, then files of any spelling and depth", async () => {
    const config = tempDir({ "Rules/a.yml": rules("operator"), "Rules/..data/a.yml": "not read" });
    vi.stubEnv("SENTINEL_CONFIG_DIR", config);
    const base = {
      ".Sentinel/Rules/A.YML": `\ufeff${rules("windows").replaceAll("\n", "\r\n")}`,
      ".sentinel/rules/db/raw.yaml": rules("nested"),
      ".sentinel/rules/README.md": "Ours.",
      ".sentinel/rules/._raw.yaml": "\0",
    };
    expect(await namesAt(tempRepo({ base, head: NOTES }).dir)).toEqual(["operator", "windows", "nested"]);
  });

  it.each<[string, Files]>([
    ["adds", { ".sentinel/rules/new.yml": rules("new") }],
    ["edits", { [PATH]: rules("edited") }],
    ["deletes", { [PATH]: null }],
    ["moves out", { [PATH]: null, "docs/shop.yaml": rules("shop") }],
  ])("a change that %s a rule file alters the gate", async (_, head) => {
    const { gate_files } = await profileChange(await toolContext(tempRepo({ base: { [PATH]: rules("shop") }, head })));
    expect(gate_files).toEqual(Object.keys(head).slice(0, 1));
  });
});

describe("a faulty file", () => {
  const reason = "these rules cannot be read at line 4: sinks.0.weakness is missing";

  it("holds every change, even if it is excluded", async () => {
    const { coverage } = await review({ [PATH]: BROKEN }, NOTES, { settings: { exclude_globs: [".sentinel/"] } });
    expect(coverage.unchecked).toEqual([{ path: PATH, reason }]);
  });

  it("holds the change that breaks it", async () => {
    const { coverage } = await review({ [PATH]: rules("shop") }, { [PATH]: BROKEN });
    expect(coverage.unchecked).toEqual([{ path: PATH, reason }]);
  });

  it.each([rules("shop"), null])("lets through the change that makes it %j", async (mended) => {
    const { coverage } = await review({ [PATH]: BROKEN }, { [PATH]: mended });
    expect(coverage).toMatchObject({ unchecked: [], limited: [{ path: PATH }] });
  });

  it.each<[Files, string]>([
    [{ [`${PATH}.txt`]: rules("shop") }, "must end in .yaml or .yml"],
    [{ ".sentinel/rules.yaml": rules("shop") }, "read only from .sentinel/rules/"],
    [{ [PATH]: Buffer.from(rules("shop"), "utf16le") }, "UTF-16"],
    [{ [PATH]: rules("shop", "#".repeat(256 * 1024)) }, "limit of 256 KiB"],
    [
      Object.fromEntries(Array.from({ length: 101 }, (_, at) => [`.sentinel/rules/${at}.yaml`, rules("shop")])),
      "limit of 100 rule files",
    ],
  ])("is named with its cause (%#)", async (base, cause) => {
    const { coverage } = await review(base, NOTES);
    expect(coverage.unchecked.map((note) => note.reason)).toEqual([expect.stringContaining(cause)]);
  });

  it("may be a link in the folder's place", async () => {
    const repo = tempRepo({ base: { "shared/shop.yaml": rules("shop"), ".sentinel/README.md": "" } });
    symlinkSync("../shared", join(repo.dir, ".sentinel/rules"));
    repo.commit({});
    expect((await reviewRepo(repo)).coverage.unchecked).toMatchObject([{ path: ".sentinel/rules" }]);
  });

  it("of the operator's holds too", async () => {
    const config = tempDir({ "rules/shop.yaml": BROKEN });
    vi.stubEnv("SENTINEL_CONFIG_DIR", config);
    expect((await review({}, NOTES)).coverage.unchecked).toEqual([{ path: join(config, "rules/shop.yaml"), reason }]);
  });
});

describe("a team's access check", () => {
  const app = (decorator = "", first = "", inService = "") =>
    `@app.route("/orders")\n${decorator}def orders():\n${first}    return rows()\n\ndef refund(order):\n${inService}    order.pay()\n`;

  it.each([
    ["a decorator", app("@tenancy.fenced\n"), 2],
    ["a call", app("", "    fenced(request)\n"), 2],
    ["a test", app("", "    if not walls.get_gate(user):\n        return None\n"), 2],
    ["a call outside a handler", app("", "", "    fenced(order)\n"), 5],
  ])("is missed when it was %s", async (_, before, line) => {
    const listing = { [PATH]: rules("shop", 'access_checks: ["tenancy.{fenced,get_gate}"]') };
    const lost = async (own: Files) =>
      listed(await review({ ...own, "app.py": before }, { "app.py": app() })).filter((each) => each.includes("auth"));
    expect(await lost(listing)).toEqual([`high python/auth-check-removed app.py:${line}`]);
    expect(await lost({})).toEqual([]);
  });
});
