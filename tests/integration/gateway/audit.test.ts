import { describe, expect, test } from "vitest";
import { appendAudit, verifyAudit } from "../../../src/db/access/audit.ts";
import { transaction } from "../../../src/db/connection/transaction.ts";
import { databaseKinds, sharedGateway } from "../../support/gateway.ts";

describe.each(databaseKinds())("the audit log on the %s database", (database) => {
  const served = sharedGateway({ database });
  const append = (actor: string, payload = {}) =>
    transaction(served.gateway.db, (tx) => appendAudit(tx, { actor, action: "test", payload }));

  /** What the check says after `tampering`, which is then undone. */
  async function faultAfter(tampering: string) {
    let fault: unknown;
    const undone = transaction(served.gateway.db, async (tx) => {
      await tx.$client.query(`alter table audit_events disable trigger audit_events_append_only; ${tampering}`);
      fault = (await verifyAudit(tx)).fault;
      throw new Error("undo");
    });
    await expect(undone).rejects.toThrow("undo");
    return fault;
  }

  test("keeps one sound chain under writers that race, whatever text they bring", async () => {
    const payload = { z: 1e21, a: [0.1, "\0", "\ud800", "\\u0000", "größe"], left_out: undefined, "'); --": "\\'" };
    await Promise.all(Array.from({ length: 12 }, (_, index) => append(`user:\0${index}\udc00`, payload)));
    expect(await served.admin.get("/audit/verify")).toMatchObject({ rows: 12, fault: null });
    expect((await served.admin.get("/audit")).items[0].payload.a).toEqual([
      0.1,
      "\ufffd",
      "\ufffd",
      "\\u0000",
      "größe",
    ]);
  });

  test.each(["update audit_events set actor = 'x'", "delete from audit_events", "truncate audit_events"])(
    "refuses %s",
    async (statement) => {
      await expect(served.gateway.engine.pool.query(statement)).rejects.toThrow("append-only");
      expect((await served.admin.get("/audit")).total).toBe(12);
    },
  );

  test.each([
    ["update audit_events set actor = 'user:other' where id = 3", 3, "was edited"],
    [`update audit_events set payload = '{}' where id = 12`, 12, "was edited"],
    ["update audit_events set at = at + interval '1 ms' where id = 5", 5, "was edited"],
    ["delete from audit_events where id = 1", 1, "was removed"],
    ["delete from audit_events where id = 7", 7, "was removed"],
    ["delete from audit_events where id > 10", 11, "was removed"],
    ["truncate audit_events", 1, "was removed"],
  ])("finds: %s", async (tampering, id, problem) => {
    expect(await faultAfter(tampering)).toEqual({ id, problem });
  });

  test("exports as JSON, and as CSV in which no cell is a formula", async () => {
    await append('=SUM(1,"2")\nnext');
    const rows = await served.admin.get("/audit/export");
    expect(rows.map(({ id }: { id: number }) => id)).toEqual(Array.from({ length: 13 }, (_, index) => index + 1));
    const csv = await served.admin.get("/audit/export?format=csv");
    expect(csv).toMatch(/^id,at,actor,action,repo,run_id,payload,previous_hash,hash\r\n/);
    expect(csv).toContain(`13,${rows[12].at},"'=SUM(1,""2"")\nnext",test,,,{},${rows[11].hash},${rows[12].hash}\r\n`);
    expect(await served.admin.get("/audit/export?action=none")).toEqual([]);
  });
});
