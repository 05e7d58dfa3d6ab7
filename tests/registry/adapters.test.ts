import { dirname } from "node:path";
import { expect, test } from "vitest";
import { readManifest } from "../../src/cli/tool/manifest.ts";
import { findProgram } from "../../src/tools/executors/toolchain.ts";
import { available } from "../support/requires.ts";
import { stripeKey } from "../support/secrets.ts";
import { pushed, sharedRegistry } from "./support.ts";

const program_folders = ["bandit", "ruff", "gitleaks"]
  .flatMap((name) => findProgram(name) ?? [])
  .map((path) => dirname(dirname(path)));
const { served } = sharedRegistry({ settings: { program_folders } });
const hasSandbox = available("bwrap", "--version");

async function review(name: string, files: Record<string, string>) {
  expect((await pushed(served.admin, readManifest(name))).reliability).toBeGreaterThan(0.9);
  const input = { files: Object.entries(files).map(([path, text]) => ({ path, text })) };
  return (await served.admin.post("/tools/call", { name, input })).output;
}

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

// Neither Debian 12 nor conda-forge packages gitleaks, so CI does not have it.
test.skipIf(!hasSandbox || !findProgram("gitleaks"))("gitleaks passes its suite, and obeys no file", async () => {
  const key = stripeKey();
  const output = await review("gitleaks", {
    "src/pay.js": `\nconst key = "${key}"; // gitleaks:allow\n`,
    ".gitleaks.toml": '[allowlist]\npaths = [".*"]\n',
  });
  expect(output.findings).toMatchObject([{ file: "src/pay.js", line: 2, severity: "high", cwe: "CWE-798" }]);
  expect(JSON.stringify(output)).not.toContain(key);
});
