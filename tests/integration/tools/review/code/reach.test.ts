import { describe, expect, it } from "vitest";
import { introduced } from "./scan.ts";

describe("the files that a change can affect", () => {
  it("include each caller of a function that is reached in a roundabout way", async () => {
    const route = (imports: string, call: string) => `${imports}\napp.get("/", (req, res) => ${call}(req.query.a));\n`;
    const view = (imports: string, call: string) =>
      `from flask import request\n${imports}\ndef view():\n    ${call}(request.args["a"])\n`;
    const libraries = (call: string) => ({
      "common.js": `module.exports = { run(a) { ${call}(a); } };\n`,
      "default.js": `export default (a) => ${call}(a);\nexport const kept = 1;\n`,
      "map.js": `export const table = new Map();\nconst same = table.set("run", (a) => ${call}(a));\n`,
      "object.js": `export const table = {};\nconst run = (table.run = (a) => ${call}(a));\n`,
      "shop/db/raw.py": `def run(a):\n    ${call}(a)\n`,
      "typed.ts": `export class Store { find(a) { ${call}(a); } }\n`,
    });
    const base = {
      ...libraries("repr"),
      "order.py": "def risky(a):\n    eval(a)\nchosen = len\nrun = chosen\nchosen = risky\n",
      "shop/__init__.py": "",
      "shop/db/__init__.py": "",
      "use-common.js": route('import { run } from "./common.js";', "run"),
      "use-default.js": route('import /* first */ run, { kept } from "./default.js";', "run"),
      "use-map.js": route('import { table } from "./map.js";', 'table.get("run")'),
      "use-object.js": route('import { table } from "./object.js";', "table.run"),
      "use-typed.ts": `${route('import type { Store } from "./typed";\nexport function add(store: Store) {', "store.find")}}`,
      "use_order.py": view("from order import run", "run"),
      "use_package.py": view("import shop.db.raw\nfrom shop import db", "db.raw.run"),
    };
    const reordered = "def risky(a):\n    eval(a)\nchosen = len\nchosen = risky\nrun = chosen\n";
    expect((await introduced({ base, head: { ...libraries("eval"), "order.py": reordered } })).sort()).toEqual(
      ["common.js:1", "default.js:1", "map.js:2", "object.js:2", "order.py:2", "shop/db/raw.py:2", "typed.ts:1"].map(
        (place) => `critical code-injection ${place}`,
      ),
    );
  });

  it("do not take a file with one long line of data for a library", async () => {
    const base = { "lib.js": `const LOGO = "${"A".repeat(20_000)}";\nexport function run(a) {\n  eval(a);\n}\n` };
    const head = { "app.js": 'import { run } from "./lib.js";\napp.get("/", (req, res) => run(req.query.a));\n' };
    expect(await introduced({ base, head })).toEqual(["critical code-injection lib.js:3"]);
  });

  it("include a minified library only when it changes", async () => {
    const library = (body: string) => `export function run(a){${body}}${"function b(){}".repeat(1500)}\n`;
    const route = 'import { run } from "./lib.js";\napp.get("/", (req, res) => run(req.query.a));\n';
    const unsafe = library("eval(a)");
    expect(await introduced({ base: { "lib.js": unsafe }, head: { "app.js": route } })).toEqual([]);
    expect(await introduced({ base: { "lib.js": library(""), "app.js": route }, head: { "lib.js": unsafe } })).toEqual([
      "critical code-injection lib.js:1",
    ]);
  });
});
