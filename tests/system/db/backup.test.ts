import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { violationOf } from "../../../src/contracts/common/validate.ts";
import { RunDocument } from "../../../src/contracts/decision/run-document.ts";
import { restoreBackup } from "../../../src/db/backup/restore.ts";
import { writeBackup } from "../../../src/db/backup/write.ts";
import { openEngine } from "../../../src/db/connection/database.ts";
import { openAttestation } from "../../../src/proof/attestation/envelope.ts";
import { readPublicKeys } from "../../../src/proof/attestation/keys.ts";
import { sentinel } from "../../support/cli.ts";
import { merged, pausedProject } from "../../support/gateway/changes.ts";
import { eventFor, prepareDataDir, testGateway } from "../../support/gateway.ts";
import { emptyDatabase, hasPostgres } from "../../support/postgres.ts";
import { tempDir } from "../../support/repo.ts";

/**
 * A gateway that had only the first migration, killed with one run under way and one queued. Each run's repository is
 * named for what became of it. Never make it again: every later migration must open it.
 */
const FIRST_SCHEMA = "tests/fixtures/db/first-schema.backup.gz";

/** Each table's rows, as objects, in a fixed order. */
function tablesIn(file: string) {
  const [, ...entries] = `${gunzipSync(readFileSync(file))}`.trimEnd().split("\n");
  const tables: Record<string, Record<string, string>[]> = {};
  let [table, columns] = ["", [] as string[]];
  for (const entry of entries.map((line) => JSON.parse(line))) {
    if (!Array.isArray(entry)) [table, columns, tables[entry.table]] = [entry.table, entry.columns, []];
    else tables[table]!.push(Object.fromEntries(columns.map((name, index) => [name, entry[index]])));
  }
  for (const rows of Object.values(tables)) rows.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1));
  return tables;
}

async function engineOf(url?: string, dataDir = tempDir()) {
  const engine = await openEngine(url, dataDir);
  onTestFinished(engine.close);
  return engine;
}

async function expectToHold(engine: Awaited<ReturnType<typeof engineOf>>, backup: string) {
  const again = join(tempDir(), "again.gz");
  await writeBackup(engine, again);
  const tables = tablesIn(again);
  // A restore adds these, to hold the promotions that were pending.
  tables["public.outbox"] = tables["public.outbox"]!.filter(({ lane }) => lane !== "");
  expect(tables).toMatchObject(tablesIn(backup));
}

test("the first schema opens whole on the embedded database", async () => {
  const engine = await engineOf(undefined, await prepareDataDir(tempDir()));
  // Quicker than making a new one.
  await engine.pool.query("drop schema public, drizzle cascade; create schema public");
  expect(await restoreBackup(engine, FIRST_SCHEMA)).toMatchObject({ "public.runs": 8, "public.votes": 2 });
  await expectToHold(engine, FIRST_SCHEMA);
});

describe.runIf(hasPostgres())("on PostgreSQL", () => {
  test("the first schema opens whole, and a gateway carries on from it", async () => {
    const DATABASE_URL = await emptyDatabase();
    const engine = await engineOf(DATABASE_URL);
    await restoreBackup(engine, FIRST_SCHEMA);
    await expectToHold(engine, FIRST_SCHEMA);
    // An approval waits three days, and the fixture is older than that.
    await engine.pool.query("update approvals set expires_at = now() + interval '1 day' where status = 'pending'");

    // The fixture's repositories were in this folder.
    const { admin, as } = await testGateway({ env: { DATABASE_URL }, allow: ["/tmp/*"] });
    const { items, total } = await admin.get("/runs");
    const idOf = (name: string) => items.find(({ repo }: any) => repo === `acme/${name}`).run_id;
    expect([total, (await admin.get("/runs?outcome=cleared")).total]).toEqual([8, 2]);
    for (const { run_id } of items)
      expect(violationOf(RunDocument, await admin.get(`/runs/${run_id}`))).toBeUndefined();
    // Their repositories are gone, so a worker that takes them up can only say that.
    for (const name of ["queued", "interrupted"]) {
      expect(await admin.finished(idOf(name))).toMatchObject({ state: "failed", note: "repo.url does not exist." });
    }
    const { approval } = await admin.status(idOf("waiting"));
    expect((await admin.get("/confirmations")).items).toContainEqual(
      expect.objectContaining({ run_id: idOf("waiting") }),
    );
    await (await as("approver")).post(`/approvals/${approval!.id}`, { action: "reject", comment: "Too old" });
    expect(await admin.status(idOf("waiting"))).toMatchObject({ outcome: "rejected", unconfirmed: false });
    expect((await admin.get("/runs?outcome=rejected")).items).toContainEqual(
      expect.objectContaining({ run_id: idOf("waiting") }),
    );
    expect((await admin.get("/audit/verify")).fault).toBeNull();
    await expect(engine.pool.query("delete from audit_events")).rejects.toThrow("append-only");
    await expect(engine.pool.query("update run_events set run_id = gen_random_uuid()")).rejects.toThrow("foreign key");
  });

  test("an embedded gateway moves with nothing lost, and its interrupted run resumes", async () => {
    const [before, paused] = [
      await testGateway({ database: "embedded", env: { GW_DRAIN_SECONDS: "1" } }),
      pausedProject(),
    ];
    const viewer = await before.as("viewer");
    const runId = await before.admin.submit(eventFor(merged(paused.files), { branch: "main", title: "a\u2028b\n\\" }));
    await paused.started();
    const keys = await before.admin.get("/attestation-keys");
    await before.drain();

    const [file, DATABASE_URL] = [join(tempDir(), "backup.gz"), await emptyDatabase()];
    expect(await sentinel(["backup", file, "--data-dir", before.dataDir])).toMatchObject({ code: 0 });
    expect(statSync(file).mode & 0o077).toBe(0);
    expect((await sentinel(["restore", file], { env: { DATABASE_URL } })).stdout).toContain(
      "Restored 1 run and 2 audit",
    );
    await expectToHold(await engineOf(DATABASE_URL), file);

    paused.release();
    const { admin } = await testGateway({ env: { DATABASE_URL } });
    await admin.post(`/runs/${runId}/confirmation`, { action: "confirm" });
    expect(await admin.finished(runId)).toMatchObject({ outcome: "cleared", title: "a\u2028b\n\\" });
    expect((await admin.events(runId)).filter((event: any) => event.invoked === "change")).toHaveLength(2);
    expect((await admin.send("GET", "/runs", undefined, { Authorization: `Bearer ${viewer.token}` })).status).toBe(200);
    expect((await admin.get("/attestation-keys")).keys.slice(1)).toEqual(keys.keys);
  });

  test("a backup can neither sign nor sign in, and what was signed before it still verifies", async () => {
    const before = await testGateway();
    const signed = async ({ admin }: typeof before) => {
      const { run_id } = await admin.run(eventFor(merged(), { branch: "main" }));
      return admin.get(`/runs/${run_id}/attestation`);
    };
    const keysOf = async ({ admin }: typeof before) =>
      readPublicKeys(JSON.stringify(await admin.get("/attestation-keys")), "keys");
    const [earlier, earlierKeys] = [await signed(before), await keysOf(before)];
    await before.admin.post("/session", { token: before.admin.token });
    const { rows } = await before.gateway.engine.pool.query("select private_pem, hash from signing_keys, sessions");

    const [file, DATABASE_URL] = [join(tempDir(), "backup.gz"), await emptyDatabase()];
    await writeBackup(before.gateway.engine, file);
    for (const secret of [rows[0].private_pem.split("\n")[1], rows[0].hash, before.admin.token]) {
      expect(`${gunzipSync(readFileSync(file))}`).not.toContain(secret);
    }
    expect((await sentinel(["restore", file], { env: { DATABASE_URL } })).stdout).toContain("sign with a new key");

    const after = await testGateway({ env: { DATABASE_URL } });
    const [later, keys] = [await signed(after), await keysOf(after)];
    for (const attestation of [earlier, later]) {
      expect(openAttestation(attestation, keys)?.predicate.outcome).toBe("cleared");
    }
    expect(openAttestation(later, earlierKeys)).toBeUndefined();
    expect((await after.admin.get("/audit?action=signing_key.rotated")).total).toBe(1);
    expect((await after.admin.get("/audit/verify")).fault).toBeNull();
  });

  test("a bad backup leaves the database empty, and a good one overwrites nothing", async () => {
    const [engine, whole] = [await engineOf(await emptyDatabase()), readFileSync(FIRST_SCHEMA)];
    const file = join(tempDir(), "backup.gz");
    const restore = (bytes: Buffer | string) => {
      writeFileSync(file, bytes);
      return restoreBackup(engine, file);
    };
    const edited = (from: string, to: string) => gzipSync(`${gunzipSync(whole)}`.replace(from, to));
    await expect(writeBackup(engine, file)).rejects.toThrow("holds nothing");
    expect(existsSync(file)).toBe(false);
    await expect(restore("select 1;\n")).rejects.toThrow("is not a whole backup");
    await expect(restore(gzipSync("{}\n"))).rejects.toThrow("was not written by");
    await expect(restore(whole.subarray(0, -20))).rejects.toThrow("is not a whole backup");
    await expect(restore(edited('"migrations":[', '"migrations":[1,'))).rejects.toThrow("a later version");
    await expect(restore(edited('"public.votes"', '"votes; drop table runs"'))).rejects.toThrow("does not make");
    await restore(whole);
    await expect(restore(whole)).rejects.toThrow("is in use");
  });
});
