import { describe, expect, it } from "vitest";
import { affectedFiles } from "../../../../../src/tools/review/code/affected.ts";
import { toolContext } from "../../../../support/context.ts";
import { type Files, tempRepo } from "../../../../support/repo.ts";
import { introduced } from "./scan.ts";

async function affected(base: Files, head: Files) {
  const context = await toolContext(tempRepo({ base, head }));
  const paths = await affectedFiles(context, await context.workspace.changes());
  return paths.filter((path) => !(path in head)).sort();
}

const PYTHON = {
  "shop/__init__.py": "",
  "shop/text.py":
    "LIMIT = 1\n\ndef cut(a):\n    return a[:LIMIT]\n\ndef pad(a):\n    return a\n\nclass Page:\n    def draw(self):\n        return 1\n",
  "shop/star.py": "from .text import *\n",
  "shop/wrap.py": "from .text import cut as short\n\ndef brief(a):\n    return short(a)\n\ndef other():\n    pass\n",
  "cuts.py": "from shop.star import cut\n",
  "pads.py": "from shop.text import pad\n",
  "briefs.py": "def view():\n    from shop.wrap import brief\n    return brief('a')\n",
  "others.py": "from shop.wrap import other\n",
  "whole.py": "from shop import text\n",
  "dotted.py": "import shop.text\n\ndef view():\n    return shop.text.cut('a')\n",
  "injected.py": "from shop.text import pad\n\ndef view(page):\n    return page.draw()\n",
  "tests/test_text.py": "from shop.text import cut\n",
};
const python = (from: string, to: string) =>
  affected(PYTHON, { "shop/text.py": PYTHON["shop/text.py"].replace(from, to) });
const ANY_EDIT = ["dotted.py", "shop/star.py", "whole.py"];
const USE_CUT = [...ANY_EDIT, "briefs.py", "cuts.py", "shop/wrap.py"].sort();

const SCRIPTS = {
  "text.ts":
    "export const cut = (a) => a.slice(1);\nexport default function pad(a) {\n  return a + 2;\n}\nexport const kept = 3;\n",
  "barrel.ts": 'export * from "./text";\nexport { default as padded } from "./text";\n',
  "cuts.ts": 'import { cut } from "./barrel";\n',
  "pads.ts": 'import pad, { kept } from "./text";\n',
  "keeps.ts": 'import { kept } from "./barrel";\n',
  "required.js": 'const text = require("./text");\nmodule.exports = (a) => text[a]();\n',
  "last.js": 'const run = require("./required");\n',
};

describe("the files that a change can affect", () => {
  it.each<[string, string, string, string[]]>([
    ["a comment or a blank line", "def pad", "# Pads.\n\ndef pad", []],
    ["a function", "a[:LIMIT]", "a[LIMIT:]", USE_CUT],
    ["a constant that a function reads", "LIMIT = 1", "LIMIT = 2", USE_CUT],
    ["a function that is gone", "def cut", "def clip", USE_CUT],
    ["a method", "return 1", "return 2", [...ANY_EDIT, "injected.py"].sort()],
    [
      "a statement that declares nothing",
      "LIMIT = 1",
      "LIMIT = 1\nsetup()",
      [...USE_CUT, "injected.py", "pads.py"].sort(),
    ],
    ["a suppression", "return a\n", "return a  # nosec\n", [...USE_CUT, "injected.py", "pads.py"].sort()],
  ])("are those that refer to %s", async (_name, from, to, expected) => {
    expect(await python(from, to)).toEqual(expected);
  });

  it("are followed through barrels, default exports and require", async () => {
    const edited = (from: string, to: string) => affected(SCRIPTS, { "text.ts": SCRIPTS["text.ts"].replace(from, to) });
    expect(await edited("slice(1)", "slice(2)")).toEqual(["barrel.ts", "cuts.ts", "last.js", "pads.ts", "required.js"]);
    expect(await edited("a + 2", "a + 4")).toEqual(["barrel.ts", "last.js", "pads.ts", "required.js"]);
  });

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
