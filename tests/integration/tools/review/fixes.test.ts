import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { replacementsOf } from "../../../../src/reporters/sarif-fixes.ts";
import { tempRepo } from "../../../support/repo.ts";
import { listed, reviewRepo } from "../../../support/review/support.ts";

const python = (imports: string, ...body: string[]) =>
  `import ${imports}\nfrom flask import Flask, request\napp = Flask(__name__)\n@app.route("/")\ndef page():\n    name = request.args["n"]\n${body.map((line) => `    ${line}\n`).join("")}`;
const script = (imports: string, body: string) =>
  `${imports}\napp.get("/", async (req, res) => {\n  const { name } = req.query;\n  ${body}\n});\n`;
const go = (imports: string[], body: string) =>
  `package a\n\nimport (\n${["net/http", ...imports].map((each) => `\t"${each}"\n`).join("")})\n\nfunc page(w http.ResponseWriter, r *http.Request) {\n\tname := r.FormValue("n")\n\t${body}\n}\n`;
const java = (name: string, body: string) =>
  `class ${name} {\n  @GetMapping("/") void page(@RequestParam String name) {\n    ${body}\n  }\n}\n`;
const workflow = (step: string) =>
  `on: issues\njobs:\n  greet:\n    runs-on: ubuntu-latest\n    steps:\n      - ${step}\n`;
const hole = (code: string) => `\${${code}}`;
const [NAME, TITLE] = [hole("name"), hole("{ github.event.issue.title }")];

/** A file with one finding, and what the patch must leave in it. */
const PATCHED: Record<string, [text: string, fixed: string]> = {
  "a.py": [
    python("sqlite3", `cur.execute(f"SELECT * FROM t WHERE a = '{name}'")`),
    'cur.execute("SELECT * FROM t WHERE a = ?", (name,))',
  ],
  "b.py": [
    python("psycopg2", `sql = "SELECT * FROM t WHERE a LIKE '%" + name + "%'"`, "cur.execute(sql)"),
    'LIKE %s"\n    cur.execute(sql, ("%" + name + "%",))',
  ],
  "c.py": [
    python("pymysql", `cur.execute("INSERT INTO t "\n        "VALUES ('%s', %d)" % (name, 1))`),
    '"INSERT INTO t "\n        "VALUES (%s, %s)"), (name, 1))',
  ],
  "d.py": [
    python("sqlalchemy", `db.execute(sqlalchemy.text("SELECT * FROM t WHERE a = '{}'".format(name)))`),
    'a = :name").bindparams(name=name))',
  ],
  "e.py": [python("yaml", "yaml.load(name, Loader=yaml.Loader)"), "yaml.safe_load(name)"],
  "f.py": [
    python("requests", 'requests.get(\n        "https://example.com",\n        verify=False,\n    )'),
    "verify=True,",
  ],
  "g.py": [
    python("subprocess", 'subprocess.run("ping -c 1 " + name, shell=True, check=True)'),
    'run(["ping", "-c", "1", "--", name], check=True)',
  ],
  "h.py": [python("os", `os.system(f"wc -l '/srv/{name}'")`), 'subprocess.call(["wc", "-l", "/srv/" + str(name)])'],
  "crlf é.py": [
    `\ufeff${python("os", 'os.system("ls " + name)')}`.trimEnd().replaceAll("\n", "\r\n"),
    "\ufeffimport subprocess\r\nimport os\r\n",
  ],
  "order.py": [
    python("flask_login", "return name.isdigit()").replace("@app.route", "@flask_login.login_required\n@app.route"),
    '@app.route("/")\n@flask_login.login_required\ndef page',
  ],
  "templates/bio.html": ["<p>{{ bio|safe }}</p>\n", "<p>{{ bio }}</p>"],
  "views/bio.ejs": ["<p><%- bio %></p>\n", "<p><%= bio %></p>"],
  "views/bio.hbs": ["<p>{{{bio}}}</p>\n", "<p>{{bio}}</p>"],
  "views/bio.pug": ["p!= bio\n", "p= bio"],
  "a.js": [
    script('const pg = require("pg");', `await pool.query(\`SELECT * FROM t WHERE a = '${NAME}' OR b = ${NAME}\`);`),
    'a = $1 OR b = $2", [name, name])',
  ],
  "b.js": [
    script('const mysql = require("mysql2");', `db.query("SELECT * FROM t WHERE a = '" + name + "'", () => {});`),
    'a = ?", [String(name)], () => {})',
  ],
  "c.js": [
    script('import Database from "better-sqlite3";', `db.prepare(\`SELECT * FROM t WHERE a = '${NAME}'\`).all();`),
    'a = ?").all(name)',
  ],
  "d.ts": [
    script("", `await prisma.$queryRawUnsafe(\`SELECT * FROM t WHERE a = '${NAME}'\`);`),
    `$queryRaw\`SELECT * FROM t WHERE a = ${NAME}\`;`,
  ],
  "e.ts": [
    script("", `await users.createQueryBuilder("u")\n    .where(\`u.a = '${NAME}'\`)\n    .getMany();`),
    '.where("u.a = :name", { name })',
  ],
  "f.js": [
    script("", `await sequelize.query(\`SELECT * FROM t WHERE a = '${NAME}'\`, { type });`),
    '?", { replacements: [name], type })',
  ],
  "g.js": [
    script('const { exec } = require("child_process");', `exec(\`git clone ${NAME}\`, () => {});`),
    'execFile("git", ["clone", "--", name], () => {})',
  ],
  "h.js": [
    'const name = location.hash.slice(1);\ndocument.getElementById("a").innerHTML = "Hello " + name;\n',
    '.textContent = "Hello " + name;',
  ],
  "i.js": [
    'const https = require("https");\nnew https.Agent({ rejectUnauthorized: false });\n',
    "rejectUnauthorized: true",
  ],
  "a/a.go": [
    go(["fmt", "github.com/lib/pq"], `db.Query(fmt.Sprintf("SELECT * FROM t WHERE a = '%s'", name))`),
    '"net/http"\n\t"github.com/lib/pq"',
  ],
  "b/a.go": [go(["os/exec"], 'exec.Command("sh", "-c", "ping "+name).Run()'), 'exec.Command("ping", "--", name)'],
  "A.java": [java("A", `jdbc.query("SELECT * FROM t WHERE a = '" + name + "'", mapper);`), 'a = ?", mapper, name)'],
  "B.java": [
    java("B", `em.createQuery("from T where a = '" + name + "'").getResultList();`),
    'a = :name").setParameter("name", name).get',
  ],
  "C.java": [
    java("C", `PreparedStatement s = c.prepareStatement("SELECT * FROM t WHERE a = '" + name + "'");`),
    'a = ?");\n    s.setObject(1, name);',
  ],
  "D.java": [
    `interface Users {\n  @Select("SELECT * FROM t WHERE a = '${NAME}'")\n  User named(String name);\n}\n${java("D", "Users users = load(); users.named(name);")}`,
    'a = #{name}")',
  ],
  ".github/workflows/a.yml": [
    workflow(`run: echo "New ${TITLE}"`),
    `- env:\n          ISSUE_TITLE: ${TITLE}\n        run: echo "New ${hole("ISSUE_TITLE")}"`,
  ],
  ".github/workflows/b.yml": [
    workflow(`run: |\n          # it's new\n          greet '${TITLE}'\n        env:\n          A: b`),
    `greet "$ISSUE_TITLE"\n        env:\n          ISSUE_TITLE: ${TITLE}\n          A: b`,
  ],
  ".github/workflows/c.yml": [
    workflow(`uses: actions/github-script@v7\n        with:\n          script: |\n            core.info("${TITLE}")`),
    "core.info(process.env.ISSUE_TITLE)",
  ],
};

const RENDERERS = {
  "bio.py": python("flask", 'return flask.render_template("bio.html", bio=name)'),
  "bio.js": script("", ["ejs", "hbs", "pug"].map((ending) => `res.render("bio.${ending}", { bio: name });`).join("\n")),
};

test("each patch applies, and leaves code that parses and has no finding", async () => {
  const repo = tempRepo({
    head: { ...RENDERERS, ...Object.fromEntries(Object.entries(PATCHED).map(([path, [text]]) => [path, text])) },
  });
  const security = (await reviewRepo(repo)).findings.filter(({ kind }) => kind === "security");
  const patched = security.filter(({ suggested_patch }) => suggested_patch);
  expect(patched.map(({ file }) => file).sort()).toEqual(Object.keys(PATCHED).sort());
  execFileSync("git", ["apply"], {
    cwd: repo.dir,
    input: patched.map(({ suggested_patch }) => suggested_patch).join(""),
    stdio: "pipe",
  });
  for (const [path, [, fixed]] of Object.entries(PATCHED))
    expect.soft(readFileSync(join(repo.dir, path), "utf8")).toContain(fixed);
  repo.commit({});
  const { findings, coverage } = await reviewRepo(repo);
  expect([listed({ findings: findings.filter(({ kind }) => kind === "security") }), coverage.unchecked]).toEqual([
    [],
    [],
  ]);
});

/** A file with one finding whose fix is not mechanical, and what its advice must say. */
const ADVISED: Record<string, [text: string, advice: string]> = {
  "order.py": [
    python("sqlite3", 'cur.execute(f"SELECT * FROM t ORDER BY {name}")'),
    "Check `name` against a fixed list of them before `execute`",
  ],
  "list.py": [
    python("sqlite3", 'cur.execute(f"SELECT * FROM t WHERE a IN ({name})")'),
    "Here `cur.execute` is given `name`.",
  ],
  "mixed.py": [
    python("sqlite3", `cur.execute(f"SELECT * FROM t WHERE a = '{name}' AND b = ?", args)`),
    "Write `?` in the statement in place of `name`",
  ],
  "two.py": [python("sqlite3, psycopg2", `cur.execute(f"SELECT * FROM t WHERE a = '{name}'")`), "Here `cur.execute`"],
  "pipe.py": [python("os", 'os.system("cat " + name + " | wc")'), "Here `os.system` is given `name`."],
  "status.py": [python("os", 'status = os.system("ls " + name)'), "Here `os.system`"],
  "path.py": [python("os", 'open("/srv/" + name)'), "Here `open` is given `name`."],
  "markup.js": ['const name = location.hash;\ndocument.body.innerHTML = "<b>" + name + "</b>";\n', "textContent"],
  ".github/workflows/a.yml": [workflow(`run: python -c "print('${TITLE}')"`), "env"],
};

test("where no patch is surely right, the advice names the line's call and value", async () => {
  const head = Object.fromEntries(Object.entries(ADVISED).map(([path, [text]]) => [path, text]));
  const { findings } = await reviewRepo(tempRepo({ head }));
  for (const [path, [, advice]] of Object.entries(ADVISED)) {
    const finding = findings.find(({ file, kind }) => file === path && kind === "security");
    expect
      .soft([path, finding?.suggested_patch, finding?.fix_suggestion])
      .toEqual([path, undefined, expect.stringContaining(advice)]);
  }
});

test("a patch shows no secret: its context shrinks, or it is withheld", async () => {
  const key = `token = "${["ghp", "Zx8Kq2Lm9Vb4Nc7Rt1Yw5Hd3Fg6Js0PaUe2i"].join("_")}"`;
  const head = {
    "near.py": python("yaml", key, "pass", "yaml.unsafe_load(name)"),
    "next.py": python("yaml", key, "yaml.unsafe_load(name)"),
  };
  const { findings } = await reviewRepo(tempRepo({ head }));
  const patches = findings
    .filter(({ rule }) => rule.startsWith("python/"))
    .map(({ suggested_patch }) => suggested_patch);
  const patch =
    "--- a/near.py\n+++ b/near.py\n@@ -8,2 +8,2 @@\n     pass\n-    yaml.unsafe_load(name)\n+    yaml.safe_load(name)\n";
  expect(patches).toEqual([patch, undefined]);
  expect(replacementsOf(patch)).toEqual([
    {
      deletedRegion: { startLine: 9, startColumn: 1, endLine: 10, endColumn: 1 },
      insertedContent: { text: "    yaml.safe_load(name)\n" },
    },
  ]);
});
