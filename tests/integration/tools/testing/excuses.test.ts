import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { type Files, tempDir, tempRepo } from "../../../support/repo.ts";
import { available } from "../../../support/requires.ts";
import { nodeRepo, type RunOptions, resultsOf } from "../../../support/run-tests.ts";

const causes = ({ cases }: Awaited<ReturnType<typeof resultsOf>>) =>
  cases.flatMap(({ test_id, attribution, excused }) => (attribution ? `${test_id} ${attribution} ${excused}` : []));
const run = async (base: Files, head: Files, options?: RunOptions) =>
  causes(await resultsOf(tempRepo({ base, head }), options));
/** A statement that counts the runs in a file that no checkout holds. */
const countRuns = () =>
  `log = open(${JSON.stringify(join(tempDir(), "runs"))}, "a"); log.write("x"); runs = log.tell()`;

describe.skipIf(!available("python3", "-m", "pytest", "--version"))("under pytest", () => {
  const adds = "from cart import add\ndef test_add():\n    assert add(1) == [1]\n";
  const CART = { "cart.py": "def add(x):\n    return [x]\n", "test_a.py": adds, "test_b.py": adds };
  const SHARED = { "cart.py": "def add(x, cart=[]):\n    cart.append(x)\n    return cart\n" };

  it("blames the change for state that two test files share", async () => {
    expect(await run(CART, SHARED, { ids: ["test_b.py", "test_a.py"] })).toEqual(["test_b.py::test_add change false"]);
  });

  it("repeats the first run's order, though a plugin shuffles the tests", async () => {
    const conftest = `${countRuns()}\ndef pytest_collection_modifyitems(items):\n    if runs > 1: items.reverse()\n`;
    const base = { ...CART, "conftest.py": conftest, "test_a.py": adds.replace(" == [1]", "") };
    expect(await run(base, SHARED)).toEqual(["test_b.py::test_add change false"]);
  });

  it("does not run an edited file ahead of the one that breaks it", async () => {
    const base = { ...CART, "test_a.py": adds.replace(" == [1]", "") };
    expect(await run(base, { ...SHARED, "test_b.py": `${adds}\n` })).toEqual(["test_b.py::test_add change false"]);
  });

  const crashes = "    if not os.path.isdir(folder):\n        os.makedirs(folder)\n        log('made')\n";
  const writesEarly =
    "    try:\n        open(folder + '/a', 'w')\n    finally:\n        os.makedirs(folder, exist_ok=True)\n";
  it.each([
    ["the checkout", () => '"out"', writesEarly],
    ["the temporary folder", () => 'tempfile.gettempdir() + "/shop-out"', writesEarly],
    ["a fixed place, in lines that the retry skips", () => JSON.stringify(join(tempDir(), "out")), crashes],
    ["a fixed place, which the error names", () => JSON.stringify(join(tempDir(), "out")), writesEarly],
  ])("blames the change for a crash while a folder is missing from %s", async (_, folder, body) => {
    const start = `import os, tempfile\nfolder = ${folder()}\ndef save():\n`;
    const base = {
      "store.py": `${start}    pass\n`,
      "test_a.py": "import store\ndef test_save():\n    store.save()\n",
    };
    expect(await run(base, { "store.py": start + body })).toEqual(["test_a.py::test_save change false"]);
  });

  it("does not call a failure old because its file fails alone at the base", async () => {
    const base = {
      "app.py": "ready = []\ndef start():\n    ready.append(1)\n",
      "test_a.py": "import app\ndef test_start():\n    app.start()\n",
      "test_b.py": "import app\ndef test_ready():\n    assert app.ready\n",
    };
    const head = { "app.py": "ready = []\ndef start():\n    pass\n" };
    expect(await run(base, head)).toEqual(["test_b.py::test_ready change false"]);
  });

  it("tells an old failure from one at another statement, or with another value beside a random one", async () => {
    const tests = `import uuid, pytest, app
def test_place():
    if app.rate != 1: pytest.fail("no")
    pytest.fail("no")
def test_value():
    pytest.fail(f"{uuid.uuid4()} has {app.rate}")
def test_same(tmp_path):
    pytest.fail(f"{uuid.uuid4()} is not in {tmp_path}")
`;
    const head = { "app.py": "rate = 2\n", "test_a.py": `# Moved down.\n${tests}` };
    expect(await run({ "app.py": "rate = 1\n", "test_a.py": tests }, head)).toEqual([
      "test_a.py::test_place change false",
      "test_a.py::test_value change false",
      "test_a.py::test_same pre_existing true",
    ]);
  });

  it.each([
    ["excuses a failure when one retry stumbles elsewhere and the next is clean", "runs != 2", "flaky true"],
    ["does not excuse a failure that only moves to another test", "runs == 1", "change false"],
  ])("%s", async (_, otherPasses, cause) => {
    const tests = `${countRuns()}\ndef test_a():\n    assert runs != 1\ndef test_b():\n    assert ${otherPasses}\n`;
    expect(await run({ "test_a.py": tests }, { note: "" })).toEqual([`test_a.py::test_a ${cause}`]);
  });

  it("repeats only the failing files of a long run, where they show that the change broke them", async () => {
    const log = join(tempDir(), "runs");
    const many = `import pytest\nopen("${log}", "a").write("x")\n@pytest.mark.parametrize("n", range(1000))\ndef test_n(n): pass\n`;
    const repo = tempRepo({ base: { ...CART, "test_many.py": many }, head: { "cart.py": "def add(x): pass\n" } });
    expect(causes(await resultsOf(repo))).toEqual([
      "test_a.py::test_add change false",
      "test_b.py::test_add change false",
    ]);
    expect(readFileSync(log, "utf8")).toBe("x");
  });
});

it("blames the change for state that two Mocha files share", async () => {
  const test = 'it("adds", () => require("assert").equal(require("../cart.js")(1).length, 1));';
  const base = { "cart.js": "module.exports = (x) => [x];", "test/a.js": test, "test/b.js": test };
  const head = { "cart.js": "const cart = [];\nmodule.exports = (x) => (cart.push(x), cart);" };
  expect(causes(await resultsOf(nodeRepo("mocha", base, head)))).toEqual(["test/b.js::adds change false"]);
});
