import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../../src/config/package.ts";
import { sentinel } from "../../support/cli.ts";
import { modelServer } from "../../support/model-server.ts";
import { tempRepo } from "../../support/repo.ts";

test("a check keeps its bytecode, and its bundle holds what only a check with a model loads", async () => {
  const { env, requests } = await modelServer(() => ({ status: 400, error: "Not today" }));
  const { dir } = tempRepo({ head: { "a.py": "def rate():\n    return 1\n" } });
  const { code, stdout } = await sentinel(["check", dir, "--no-tests", "--format", "json"], { env });
  expect([code, JSON.parse(stdout).stage_failures]).toEqual([0, []]);
  expect(requests.length).toBeGreaterThan(0);
  expect(stdout).toContain("Not today");
  expect(readdirSync(packagePath("dist/compiled"))).toContainEqual(
    expect.stringMatching(/^program\.cjs\..*\.bytecode$/),
  );
});
