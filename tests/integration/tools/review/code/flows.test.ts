import { expect, it } from "vitest";
import { scan } from "./scan.ts";

/** Each example is the body of a handler in which `x` is input, or a whole file if it starts with a line break. */
const PYTHON = {
  extension: "py",
  inHandler: (body: string) =>
    `import os, re, subprocess, requests\nfrom flask import Flask, Markup, abort, request\napp = Flask(__name__)\n@app.route("/")\ndef view():\n    x = request.args.get("x", "")\n${body.replace(/^/gm, "    ")}\n`,
  reaches: [
    'return "<p>" + x.replace("<script>", "")',
    "a = []\nb = a\nb.append(x)\nos.system(a[0])",
    'd = {}\nd["k"] = []\nd["k"].append(x)\nos.system("a " + d["k"][0])',
    'w = " AND ".join(f"{k} = \'{v}\'" for k, v in request.args.items())\ncur.execute("SELECT * FROM t WHERE " + w)',
    'if len(x) > 10:\n    abort(400)\nos.system("ping " + x)',
    'if not re.match(r"[a-z]+", x):\n    abort(400)\nos.system("ping " + x)',
    'if not x.isalnum():\n    print("bad")\nos.system("ping " + x)',
    'y = request.args["y"]\nif y not in OK:\n    abort(400)\nos.system("ping " + x + y)',
    'try:\n    int(x)\nexcept ValueError:\n    pass\nos.system("ping " + x)',
    "f = lambda c: os.system(c)\nf(x)",
    "def inner():\n    os.system(x)\ninner()",
    'a, b = x, "k"\nos.system(a)',
    "s = os.system\ns(x)",
    'cur.execute("SELECT * FROM t WHERE a = \'" + x.replace(" ", "") + "\'")',
    'if "example.com" in x:\n    requests.get(x)',
    'if x.startswith("http"):\n    requests.get(x)',
    'if x.startswith("https://"):\n    requests.get(x)',
    'if x.endswith(".txt"):\n    open(x)',
    'subprocess.run(args="ls " + x, shell=True)',
    'opts = {"shell": True}\nsubprocess.run("ls " + x, **opts)',
    'from string import Template\ncur.execute(Template("SELECT * FROM t WHERE a = $a").substitute(a=x))',
    'if (y := request.form.get("y")):\n    eval(y)',
    'data = request.get_json(force=True) or {}\nos.system("a %s %s" % (1, data.get("y")))',
    '__import__("os").system(x)',
    'os.system(getattr(request, "args")["a"])',
    "g.q = x\nos.system(g.q)",
    "from lxml import etree\netree.fromstring(x, parser=etree.XMLParser(load_dtd=True, no_network=False))",
    'db.users.find({"$where": "this.a == " + x})',
    '\nimport os\nfrom flask import Flask, request\napp = Flask(__name__)\nclass R:\n    def __init__(s, c):\n        s.c = c\n    @staticmethod\n    def go(a, *, b=None):\n        os.system(b)\n@app.route("/")\ndef v():\n    R.go(1, b=request.cookies["a"])\n',
    '\nimport os\nfrom flask import Flask, request\napp = Flask(__name__)\nclass B:\n    def run(self, c):\n        self.do(c)\n    def do(self, c):\n        raise NotImplementedError\nclass D(B):\n    def do(self, c):\n        os.system(c)\n@app.route("/")\ndef v():\n    D().run(request.args["a"])\n',
    '\nfrom django.views import View\nfrom django.db import connection\nclass V(View):\n    def get(self, request):\n        with connection.cursor() as c:\n            c.execute("SELECT * FROM t WHERE a = " + self.request.GET["a"])\n',
    '\nimport os\nfrom django.urls import path\ndef v(request, name):\n    os.system(name)\nurlpatterns = [path("a/<str:name>", v)]\n',
    '\nimport os\nfrom fastapi import FastAPI, Request\napp = FastAPI()\n@app.post("/")\nasync def v(r: Request):\n    b = await r.json()\n    os.system(b["a"])\n',
    '\nimport os\nfrom typing import Annotated\nfrom fastapi import FastAPI, Query\napp = FastAPI()\n@app.post("/")\nasync def v(q: Annotated[str | None, Query(max_length=50)] = None):\n    os.system(q)\n',
    '\nimport os\ndef v(request):\n    os.system(request.META.get("HTTP_X_A"))\n',
  ],
  stopped: [
    'try:\n    int(x)\nexcept ValueError:\n    return "no"\nos.system("ping " + x)',
    'a, b = x, "k"\nos.system(b)',
    'if False:\n    os.system(x)\nx = "a"\nos.system(x)',
    'x = re.sub(r"[^a-z]", "", x)\nos.system("a " + x)',
    'o = "DESC" if x == "d" else "ASC"\ncur.execute(f"SELECT * FROM t ORDER BY a {o}")',
    'n = request.args.get("n", 1, type=int)\ncur.execute(f"SELECT * FROM t WHERE a = {n}")',
    'from psycopg2 import sql\ncur.execute(sql.SQL("SELECT * FROM {}").format(sql.Identifier(x)))',
    "db.session.execute(select(User).where(User.name == x))",
    'assert x in ("a", "b")\nos.system(x)',
    'if any(c in x for c in ";|&$`\\n"):\n    abort(400)\nos.system("a " + x)',
    'if not all(c.isalnum() for c in x):\n    abort(400)\nos.system("a " + x)',
    "p = os.path.realpath(os.path.join(B, x))\nif os.path.commonpath([B, p]) != B:\n    abort(400)\nopen(p)",
    'if ".." in x or x.startswith("/"):\n    abort(400)\nopen(B + x)',
    'return Markup("<b>{}</b>").format(x)',
    '\nimport os\nfrom flask import Flask, request\napp = Flask(__name__)\nDEBUG = False\n@app.route("/")\ndef v():\n    if DEBUG:\n        eval(request.args["a"])\n',
  ],
};

const SCRIPT = {
  extension: "ts",
  inHandler: (body: string) =>
    `const cp = require("child_process"), fs = require("fs"), path = require("path");\napp.get("/", async (req, res) => {\nconst x = req.query.x;\n${body}\n});\n`,
  reaches: [
    "const o = {}; o.a = { b: x }; cp.exec(o.a.b);",
    "const o = { ...req.body, z: 1 }; cp.exec(o.a);",
    "const o = Object.assign({}, req.body); cp.exec(o.a);",
    'const w = []; for (const [k, v] of Object.entries(req.query)) w.push(`${k}=${v}`); db.query("SELECT * FROM t WHERE " + w.join(" AND "));',
    'let b = ""; req.on("data", c => { b += c }); req.on("end", () => eval(b));',
    "await new Promise((ok) => cp.exec(`a ${x}`, ok));",
    "Promise.resolve(x).then(y => cp.exec(y));",
    'x.split(",").forEach(y => cp.exec("a " + y));',
    'if (typeof x !== "string") return; cp.exec("a " + x);',
    'if (!/[a-z]+/.test(x)) return; cp.exec("a " + x);',
    'if (!/^\\d+$/.test(x)) res.status(400).end(); cp.exec("a " + x);',
    'cp.exec(["a", x].join(" "));',
    'cp.exec(req.get("x-a"));',
    'cp["exec"](req.headers["x-a"] ?? "");',
    'fs.promises.readFile(path.join(D, x.replace("../", "")));',
    'setTimeout("a(" + x + ")", 1);',
    'const k = req.body.path.split("."); let o = cfg; for (let i = 0; i < k.length - 1; i++) o = o[k[i]]; o[k[k.length - 1]] = req.body.v;',
    "res.location(x).status(302).end();",
    "const u = await User.findOne({ name: req.body.name, pw: req.body.pw });",
    '\nimport { exec as run } from "node:child_process";\nimport type { Request, Response } from "express";\nclass S { go(c: string) { run(c) } }\nexport class C { constructor(private s: S) {} h = async (q: Request, r: Response) => { this.s.go(q.body.a as string) } }',
    '\nimport * as cp from "child_process";\nexport default async function handler(req, res) { const { query: { a } } = req; cp.execSync(a) }',
    '\nimport cp from "child_process";\nexport async function GET(_: Request, { params }: { params: Promise<{id: string}> }) { const { id } = await params; cp.execSync(`a ${id}`) }',
    '\nimport cp from "child_process";\nimport { Hono } from "hono";\nconst app = new Hono();\napp.post("/", async (c) => { const b = await c.req.json<{a: string}>(); cp.exec(b.a) })',
    '\nimport cp from "child_process";\nexport default async function (f) { f.route({ method: "GET", url: "/", handler: async (request) => { cp.exec(request.params.a) } }) }',
    '\nimport { headers, cookies } from "next/headers";\nexport async function GET() { eval((await cookies()).get("a").value) }',
    '\nimport { useSearchParams } from "next/navigation";\nexport function P() { document.body.innerHTML = useSearchParams().get("a") }',
  ],
  stopped: [
    'if (isNaN(x)) return; db.query("SELECT * FROM t WHERE a = " + x);',
    'const n = +x; db.query("SELECT * FROM t WHERE a = " + n);',
    'switch (x) { case "a": case "b": cp.exec(x); break; default: return }',
    'const M = { a: "ls" }; if (!Object.hasOwn(M, x)) return; cp.exec(M[x] + x);',
    'const M = { a: "ls" }; if (!Object.keys(M).includes(x)) return; cp.exec(x);',
    "if (OK.indexOf(x) === -1) return; cp.exec(x);",
    'const p = path.resolve(D, x); const r = path.relative(D, p); if (r.startsWith("..") || path.isAbsolute(r)) return; fs.readFileSync(p);',
    'const e = s => String(s).replace(/&/g, "&amp;").replace(/</g, "&lt;"); res.send(`<p>${e(x)}</p>`);',
    "const u = await db.users.findById(x); res.send(u.name);",
    "const g = {}; for (const r of rows) { g[r.k] = g[r.k] || {}; g[r.k][x] = 1 }",
  ],
};

it.each([PYTHON, SCRIPT])(
  "in a .$extension file, input is followed past weak checks and stopped by real ones",
  async ({ extension, inHandler, reaches, stopped }) => {
    const examples = [...reaches, ...stopped];
    const pathOf = (at: number) => `example${at}/app.${extension}`;
    const { findings } = await scan({
      head: Object.fromEntries(
        examples.map((code, at) => [pathOf(at), code.startsWith("\n") ? code : inHandler(code)]),
      ),
    });
    for (const [at, code] of examples.entries()) {
      const found = findings.filter(({ file }) => file === pathOf(at)).map(({ severity }) => severity);
      expect.soft(found, code).toEqual(at < reaches.length ? [expect.stringMatching(/critical|high/)] : []);
    }
  },
);

it("follows a Spring controller through an interface into its implementation", async () => {
  const store = (query: string) =>
    `package shop.impl;\nimport shop.api.Orders;\nclass OrdersImpl implements Orders {\n  public void find(String name) { jdbc.queryForList(${query}); }\n}`;
  const base = {
    "shop/web/Page.java": `package shop.web;\nimport shop.api.Orders;\nclass Page {\n  Orders orders;\n  @GetMapping("/") void show(@RequestParam String name) { orders.find(name); }\n}`,
    "shop/api/Orders.java": "package shop.api;\npublic interface Orders { void find(String name); }",
    "shop/impl/OrdersImpl.java": store(`"SELECT * FROM t WHERE a = ?", name`),
  };
  const { findings } = await scan({
    base,
    head: { "shop/impl/OrdersImpl.java": store(`"SELECT * FROM t WHERE a = " + name`) },
  });
  expect(findings).toMatchObject([
    { severity: "critical", file: "shop/impl/OrdersImpl.java", line_start: 4, introduced: true },
  ]);
});
