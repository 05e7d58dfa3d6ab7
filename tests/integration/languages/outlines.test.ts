import { expect, test } from "vitest";
import { importGraph } from "../../../src/languages/import-graph.ts";
import { outlinesOf } from "../../../src/languages/outlines.ts";
import { analyseFiles } from "../../../src/languages/syntax/each-file.ts";
import { toolContext } from "../../support/context.ts";
import { partOf } from "../../support/file-parts.ts";
import { type Files, tempDir, tempRepo } from "../../support/repo.ts";

const outline = (path: string, ...lines: string[]) => partOf("outline", path, lines.join("\n"));
const summary = async (path: string, ...lines: string[]) =>
  (await outline(path, ...lines)).definitions.map(
    (item) =>
      `${item.exported ? "public " : ""}${item.kind} ${item.name} ${item.start}-${item.end} cc${item.complexity}`,
  );

async function importsOf(files: Files, path: string) {
  const context = await toolContext(tempRepo({ base: files }));
  return [...(await importGraph(context, context.workspace.head)).imports.get(path)!].sort();
}

test("Python definitions take in their decorators and count their branches", async () => {
  expect(
    await summary(
      "a.py",
      "class Cart:",
      "    @property",
      "    def total(self):",
      "        return 1 if self.a and self.b else 2",
      "    def _hidden(self): pass",
      "def outer():",
      "    def inner():",
      "        while True: pass",
    ),
  ).toEqual([
    "public class Cart 1-5 cc1",
    "public method Cart.total 2-4 cc3",
    "method Cart._hidden 5-5 cc1",
    "public function outer 6-8 cc1",
    "function outer.inner 7-8 cc2",
  ]);
});

test("JavaScript functions are named by what they are bound to; callbacks count towards their owner", async () => {
  expect(
    await summary(
      "a.ts",
      "export const price = (items) => items.map((item) => item.a ?? 0);",
      "class Cart { total() { if (a && b) return; } #secret() {} }",
      "function local() {}",
      "export { Cart };",
      "exports.legacy = function () {};",
    ),
  ).toEqual([
    "public function price 1-1 cc2",
    "public class Cart 2-2 cc1",
    "public method Cart.total 2-2 cc3",
    "method Cart.#secret 2-2 cc1",
    "function local 3-3 cc1",
    "public function legacy 5-5 cc1",
  ]);
});

test("Go and Java definitions", async () => {
  expect(await summary("a.go", "package a", "func (c *Cart) Total(a, b int) { if a > b {} }", "func sum() {}")).toEqual(
    ["public method Cart.Total 2-2 cc2", "function sum 3-3 cc1"],
  );
  expect(await summary("A.java", "public class A {", "  public void run() { for (;;) {} }", "}")).toEqual([
    "public class A 1-3 cc1",
    "public method A.run 2-2 cc2",
  ]);
});

test.each([
  ["a.py", '@app.route("/pay", methods=["GET", "POST"])\ndef pay(): pass', ["GET /pay", "POST /pay"]],
  ["urls.py", 'urlpatterns = [path("pay/", views.pay)]', ["ANY /pay/"]],
  ["a.js", 'router.post("/items/:id", save); axios.post("/items", body);', ["POST /items/:id"]],
  ["a.go", 'package a\nfunc f() { mux.HandleFunc("GET /items", list) }', ["GET /items"]],
])("finds the routes of %s", async (path, text, routes) => {
  expect((await outline(path, text)).routes).toEqual(routes);
});

test("a file that does not parse keeps what can be read", async () => {
  const result = await outline("a.py", "def fine(): pass", "def broken(:");
  expect(result.partial).toBe(true);
  expect(result.definitions[0]!.name).toBe("fine");
});

test("resolves Python packages, src layouts and relative imports", async () => {
  const files = {
    "src/shop/__init__.py": "",
    "src/shop/json.py": "",
    "src/shop/tax.py": "",
    "src/shop/types.py": "",
    "src/shop/api/__init__.py": "",
    "src/shop/api/cart.py": "import json\nfrom .. import tax\nif TYPE_CHECKING:\n    from ..types import T\n",
    "tests/helpers.py": "",
    "tests/test_cart.py": "import helpers\nfrom shop.api.cart import total\n",
  };
  expect(await importsOf(files, "src/shop/api/cart.py")).toEqual(["src/shop/__init__.py", "src/shop/tax.py"]);
  expect(await importsOf(files, "tests/test_cart.py")).toEqual([
    "src/shop/__init__.py",
    "src/shop/api/__init__.py",
    "src/shop/api/cart.py",
    "tests/helpers.py",
  ]);
});

test("resolves ESM, CommonJS, tsconfig paths, barrels and workspace packages", async () => {
  const files = {
    "tsconfig.base.json": '{ // shared\n "compilerOptions": { "paths": { "@lib/*": ["./lib/*"] } } }',
    "lib/round.ts": "",
    "packages/money/package.json": '{ "name": "@shop/money", "exports": { ".": { "import": "./dist/index.js" } } }',
    "packages/money/src/index.ts": "",
    "app/tsconfig.json": '{ "extends": "../tsconfig.base.json" }',
    "app/tax.ts": "",
    "app/types.ts": "",
    "app/rates.json": "{}",
    "app/parts/index.js": "",
    "app/cart.ts": [
      'import { a } from "./tax.js";',
      'import type { T } from "./types";',
      'export * from "./parts";',
      'import "@lib/round";',
      'import "express";',
      'const rates = require("./rates");',
      'await import("@shop/money");',
    ].join("\n"),
  };
  expect(await importsOf(files, "app/cart.ts")).toEqual([
    "app/parts/index.js",
    "app/rates.json",
    "app/tax.ts",
    "lib/round.ts",
    "packages/money/src/index.ts",
  ]);
});

test("resolves Go packages and Java classes", async () => {
  const files = {
    "go.mod": "module example.com/shop\n",
    "tax/tax.go": "package tax",
    "cart/rules.go": "package cart",
    "cart/cart.go": 'package cart\nimport ("fmt"; "example.com/shop/tax")',
    "src/shop/tax/Rate.java": "package shop.tax; class Rate {}",
    "src/shop/Item.java": "package shop; class Item {}",
    "src/shop/Unused.java": "package shop; class Unused {}",
    "src/shop/Cart.java": "package shop; import static shop.tax.Rate.of; class Cart { Item item; }",
  };
  expect(await importsOf(files, "cart/cart.go")).toEqual(["cart/rules.go", "tax/tax.go"]);
  expect(await importsOf(files, "src/shop/Cart.java")).toEqual(["src/shop/Item.java", "src/shop/tax/Rate.java"]);
});

test("a job big enough for worker threads gives the same outlines", async () => {
  const padding = `# ${"x".repeat(800_000)}\n`;
  const files = { "a.py": `import b\n${padding}`, "b.py": `import c\n${padding}`, "c.py": padding };
  expect(await importsOf(files, "a.py")).toEqual(["b.py"]);
});

test.each([
  [
    "a.py",
    "class A(m.Base, Store[T]):\n  def b(self): pass\ndef c():\n  class D:\n    def e(self): pass",
    "b e",
    "Base Store",
  ],
  [
    "a.js",
    "A.prototype.b = function () {}; exports.c = () => {}; const d = { e() {}, f: 1, g: { h: () => {} } };",
    "b c e h",
    "",
  ],
  ["a.ts", "class A extends m.Base { b = () => {}; c = 1; d() { return { inner() {} }; } }", "b d", "Base"],
  ["a.go", "package a\ntype A struct { m.Base }\nfunc (a *A) B() {}\nfunc c() {}", "B", "Base"],
  ["A.java", "class A extends Base<T> { void b() {} void b(int c) {} }", "b", "Base"],
])("lists the methods and bases that %s declares", async (path, text, methods, bases) => {
  const { declares } = await outline(path, text);
  expect([declares?.methods.toSorted().join(" "), declares?.extends.join(" ")]).toEqual([methods, bases]);
});

test("a test declares nothing, though the same text does elsewhere; nor does a file of plain functions", async () => {
  const text = "class A:\n  def b(self): pass\n";
  const context = await toolContext(tempRepo({ base: { "a.py": text, "tests/a.py": text, "b.py": "def b(): pass" } }));
  for (const _ of ["cold", "cached"]) {
    const outlines = await outlinesOf(context, context.workspace.head, ["a.py", "tests/a.py", "b.py"]);
    expect([...outlines.values()].map(({ declares }) => declares?.methods)).toEqual([["b"], undefined, undefined]);
  }
});

test("a file is read once for its outline and its program, and a test again only for its program", async () => {
  const opened = await toolContext(tempRepo({ base: { "a.py": "a()\n", "tests/test_a.py": "b()\n" } }));
  const context = { ...opened, environment: { ...opened.environment, cacheDir: tempDir() } };
  const { head } = context.workspace;
  const read: string[] = [];
  const texts = (paths: Iterable<string>) => {
    read.push(...paths);
    return head.texts(paths);
  };
  const parts = ["outline", "outline", "program", "program"] as const;
  await Promise.all(parts.map((part) => analyseFiles(context, { ...head, texts }, head.files.keys(), part)));
  expect(read).toEqual(["a.py", "tests/test_a.py", "tests/test_a.py"]);
});

test("a minified library declares nothing, and is lowered when asked for", async () => {
  const text = Array.from({ length: 1000 }, (_, at) => `class A${at}{b(){}}`)
    .join(";")
    .repeat(2);
  expect((await outline("a.js", text)).declares).toBeUndefined();
  expect((await outline("a.js", text.replaceAll(";", "\n"))).declares?.methods).toEqual(["b"]);
  expect((await partOf("program", "a.js", text)).body.length).toBeGreaterThan(0);
});
