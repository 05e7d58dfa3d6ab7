import { expect, test } from "vitest";
import { digestOf } from "../../../src/contracts/common/digest.ts";
import { violationOf } from "../../../src/contracts/common/validate.ts";
import { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import { appendAudit } from "../../../src/db/access/audit.ts";
import { transaction } from "../../../src/db/connection/transaction.ts";
import { frozen, gateEdit, merged, pausedProject, projectTesting, proposed } from "../../support/gateway/changes.ts";
import { eventFor, sharedGateway } from "../../support/gateway.ts";
import { tablesHolding } from "../../support/postgres.ts";
import { randomText, stripeKey } from "../../support/secrets.ts";

const served = sharedGateway({ env: { GW_WORKERS: "1" } });
const holding = (key: string) => tablesHolding(served.gateway.engine.pool, key);

test("a key in an event is stored nowhere, whether its run is queued, stopped or failed", async () => {
  const { admin } = served;
  const [key, bare, paused] = [stripeKey(), randomText(32), pausedProject()];
  const text = { title: `Rotate ${key}`, description: `Was ${key}.` };
  // Only the change shows that this one is a secret.
  const change = proposed({ ...paused.files, "keys.py": `API_SECRET = "${bare}"\n` });
  const working = await admin.submit(eventFor(change, { title: `Use ${bare}` }));
  await paused.started();
  const event = eventFor(proposed(), { ...text, branch: `fix/${key}` });
  const queued = await admin.submit(event);
  const failing = await admin.submit(eventFor(proposed(), { ...text, head_sha: "0".repeat(40) }));
  expect(await admin.status(queued)).toMatchObject({ state: "received", title: "Rotate [redacted]" });
  expect(await holding(key)).toEqual([]);

  for (const id of [queued, working]) await admin.post(`/runs/${id}/stop`);
  expect(await admin.finished(failing)).toMatchObject({ state: "failed", title: "Rotate [redacted]" });
  expect((await admin.get(`/runs/${working}`)).event.change.title).toBe("Use [redacted]");
  expect([await holding(key), await holding(bare)]).toEqual([[], []]);
  expect(await admin.submit(event)).toBe(queued);
  const other = { ...event, change: { ...event.change, title: `Rotate ${stripeKey()}` } };
  expect((await admin.call("POST", "/simulate", other)).status).toBe(409);
});

test("ordinary text is kept, and a title that its mask lengthens still fits", async () => {
  const description = `Reverts ${"3f2a9c1e".repeat(5)}.\r\nSet API_KEY=$KEY; see https://acme.io/docs?token=none 🙂`;
  const title = `redis://app:${randomText(8)}@cache.acme.io `.padEnd(2000, "-");
  const { run_id, outcome } = await served.admin.run(eventFor(proposed(), { title, description }));
  const document = await served.admin.get(`/runs/${run_id}`);
  expect([outcome, violationOf(RunDocument, document)]).toEqual(["cleared", undefined]);
  expect(document.event.change).toMatchObject({ description, title: expect.stringContaining("app:[redacted]@") });
});

test("a key in a comment, a reason or a detail is stored nowhere", async () => {
  const { admin, as } = served;
  const key = stripeKey();
  const held = await admin.run(eventFor(merged(undefined, frozen("test")), { branch: "main" }));
  await admin.post(`/runs/${held.run_id}/override`, { reason: `It revokes ${key}` });
  const { run_id, repo, approval } = await admin.run(eventFor(merged(gateEdit()), { branch: "main" }));
  await (await as("approver")).post(`/approvals/${approval!.id}`, { action: "reject", comment: `Not ${key}` });
  await admin.post("/incidents", { repo, env: "test", detail: `401 for ${key}` });
  expect((await admin.status(held.run_id)).override).toMatchObject({ reason: "It revokes [redacted]" });
  expect((await admin.status(run_id)).approval!.votes).toMatchObject([{ comment: "Not [redacted]" }]);
  expect(await holding(key)).toEqual([]);
});

test("tests get the credentials in their settings, and the run's document does not show them", async () => {
  const token = randomText(32);
  const base = { ".sentinel.yaml": `projects: [{ path: ., env: { SERVICE_TOKEN: ${token}, MODE: fast } }]\n` };
  const repo = merged({}, base);
  repo.git("checkout", "-qb", "change");
  const headSha = repo.commit(projectTesting("assert.equal(process.env.SERVICE_TOKEN.length, 32);"));
  const { run_id } = await served.admin.run(eventFor({ ...repo, baseSha: repo.headSha, headSha }));
  const document = await served.admin.get(`/runs/${run_id}`);
  expect(document.test_results.totals).toMatchObject({ passed: 1, failed: 0 });
  expect(document.inputs.settings.projects[0].env).toEqual({ SERVICE_TOKEN: "[redacted]", MODE: "fast" });
  expect(JSON.stringify(document)).not.toContain(token);
});

test("an old audit row's key is hidden from all but an admin's export, and the chain verifies", async () => {
  const { admin, as, gateway } = served;
  const [key, viewer] = [stripeKey(), await as("viewer")];
  await transaction(gateway.db, (tx) => appendAudit(tx, { actor: "user:a", action: "old", payload: { note: key } }));
  const hidden = [{ payload: { note: "[redacted]" }, masked: true }];
  expect((await admin.get("/audit?action=old")).items).toMatchObject(hidden);
  expect(await viewer.get("/audit/export?action=old")).toMatchObject(hidden);
  expect(await viewer.get("/audit/export?format=csv")).not.toContain(key);
  for (const { hash, ...row } of await admin.get("/audit/export")) expect(digestOf(row)).toBe(hash);
  expect((await viewer.get("/audit/verify")).fault).toBeNull();
});
