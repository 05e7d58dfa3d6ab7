import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { sentinel } from "../../support/cli.ts";
import { tempRepo } from "../../support/repo.ts";

it("passes each test through xargs as one argument", async () => {
  const names = ["-odd/test_c.py", "my tests/test_a.py", 'tests/test_it\'s "b".py', "tests/test_plain.py"];
  const repo = tempRepo({ base: { "a.py": "" }, head: Object.fromEntries(names.map((name) => [name, "\n"])) });
  const { stdout } = await sentinel(["select", repo.dir]);
  expect(stdout).toContain("\ntests/test_plain.py\n");
  const received = execFileSync("xargs", ["printf", "%s\\n"], { input: stdout, encoding: "utf8" });
  expect(received.trimEnd().split("\n")).toEqual([`./${names[0]}`, ...names.slice(1)]);
});
