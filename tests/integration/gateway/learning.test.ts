import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { projectTesting, proposed } from "../../support/gateway/changes.ts";
import { eventFor, eventually, testGateway } from "../../support/gateway.ts";
import { tempDir } from "../../support/repo.ts";

test("learns the default branch unasked, never a pull request, and later runs use the map", async () => {
  const cache = tempDir();
  const { admin } = await testGateway({ env: { GW_LEARN: "1", SENTINEL_CACHE_DIR: cache } });
  const project = projectTesting(`assert.ok((await import("../price.js")).price())`);
  const price = (value: number) => ({ "price.js": `export function price() {\n  return ${value};\n}\n` });
  const repo = proposed(price(2), { ...project, ...price(1) });
  const planOf = async (head_sha: string) => {
    const { run_id } = await admin.run(eventFor(repo, { pr_id: "1", head_sha }));
    return (await admin.get(`/runs/${run_id}`)).test_plan;
  };
  const maps = () =>
    readdirSync(cache, { recursive: true, encoding: "utf8" }).filter((path) => /^test-maps.*\.json$/.test(path));

  expect((await planOf(repo.headSha)).map_commit).toBeUndefined();
  await eventually(() => maps().length > 0);
  expect((await planOf(repo.commit(price(3)))).map_commit).toBe(repo.baseSha);
  expect(maps().map((path) => basename(path))).toEqual([`${repo.baseSha}.json`]);
  expect(maps()[0]).toMatch(/^test-maps\/[0-9a-f]{32}\//);
});
