import { describe, expect, it } from "vitest";
import { sentinel } from "../../support/cli.ts";
import { tempDir, tempRepo } from "../../support/repo.ts";

const PATH = ".sentinel/rules/shop.yaml";
const SHOP = `library: shop
language: python
sinks:
  - { call: warehouse.report, weakness: sql-injection }
banned:
  - { id: no-mktemp, call: tempfile.mktemp, message: Use mkstemp., severity: medium }
`;

function workingTree(files: Record<string, string>) {
  const repo = tempRepo();
  repo.write(files);
  return { cwd: repo.dir };
}

describe("rules list and explain", () => {
  it("know the rules of the working tree beside the built-in ones", async () => {
    const options = workingTree({ [PATH]: SHOP });
    const { stdout } = await sentinel(["rules", "list"], options);
    for (const line of [/^go\/ssrf +high /m, /^team\/no-mktemp +medium /m, /shop\.yaml: shop \(python\)/])
      expect(stdout).toMatch(line);
    expect((await sentinel(["rules", "explain", "no-mktemp"], options)).stdout).toContain("Use mkstemp.");
    const explained = await sentinel(["rules", "explain", "python/sql-injection", "--format", "json"], options);
    expect(JSON.parse(explained.stdout)[0].libraries[0]).toBe(PATH);
  });

  it("work outside a repository, and offer near names for an unknown one", async () => {
    const { code, stderr } = await sentinel(["rules", "explain", "ruby/ssrf"], { cwd: tempDir() });
    expect([code, stderr]).toEqual([2, expect.stringMatching(/no rule "ruby\/ssrf"\. Did you mean .*go\/ssrf/)]);
  });
});

it.each([
  [{ [PATH]: SHOP }, 0, "1 valid file"],
  [{ [PATH]: SHOP.replace("call: w", "calls: w") }, 1, `${PATH}:4: sinks.0.call is missing`],
  [{ [PATH]: SHOP, ".gitignore": ".sentinel/" }, 1, "git ignores this file"],
])("doctor reports a team's rules (%#)", async (files, code, words) => {
  expect(await sentinel(["doctor", "--no-tests"], workingTree(files))).toMatchObject({
    code,
    stdout: expect.stringContaining(words),
  });
});

it("a gateway does not start on a faulty file of the operator's", async () => {
  const env = { SENTINEL_CONFIG_DIR: tempDir({ "rules/shop.yaml": "library: shop\nlanguage: ruby\n" }) };
  expect(await sentinel(["serve", "--port", "0", "--data-dir", tempDir()], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("shop.yaml:2: language must be one of"),
  });
});
