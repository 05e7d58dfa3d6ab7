import { expect, test } from "vitest";
import type { Settings } from "../../../../src/contracts/settings/settings.ts";
import { roleOf } from "../../../../src/languages/roles.ts";
import { profileChange } from "../../../../src/tools/change/profile.ts";
import { toolContext } from "../../../support/context.ts";
import { type Files, tempRepo } from "../../../support/repo.ts";

const profileOf = async (base: Files, head: Files, settings?: Partial<Settings>) =>
  profileChange(await toolContext(tempRepo({ base, head }), { settings }));
const flagsOf = async (...change: Parameters<typeof profileOf>) =>
  (await profileOf(...change)).sensitive_flags.map(({ flag }) => flag);

const CART =
  "class Cart:\n    def total(self):\n        check()\n        return 1\n\n    def size(self):\n        return 2\n";

test.each([
  ["LF", (text: string) => text],
  ["CRLF with a BOM", (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
])("names the innermost functions that changed, in a file with %s", async (_, saved) => {
  const head = `${CART.replace("        check()\n", "")}\ndef added():\n    pass\n`;
  const profile = await profileOf({ "cart.py": saved(CART) }, { "cart.py": saved(head) });
  expect(profile.files[0]!.functions_changed).toEqual([
    { name: "Cart.total", kind: "method", line_start: 2, line_end: 3, is_new: false },
    { name: "added", kind: "function", line_start: 8, line_end: 9, is_new: true },
  ]);
  expect(profile).toMatchObject({
    new_functions: ["cart.py::added"],
    classification: "feature",
    loc_added: 3,
    loc_removed: 1,
  });
});

test("the blast radius follows importers, leaves tests out, and knows those of a deleted file", async () => {
  const base = {
    "tax.js": "exports.rate = 1;\n",
    "cart.js": 'require("./tax");\n',
    "app.js": 'require("./cart");\n',
    "other.js": "",
    "cart.test.js": 'require("./cart");\n',
  };
  for (const change of ["exports.rate = 2;\n", null]) {
    const { blast_radius } = await profileOf(base, { "tax.js": change });
    expect(blast_radius).toEqual({ direct: ["cart.js"], transitive: ["app.js"], count: 2 });
  }
});

test.each<[string, Files, Files, string[]]>([
  ["a folder", {}, { "src/Auth/token.py": "" }, ["auth"]],
  ["a file's name", {}, { "src/billing.service.ts": "" }, ["payments"]],
  ["a migration in SQL", {}, { "db/migrations/0002.sql": "" }, ["migration"]],
  ["part of a name", {}, { "src/author.py": "", "src/oauthish/a.py": "" }, []],
  ["tests and docs", {}, { "tests/auth/test_a.py": "", "src/auth.test.ts": "", "docs/auth/a.md": "" }, []],
  ["the project's own folder", { "services/payments/package.json": "{}" }, { "services/payments/log.js": "" }, []],
  ["a project that the change invents", {}, { "auth/package.json": "{}", "auth/log.js": "" }, ["auth"]],
  ["the old name of a rename", { "auth/a.py": "x = 1\n" }, { "auth/a.py": null, "misc/a.py": "x = 1\n" }, ["auth"]],
  ["a changed signature", { "a.py": "def pay(a): pass\n" }, { "a.py": "def pay(a, b): pass\n" }, ["public_api"]],
  ["a removed export", { "a.ts": "export function pay() {}\n" }, { "a.ts": "function pay() {}\n" }, ["public_api"]],
  ["a changed route", { "a.js": 'app.get("/a", list);\n' }, { "a.js": 'app.get("/b", list);\n' }, ["public_api"]],
  [
    "a route that only moved",
    { "a.js": 'app.get("/a", list);\nx();\n' },
    { "a.js": "x();\n", "b.js": 'app.get("/a", list);\n' },
    [],
  ],
  ["a changed body", { "a.py": "def pay(a): pass\n" }, { "a.py": "def pay(a: int): return a\ndef new(): pass\n" }, []],
  ["a private signature", { "a.py": "def _pay(a): pass\n" }, { "a.py": "def _pay(a, b): pass\n" }, []],
  [
    "a function imported back",
    { "a.py": "def pay(a): pass\n" },
    { "a.py": "from b import pay\n", "b.py": "def pay(a): pass\n" },
    [],
  ],
  [
    "a renamed JavaScript parameter",
    { "a.js": "export function f(a) {}\n" },
    { "a.js": "export function f(b) {}\n" },
    [],
  ],
])("sensitive flags for %s", async (_, base, head, flags) => {
  expect(await flagsOf(base, head)).toEqual(flags);
});

test("a repository's own rules match by path or by symbol", async () => {
  const sensitive_rules = [
    { flag: "infra", path_globs: ["deploy/**"] },
    { flag: "data_deletion", symbol_regexes: ["^wipe_"] },
    { flag: "unused", symbol_regexes: ["^other"] },
  ];
  const head = { "deploy/.env.yml": "", "a.py": "class A:\n    def wipe_user(self): pass\n" };
  expect(await flagsOf({}, head, { sensitive_rules })).toEqual(["infra", "data_deletion"]);
});

test("an edit to the gate is its settings, or a workflow that calls it before or after", async () => {
  const base = { ".github/workflows/gate.yml": "run: npx sentinel check\n", ".sentinel.yaml": "" };
  const head = {
    ".github/workflows/gate.yml": "run: 'true'\n",
    ".github/workflows/new.yml": "uses: acme/sentinel/action@v1\n",
    ".github/workflows/redis.yml": "# sentinel check\nimage: redis-sentinel\n",
    ".sentinel.yaml": null,
  };
  expect((await profileOf(base, head)).gate_files).toEqual([
    ".github/workflows/gate.yml",
    ".github/workflows/new.yml",
    ".sentinel.yaml",
  ]);
});

test("code that is renamed to look like docs is not a docs change", async () => {
  expect((await profileOf({}, { "README.md": "hi", "docs/logo.png": "\0" })).classification).toBe("docs");
  expect((await profileOf({ "cart.py": CART }, { "cart.py": null, "cart.md": CART })).classification).not.toBe("docs");
});

test.each([
  ["src/cart.py", "code"],
  ["docs/conf.py", "code"],
  ["src/contest.py", "code"],
  ["src/cart.spec.tsx", "test"],
  ["pkg/cart_test.go", "test"],
  ["LICENSE.txt", "docs"],
  ["requirements/dev.txt", "manifest"],
  ["web/pnpm-lock.yaml", "lockfile"],
  ["static/app.min.js", "generated"],
  ["vite.config.ts", "config"],
  ["src/rates.csv", "data"],
])("%s is %s", (path, role) => {
  expect(roleOf(path)).toBe(role);
});
