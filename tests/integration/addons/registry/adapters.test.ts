import { expect, test } from "vitest";
import { available } from "../../../support/requires.ts";
import { adapterReviews } from "./adapter-review.ts";

const review = adapterReviews("bandit", "ruff");
const hasSandbox = available("bwrap", "--version");

for (const [name, rule] of Object.entries({ bandit: "B307", ruff: "S307" })) {
  test.skipIf(!hasSandbox || !available(name, "--version"))(`${name} passes its suite, and obeys no file`, async () => {
    const output = await review(name, {
      "../a b/-é.py": "x = 1\r\neval(input())  # nosec # noqa\r\n",
      "ruff.toml": 'exclude = ["*"]\n',
      ".bandit": "skips = 'B307'\n",
      "old.py": "print 'two'\n",
      "z.py": "eval(x)\n".repeat(1001),
    });
    expect(output.findings[0]).toMatchObject({ file: "../a b/-é.py", line: 2, rule, cwe: "CWE-94" });
    expect(output.unchecked).toMatchObject([{ path: "old.py" }, { path: "z.py", reason: "over 1000 findings" }]);
  });
}
