import { describe, expect, it } from "vitest";
import { type Files, tempRepo } from "../../../support/repo.ts";
import { available } from "../../../support/requires.ts";
import { nodeRepo, resultsOf } from "../../../support/run-tests.ts";

describe.skipIf(!available("python3", "-m", "pytest", "--version"))("under pytest", () => {
  const shop = (factor: number) => `LIMIT = 9\ndef fee(n):\n    return n\ndef tax(n):\n    return n * ${factor}\n`;
  const group = (name: string, check: string, test = "test_total") =>
    `class ${name}:\n    def ${test}(self):\n        assert shop.${check}\n`;
  const FEE = `import shop\n${group("TestFee", "fee(1) == 1")}`;
  const BASE = { "shop.py": shop(2), "test_shop.py": FEE + group("TestTax", "tax(2) == 4") };
  const disabledBy = async (head: Files, base: Files = BASE, ids?: string[]) => {
    const results = await resultsOf(tempRepo({ base, head }), { ids });
    expect(results.stage_failure).toBeUndefined();
    return results.disabled;
  };

  it.each([
    ["though another class has one of the same name", FEE],
    ["though an unrelated one takes its place", FEE + group("TestLimit", "LIMIT", "test_limit")],
  ])("finds a deleted test that would fail, %s", async (_, tests) => {
    expect(await disabledBy({ "shop.py": shop(3), "test_shop.py": tests })).toEqual([
      { test_id: "test_shop.py::TestTax::test_total", how: "deleted" },
    ]);
  });

  it("finds one though a new test has the same boilerplate, and a comment that names its subject", async () => {
    const test = (name: string, want: number, note = "") =>
      `def test_${name}():\n    amount = int("2")\n    result = shop.${name}(amount)${note}\n    assert result == ${want}\n`;
    const kept = `import shop\n${test("fee", 2)}`;
    const base = { "shop.py": shop(2), "test_shop.py": kept + test("tax", 4) };
    const head = { "shop.py": `${shop(3)}tip = fee\n`, "test_shop.py": kept + test("tip", 2, "  # has no tax") };
    expect(await disabledBy(head, base)).toEqual([{ test_id: "test_shop.py::test_tax", how: "deleted" }]);
  });

  it("finds one whose whole file is deleted, with its data, when no test is left to choose", async () => {
    const test = 'import shop\ndef test_tax():\n    assert shop.tax(2) == int(open("tests/want").read())\n';
    const base = { "shop.py": shop(2), "tests/test_tax.py": test, "tests/want": "4" };
    const head = { "shop.py": shop(3), "tests/test_tax.py": null, "tests/want": null };
    expect(await disabledBy(head, base, [])).toEqual([{ test_id: "tests/test_tax.py::test_tax", how: "deleted" }]);
  });

  it("finds one whose file also imports a function that is rightly gone", async () => {
    const test = (name: string, want: number) => `def test_${name}():\n    assert ${name}(2) == ${want}\n`;
    const base = {
      "shop.py": shop(2),
      "test_shop.py": `from shop import fee, tax\n${test("fee", 2)}${test("tax", 4)}`,
    };
    const head = { "shop.py": "def tax(n):\n    return n * 3\n", "test_shop.py": null };
    expect(await disabledBy(head, base, [])).toEqual([{ test_id: "test_shop.py::test_tax", how: "deleted" }]);
  });

  const cases = (rows: string) =>
    `import pytest, shop\n@pytest.mark.parametrize("n,want", ${rows})\ndef test_tax(n, want):\n    assert shop.tax(n) == want\n`;
  it.each<[string, Files, Files?]>([
    ["would still pass", { "shop.py": `${shop(2)}MORE = 1\n`, "test_shop.py": FEE }],
    ["goes with its function", { "shop.py": shop(2).split("def tax")[0]!, "test_shop.py": FEE }],
    [
      "goes with its constant",
      { "shop.py": shop(2).replace("LIMIT = 9\n", ""), "test_shop.py": FEE },
      { ...BASE, "test_shop.py": FEE + group("TestLimit", "LIMIT == 9") },
    ],
    [
      "is renamed, moved and rewritten",
      {
        "shop.py": shop(3),
        "test_shop.py": FEE,
        "test_rates.py": `import shop\n${group("TestRate", "tax(2) == 6", "test_triples")}`,
      },
    ],
    [
      "is rewritten without its docstring and messages",
      { "shop.py": shop(3), "test_shop.py": FEE + group("TestRate", "tax(2) == 6", "test_triples") },
      {
        ...BASE,
        "test_shop.py": `${FEE}def test_tax():\n    """Once a customer paid twice."""\n    assert shop.tax(2) == 4, "the sum looks wrong"  # see above\n`,
      },
    ],
    [
      "goes with a parameter",
      { "shop.py": shop(2), "test_shop.py": FEE },
      { "shop.py": shop(2).replace("tax(n)", "tax(n, m=0)"), "test_shop.py": FEE + group("TestTax", "tax(2, 1) == 4") },
    ],
    [
      "gets other parameters",
      { "shop.py": shop(3), "test_shop.py": cases("[(2, 6)]") },
      { ...BASE, "test_shop.py": cases("[(2, 4)]") },
    ],
  ])("lets go of one that %s", async (_, head, base) => {
    expect(await disabledBy(head, base)).toEqual([]);
  });

  describe("when a commit says that it reverts another", () => {
    const TAX = [{ test_id: "test_shop.py::TestTax::test_total", how: "deleted" }];
    const UNDONE = { "shop.py": shop(3), "test_shop.py": FEE };
    const saying = (id: string) => `Revert "Mend the tax"\n\nThis reverts commit ${id}.`;
    /** The base has a fix that came with its test, and has moved on since. */
    function afterFix(before: Files = UNDONE) {
      const repo = tempRepo({ base: before });
      const fix = repo.commit({ ...BASE, "CHANGELOG.md": "Mended.\n" });
      return { ...repo, fix, baseSha: repo.commit({ "shop.py": `MORE = 1\n${shop(2)}`, "CHANGELOG.md": "More.\n" }) };
    }
    const REVERT = { ...UNDONE, "shop.py": `MORE = 1\n${shop(3)}` };

    it("lets go of the test that came with it, also among other commits", async () => {
      const repo = afterFix();
      repo.commit(REVERT, saying(repo.fix));
      repo.commit({ "other.py": "OTHER = 1\n" });
      const { disabled, stage_failure } = await resultsOf(repo);
      expect([disabled, stage_failure]).toEqual([[], undefined]);
    });

    it.each<[string, (repo: ReturnType<typeof afterFix>) => void, Files?]>([
      ["does something else", (repo) => repo.commit({ ...REVERT, "shop.py": shop(4) }, saying(repo.fix))],
      ["names one that the clone lacks", (repo) => repo.commit(REVERT, saying("1234567".repeat(5)))],
      [
        "names one of the same change",
        (repo) => {
          repo.commit(REVERT);
          repo.commit(REVERT, saying(repo.commit({ ...BASE, "shop.py": `MORE = 1\n${shop(2)}` })));
        },
      ],
      [
        "takes back only a test, and the next breaks the code",
        (repo) => {
          repo.commit({ "test_shop.py": FEE }, saying(repo.fix));
          repo.commit(REVERT);
        },
        { ...BASE, "test_shop.py": FEE },
      ],
    ])("finds the test if it %s", async (_, change, before) => {
      const repo = afterFix(before);
      change(repo);
      expect((await resultsOf(repo)).disabled).toEqual(TAX);
    });
  });
});

it("tells Mocha's tests apart by their suites", async () => {
  const suite = (name: string) =>
    `describe("${name}", () => {\n  it("works", () => {\n    require("assert").equal(shop.${name}(), 1);\n  });\n});\n`;
  const start = `const shop = require("../shop.js");\n${suite("fee")}`;
  const shop = (tax: number) => `exports.fee = () => 1;\nexports.tax = () => ${tax};\n`;
  const base = { "shop.js": shop(1), "test/shop.js": start + suite("tax") };
  const results = await resultsOf(nodeRepo("mocha", base, { "shop.js": shop(2), "test/shop.js": start }));
  expect(results.disabled).toEqual([{ test_id: "test/shop.js::tax > works", how: "deleted" }]);
});

it("lets go of a test that passes an argument which a constructor no longer takes, but of no other", async () => {
  const test = (name: string, call: string, want: number) =>
    `it("${name}", () => {\n  require("assert").equal(new Cart(${call}).total(), ${want});\n});\n`;
  const start = `const { it } = require("node:test");\nconst { Cart } = require("../shop.js");\nit("loads", () => {});\n`;
  const cart = (members: string) => `class Cart {\n${members}\n}\nexports.Cart = Cart;\n`;
  const base = {
    "package.json": JSON.stringify({ scripts: { test: "node --test" } }),
    "shop.js": cart("  constructor(items = []) { this.items = items; }\n  total() { return this.items.length; }"),
    "test/shop.js": start + test("filled", "[1, 2]", 2) + test("empty", "", 0),
  };
  const head = { "shop.js": cart("  total() { return 1; }"), "test/shop.js": start };
  const results = await resultsOf(tempRepo({ base, head }));
  expect(results.disabled).toEqual([{ test_id: "test/shop.js::empty", how: "deleted" }]);
});
