import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { emptyCheckpoint } from "@langchain/langgraph";
import { expect, test } from "vitest";
import { tidy } from "../../../src/gateway/retention.ts";
import { gateEdit, merged } from "../../support/gateway/changes.ts";
import { eventFor, eventually, testGateway } from "../../support/gateway.ts";
import { tempDir } from "../../support/repo.ts";

test("removes old runs, checkpoints, mirrors and caches, and keeps the record and what still waits", async () => {
  const stale = ["parse/outline-1/aa/old", "setup-v1/shop/old", "test-maps/shop/old.json"];
  const kept = ["parse/outline-1/aa/new", "osv/npm/old.json"];
  const cache = tempDir(Object.fromEntries([...stale, ...kept].map((path) => [path, ""])));
  const { admin, as, gateway, dataDir } = await testGateway({
    env: { GW_KEEP_RUNS_DAYS: "90", SENTINEL_CACHE_DIR: cache },
  });
  const run = (repo: ReturnType<typeof merged>) => admin.run(eventFor(repo, { branch: "main" }));
  const [old, waiting] = [await run(merged()), await run(merged(gateEdit()))];
  await eventually(async () => (await admin.status(old.run_id)).deployment?.status === "recorded");

  const longAgo = new Date(Date.now() - 91 * 86_400_000);
  const mirrors = () => readdirSync(join(dataDir, "mirrors")).map((name) => join(dataDir, "mirrors", name));
  const aged = [...mirrors(), ...[...stale, kept[1]!].map((path) => join(cache, path))];
  await gateway.engine.pool.query("update runs set created_at = $1, finished_at = $1", [longAgo]);
  const recent = await run(merged());
  for (const path of aged) utimesSync(path, longAgo, longAgo);
  const thread = { configurable: { thread_id: recent.run_id } };
  await gateway.checkpointer.put(thread, emptyCheckpoint(), { source: "loop", step: 0, parents: {} }, {});
  const trail = await admin.get(`/audit?run_id=${old.run_id}`);
  await tidy(gateway);

  expect(await admin.get("/runs")).toMatchObject({
    total: 2,
    items: [{ run_id: recent.run_id }, { run_id: waiting.run_id }],
  });
  expect(await gateway.checkpointer.getTuple(thread)).toBeUndefined();
  expect(mirrors().map((path) => aged.includes(path))).toEqual([false]);
  expect([...stale, ...kept].filter((path) => existsSync(join(cache, path)))).toEqual(kept);

  expect(await admin.get(`/audit?run_id=${old.run_id}`)).toEqual(trail);
  expect((await admin.get("/audit?action=runs.removed")).items).toMatchObject([{ payload: { runs: 1 } }]);
  expect((await admin.get("/audit/verify")).fault).toBeNull();
  expect((await admin.get(`/deployments?repo=${old.repo}`)).items).toMatchObject([{ run_id: old.run_id }]);
  const attestationFor = async (repo: string) =>
    (await (await as("viewer", { repos: [repo] })).call("GET", `/runs/${old.run_id}/attestation`)).status;
  expect([await attestationFor(old.repo), await attestationFor(recent.repo)]).toEqual([200, 403]);
});
