import { and, eq, inArray } from "drizzle-orm";
import type { Page, Paging } from "../../contracts/api/index.ts";
import { inScope, readPage, type Scope } from "../connection/filters.ts";
import { signal } from "../connection/signals.ts";
import type { Queries, Tx } from "../connection/transaction.ts";
import { NOW } from "../schema/columns.ts";
import { outbox } from "../schema/outbox.ts";
import { type RunRow, runs } from "../schema/runs.ts";

// A restore marks a pending promotion with an `unconfirmed` message: its dispatch or, until it is cleared, a stand-in.

const isMark = eq(outbox.status, "unconfirmed");

export async function isUnconfirmed(db: Queries, runId: string): Promise<boolean> {
  return (await db.$count(outbox, and(eq(outbox.run_id, runId), isMark))) > 0;
}

/** Oldest first. */
export async function listUnconfirmed(db: Queries, paging: Paging, scope: Scope): Promise<Page<RunRow>> {
  const marked = db.select({ run_id: outbox.run_id }).from(outbox).where(isMark);
  const wanted = and(inArray(runs.run_id, marked), inScope(runs.repo, scope));
  return readPage(paging, db.select().from(runs).where(wanted).orderBy(runs.seq), await db.$count(runs, wanted));
}

export async function removeMark(tx: Tx, runId: string): Promise<void> {
  await tx.delete(outbox).where(and(eq(outbox.run_id, runId), isMark));
}

export async function releaseDispatch(tx: Tx, runId: string): Promise<void> {
  const due = { status: "pending", due_at: NOW, updated_at: NOW } as const;
  await tx
    .update(outbox)
    .set(due)
    .where(and(eq(outbox.run_id, runId), isMark));
  await signal(tx, "outbox");
}
