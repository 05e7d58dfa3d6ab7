import { and, eq, isNull, lt, lte, notExists, notInArray, or, sql } from "drizzle-orm";
import { alias, type PgUpdateSetSource } from "drizzle-orm/pg-core";
import type { Effect } from "../../contracts/api/index.ts";
import { inSeconds } from "../connection/filters.ts";
import { signal } from "../connection/signals.ts";
import type { Db, Queries, Tx } from "../connection/transaction.ts";
import { NOW } from "../schema/columns.ts";
import { type OutboxRow, outbox } from "../schema/outbox.ts";

const isPending = sql`${outbox.status} = 'pending'`;

export async function enqueueMessages(tx: Tx, messages: Pick<OutboxRow, "run_id" | "kind" | "lane">[]): Promise<void> {
  if (messages.length === 0) return;
  await tx.insert(outbox).values(messages).onConflictDoNothing();
  await signal(tx, "outbox");
}

/** Leases the oldest message that is due and first in its lane. The caller is still sending those in `sending`. */
export async function claimMessage(db: Db, leaseSeconds: number, sending: number[]): Promise<OutboxRow | undefined> {
  const earlier = alias(outbox, "earlier");
  const ahead = and(eq(earlier.lane, outbox.lane), lt(earlier.id, outbox.id), sql`${earlier.status} = 'pending'`);
  const free = and(or(isNull(outbox.lease_until), lt(outbox.lease_until, NOW)), notInArray(outbox.id, sending));
  const next = db
    .select({ id: outbox.id })
    .from(outbox)
    .where(and(isPending, lte(outbox.due_at, NOW), free, notExists(db.select().from(earlier).where(ahead))))
    .orderBy(outbox.id)
    .limit(1)
    .for("update", { skipLocked: true });
  const lease = { lease_until: inSeconds(leaseSeconds), attempts: sql`${outbox.attempts} + 1` };
  return (
    await db
      .update(outbox)
      .set(lease)
      .where(eq(outbox.id, sql`(${next})`))
      .returning()
  )[0];
}

/** False, with nothing written, when the message has since been claimed again or finished. */
export async function updateMessage(
  db: Queries,
  { id, attempts }: OutboxRow,
  values: PgUpdateSetSource<typeof outbox>,
): Promise<boolean> {
  const held = and(eq(outbox.id, id), eq(outbox.attempts, attempts), isPending);
  const updated = await db
    .update(outbox)
    .set({ ...values, updated_at: NOW })
    .where(held);
  return updated.rowCount === 1;
}

export async function effectsOf(db: Queries, runId: string): Promise<Effect[]> {
  const { kind, status, attempts, detail, updated_at } = outbox;
  const rows = db.select({ kind, status, attempts, detail, updated_at }).from(outbox);
  return rows.where(eq(outbox.run_id, runId)).orderBy(outbox.id);
}

export async function countPendingMessages(db: Queries): Promise<number> {
  return db.$count(outbox, isPending);
}
