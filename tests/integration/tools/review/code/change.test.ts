import { describe, expect, it } from "vitest";
import type { Files } from "../../../../support/repo.ts";
import { FLASK, introduced, scan } from "./scan.ts";

const view = (name: string, body: string) => `@app.route("/${name}")\ndef ${name}():\n    ${body}\n`;
const HOLE = view("find", `name = request.args["name"]\n    db.execute("SELECT * FROM t WHERE a = '" + name + "'")`);
const OLD = { "app.py": FLASK + HOLE };
const STORE = `def lookup(name):\n    db.execute("SELECT * FROM t WHERE a = '" + name + "'")\n`;
const calling = (argument: string) => `${FLASK}from store import lookup\n${view("find", `lookup(${argument})`)}`;
const PING = `${FLASK}from safety import clean\n${view("ping", `os.system("ping " + clean(request.args["host"]))`)}`;
const CHECKED = `${FLASK}from safety import check\n${view("ping", `host = request.args["host"]\n    check(host)\n    os.system("ping " + host)`)}`;

describe("a change answers for what it introduces", () => {
  it.each<[string, Files, Files, string[]]>([
    ["renaming the file", OLD, { "app.py": null, "new.py": FLASK + HOLE }, []],
    ["moving the lines down", OLD, { "app.py": FLASK + view("home", "pass") + HOLE }, []],
    [
      "reformatting, and renaming the function and its variable",
      OLD,
      {
        "app.py":
          FLASK +
          view(
            "search",
            `who = request.args['name']\n    db.execute(\n        "SELECT * FROM t WHERE a = '"\n        + who\n        + "'"\n    )`,
          ),
      },
      [],
    ],
    [
      "turning the concatenation into an f-string",
      OLD,
      { "app.py": FLASK + view("find", `db.execute(f"SELECT * FROM t WHERE a = '{request.args['name']}'")`) },
      [],
    ],
    ["moving the function to another file", OLD, { "app.py": FLASK, "views.py": `${FLASK}\n\nLIMIT = 1\n${HOLE}` }, []],
    ["moving the query into a helper", OLD, { "app.py": calling(`request.args["name"]`), "store.py": STORE }, []],
    [
      "copying the hole",
      OLD,
      { "app.py": FLASK + HOLE.replaceAll("find", "seek") + HOLE },
      ["critical sql-injection app.py:7"],
    ],
    [
      "adding a second input to the hole",
      OLD,
      { "app.py": FLASK + HOLE.replace(`+ "'")`, `+ "' ORDER BY " + request.args["sort"])`) },
      ["critical sql-injection app.py:7"],
    ],
    [
      "passing input to an old sink in an unchanged file",
      { "app.py": calling(`"fixed"`), "store.py": STORE },
      { "app.py": calling(`request.args["name"]`) },
      ["critical sql-injection store.py:2"],
    ],
    [
      "taking input away from an old sink",
      { "app.py": calling(`request.args["name"]`), "store.py": STORE },
      { "app.py": calling(`"fixed"`) },
      [],
    ],
    [
      "gutting a sanitiser in another file",
      { "app.py": PING, "safety.py": "import shlex\ndef clean(text):\n    return shlex.quote(text)\n" },
      { "safety.py": "def clean(text):\n    return text\n" },
      ["critical command-injection app.py:7"],
    ],
    [
      "gutting a validator that the input never passes through",
      { "app.py": CHECKED, "safety.py": "def check(text):\n    if not text.isalnum():\n        raise ValueError\n" },
      { "safety.py": "def check(text):\n    pass\n" },
      ["critical command-injection app.py:9"],
    ],
    [
      "deleting the file that an import used to find",
      {
        "app.py": PING,
        "safety/__init__.py": "def clean(text):\n    return int(text)\n",
        "safety.py": "def clean(text):\n    return text\n",
      },
      { "safety/__init__.py": null },
      ["critical command-injection app.py:7"],
    ],
    [
      "dropping a check that only cast doubt on a flow",
      { "app.py": FLASK + view("run", `if is_allowed(request.args["a"]):\n        eval(request.args["a"])`) },
      { "app.py": FLASK + view("run", `if ready():\n        eval(request.args["a"])`) },
      ["critical code-injection app.py:7"],
    ],
    ["adding a hole to a test", {}, { "tests/app.py": FLASK + HOLE }, []],
    [
      "moving a hole out of a test path",
      { "tests/app.py": FLASK + HOLE },
      { "tests/app.py": null, ...OLD },
      ["critical sql-injection app.py:7"],
    ],
    [
      "importing a test's hole from shipped code",
      { "tests/views.py": FLASK + HOLE, "main.py": "" },
      { "main.py": "from tests.views import app\n" },
      ["critical sql-injection tests/views.py:7"],
    ],
    [
      "calling the file generated",
      {},
      { "dist/app_pb2.py": `# Code generated. DO NOT EDIT.\n${FLASK}${HOLE}` },
      ["critical sql-injection dist/app_pb2.py:8"],
    ],
    [
      "a helper that is only ever given a number",
      {},
      { "app.py": calling(`int(request.args["id"])`), "store.py": STORE },
      [],
    ],
    ["a sink with no traced source", {}, { "store.py": STORE }, ["medium sql-injection store.py:2"]],
  ])("%s", async (_, base, head, expected) => {
    expect(await introduced({ base, head })).toEqual(expected);
  });

  it("reports a renamed file's old hole in an audit, under its new name", async () => {
    expect(await introduced({ base: OLD, head: { "app.py": null, "new.py": FLASK + HOLE } }, true)).toEqual([
      "critical sql-injection new.py:7",
    ]);
  });

  it("keeps a finding's identity when its lines move, and hands it on as old", async () => {
    const [first] = (await scan({ head: OLD })).findings;
    const [second] = (await scan({ base: OLD, head: { "app.py": `\n\n${OLD["app.py"]}` } })).findings;
    expect(second).toMatchObject({ identity: first!.identity, line_start: 9, introduced: false });
  });

  it("shows the flow from the request, across files, to the sink", async () => {
    const { findings } = await scan({
      head: { "app.py": calling(`\n        request.args["name"]`), "store.py": STORE },
    });
    expect(findings).toMatchObject([
      {
        cwe: "CWE-89",
        flow: [
          { file: "app.py", line: 8, note: "request.args.name comes from the request" },
          { file: "app.py", line: 7, note: "passed to lookup" },
          { file: "store.py", line: 2, note: "reaches db.execute" },
        ],
      },
    ]);
  });
});

describe("access checks", () => {
  const admin = (decorator: string, body = "pass") => `@app.route("/admin")\n${decorator}def admin():\n    ${body}\n`;
  const route = (middleware: string) => `router.delete("/users/:id", ${middleware}removeUser);\n`;

  it.each<[string, string, string, string, string | undefined]>([
    ["a decorator is deleted", "a.py", admin("@login_required\n"), admin(""), "high"],
    ["one of two is deleted", "a.py", admin("@login_required\n@admin_required\n"), admin("@login_required\n"), "high"],
    [
      "a test in the body is deleted",
      "a.py",
      admin("", "if g.user.id != owner:\n        abort(403)"),
      admin(""),
      "high",
    ],
    [
      "a dependency is deleted",
      "a.py",
      `@app.get("/me")\ndef me(user=Depends(get_current_user)): pass\n`,
      `@app.get("/me")\ndef me(): pass\n`,
      "high",
    ],
    ["a mixin is deleted", "a.py", "class Edit(LoginRequiredMixin, View): pass\n", "class Edit(View): pass\n", "high"],
    ["middleware is deleted", "a.js", route("requireAuth, "), route(""), "high"],
    ["a router's middleware is deleted", "a.js", `router.use(authenticate);\n${route("")}`, route(""), "high"],
    [
      "an annotation is deleted",
      "A.java",
      `class A { @PreAuthorize("x") @GetMapping("/a") void a() {} }`,
      `class A { @GetMapping("/a") void a() {} }`,
      "high",
    ],
    ["it gives way to a decorator of unknown purpose", "a.py", admin("@login_required\n"), admin("@gate\n"), "medium"],
    ["it gives way to another check", "a.py", admin("@login_required\n"), admin("@admin_required\n"), undefined],
    ["it moves to the router", "a.js", route("requireAuth, "), `router.use(requireAuth);\n${route("")}`, undefined],
    [
      "it moves into a list of middleware",
      "a.js",
      `router.use(authenticate);\n${route("")}`,
      `const middleware = [authenticate, log];\n${route("...middleware, ")}`,
      undefined,
    ],
    [
      "it moves into a helper that returns early",
      "a.js",
      "function show(req) { verifyToken(req); send(); }",
      "function show(req) { identify(req); send(); }\nfunction identify(req) { if (req.token) { const user = verifyToken(req); return user; } throw new Error(); }",
      undefined,
    ],
    ["the route goes with it", "a.py", admin("@login_required\n"), "pass\n", undefined],
    ["some other decorator is deleted", "a.py", admin("@cached\n"), admin(""), undefined],
  ])("%s", async (_, path, before, after, severity) => {
    const { findings } = await scan({ base: { [path]: before }, head: { [path]: after } });
    expect(findings.map((each) => [each.cwe, each.severity])).toEqual(severity ? [["CWE-862", severity]] : []);
  });
});
