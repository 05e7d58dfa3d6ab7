import { describe, expect, test } from "vitest";
import { listed, review } from "../../../../support/review/support.ts";

const branching = (name: string, branches: number) =>
  `def ${name}(x):\n${Array.from({ length: branches }, (_, n) => `    if x == ${n}:\n        x += 1\n`).join("")}    return x\n`;

describe("complexity and length", () => {
  test("reports a function that is new and complex, or got clearly worse, or is very long", async () => {
    const long = `def steps():\n${"    print()\n".repeat(130)}`;
    const report = await review(
      { "a.py": branching("f", 16) },
      { "a.py": branching("f", 20), "b.py": branching("g", 15), "c.py": long },
    );
    expect(report.findings.map(({ severity, title }) => `${severity} ${title}`)).toEqual([
      "low f has a cyclomatic complexity of 21",
      "low g has a cyclomatic complexity of 16",
      "low steps is 130 lines long",
    ]);
  });

  test.each([
    ["stays at the limit", { "b.py": branching("g", 14) }],
    ["gains one branch", { "a.py": branching("f", 21) }],
    ["is renamed", { "a.py": branching("g", 20) }],
    ["moves to another file", { "a.py": "import os\n".repeat(200), "b.py": branching("f", 20) }],
    ["is a test, or generated", { "tests/test_a.py": branching("t", 30), "dist/a.py": branching("d", 30) }],
  ])("is quiet when a function %s", async (_, head) => {
    expect(listed(await review({ "a.py": branching("f", 20) }, head))).toEqual([]);
  });

  test("lists the ten worst, and counts the rest", async () => {
    const text = Array.from({ length: 12 }, (_, n) => branching(`f${n}`, 20 + n)).join("");
    const { findings } = await review({}, { "a.py": text }, { audit: true });
    expect(findings.map(({ title }) => title.split(" ")[0])).toEqual(
      [2, 3, 4, 5, 6, 7, 8, 9, 10, 11].map((n) => `f${n}`),
    );
    expect(findings[0]?.explanation).toContain("one of 12");
  });
});

test("reports a new handler that swallows everything, and no old, narrow, explained or quoted one", async () => {
  const guarded = (handler: string) => `try:\r\n    go()\r\n${handler}\r\n`;
  const old = guarded("except:\r\n    pass");
  const quiet = [
    guarded("except KeyError:\n    pass"),
    guarded("except Exception:\n    pass  # best effort"),
    `"""\n${old}"""\n`,
  ];
  const head = {
    "a.py": `import os\r\n${old}${guarded("except Exception as error:\r\n    pass")}`,
    "b.py": quiet.join(""),
    "c.ts": "try { go(); } catch (error) {}\ntry { go(); } catch { /* optional */ }\n// catch {}\n",
    "d.go": "package d\nfunc f(err error) {\n\tif err != nil {\n\t}\n}\n",
    "E.java": "class E { void f() { try { go(); } catch (Exception e) {} } }\n",
  };
  expect(listed(await review({ "a.py": old }, head))).toEqual(
    ["E.java:1", "a.py:8", "c.ts:1", "d.go:3"].map((place) => `low quality/swallowed-error ${place}`),
  );
});

test("reports new functions that no test reaches, directly or through other code", async () => {
  const define = (name: string, call = "abs") => `def ${name}(x):\n    y = ${call}(x)\n    return y\n\n`;
  const base = {
    "cart.py": define("total"),
    "tests/test_cart.py": "import cart\n\ndef test_total():\n    cart.total(1)\n",
  };
  const cart = [define("total", "helper"), define("helper"), define("unused"), "@app.route\n", define("route")].join(
    "",
  );
  const { findings } = await review(base, { "cart.py": cart, "tax.py": define("rate") + define("apply", "rate") });
  expect(findings.map(({ file, title }) => `${file}: ${title}`)).toEqual([
    "cart.py: No test reaches unused",
    "tax.py: No test reaches 2 new functions",
  ]);
});

describe("tests", () => {
  const tests = (...names: string[]) => names.map((name) => `test("${name}", () => {});\n`).join("");
  const base = { "a.test.js": tests("adds", "removes"), "test_b.py": "def test_one():\n    assert 1\n" };

  test("reports deleted tests, by name", async () => {
    const { findings } = await review(base, { "a.test.js": tests("adds"), "test_b.py": null });
    expect(findings.map(({ file, explanation }) => `${file}: ${explanation}`)).toEqual([
      "a.test.js: No longer tested here: removes.",
      "test_b.py: No longer tested here: test_one.",
    ]);
  });

  test("tells tests of one name apart by their classes and suites", async () => {
    const python = (name: string) => `class ${name}:\n    def test_total(self):\n        pass\n`;
    const script = (name: string) => `describe("${name}", () => {\n  ${tests("totals")}});\n`;
    const both = { "a.test.js": script("A") + script("B"), "test_b.py": python("TestA") + python("TestB") };
    const { findings } = await review(both, { "a.test.js": script("A"), "test_b.py": python("TestA") });
    expect(findings.map(({ explanation }) => explanation)).toEqual([
      "No longer tested here: B > totals.",
      "No longer tested here: TestB > test_total.",
    ]);
  });

  test("reports skipped and focused tests", async () => {
    const head = {
      "a.test.js": base["a.test.js"].replace("test(", "test.only("),
      "test_b.py": `@pytest.mark.skip\n${base["test_b.py"]}`,
    };
    expect(listed(await review(base, head))).toEqual([
      "low quality/test-skipped a.test.js:1",
      "low quality/test-skipped test_b.py:1",
    ]);
  });

  test("is quiet on tests that are renamed, moved or skipped under a condition", async () => {
    const head = {
      "a.test.js": tests("sums"),
      "c.test.js": tests("removes"),
      "test_b.py": `@pytest.mark.skipif(WIN)\n${base["test_b.py"]}`,
    };
    expect(listed(await review(base, head))).toEqual([]);
  });
});

test("reports what a migration destroys going forward, and not its rollback", async () => {
  const head = {
    "migrations/1.sql": "-- DROP TABLE a;\nalter table orders drop column note;\n-- +goose Down\nDROP TABLE b;\n",
    "migrations/2.py": "def upgrade():\n    op.drop_table('carts')\n\ndef downgrade():\n    op.drop_table('b')\n",
    "migrations/3.js":
      "exports.up = (db) => db.schema.createTable('a');\nexports.down = (db) => db.schema.dropTable('a');\n",
    "migrations/4.ts":
      "class M {\n  public async up(q) {}\n  public async down(q) {\n    await q.query('DROP TABLE a');\n  }\n}\n",
    "migrations/5.down.sql": "DROP TABLE a;\n",
    "migrations/6.sql":
      'DROP TABLE "a";\nALTER TABLE "new_a" RENAME TO "a";\nDELETE FROM a WHERE id = 1;\nDROP INDEX i;\n',
    "shop/migrations/0007.py": "operations = [\n    migrations.RemoveField(\n        model_name='a', name='b'),\n]\n",
  };
  expect(listed(await review({}, head))).toEqual(
    ["migrations/1.sql:2", "migrations/2.py:2", "shop/migrations/0007.py:2"].map(
      (place) => `medium quality/destructive-migration ${place}`,
    ),
  );
});

test("a comment suppresses a quality finding", async () => {
  const report = await review({}, { "a.py": `# sentinel-ignore: complexity a lookup table\n${branching("f", 20)}` });
  expect(report).toMatchObject({ findings: [], suppressed: [{ finding: { id: "QUAL-001" } }], pr_health_score: 100 });
});
