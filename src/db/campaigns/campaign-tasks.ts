import { randomUUID } from "node:crypto";
import { and, eq, lte, notInArray, sql } from "drizzle-orm";
import { inSeconds } from "../connection/filters.ts";
import { signal } from "../connection/signals.ts";
import type { Db, Queries, Tx } from "../connection/transaction.ts";
import { campaignTasks, type TaskRow } from "../schema/campaigns.ts";
import { NOW } from "../schema/columns.ts";

/** Makes a campaign's tasks exactly these. One that stays keeps its lease. */
export async function setTasks(tx: Tx, campaign_id: string, keys: string[]): Promise<void> {
  const own = eq(campaignTasks.campaign_id, campaign_id);
  await tx.delete(campaignTasks).where(and(own, notInArray(campaignTasks.key, keys)));
  const rows = keys.map((key) => ({ campaign_id, key }));
  if (rows.length > 0) await tx.insert(campaignTasks).values(rows).onConflictDoNothing();
  await signal(tx, "campaign", campaign_id);
}

/** Leases the task that has waited longest. The caller is still working on those in `inHand`. */
export async function claimTask(db: Db, leaseSeconds: number, inHand: TaskRow[]): Promise<TaskRow | undefined> {
  const { campaign_id, key, due_at, lease_id, attempts } = campaignTasks;
  const others = notInArray(
    sql`coalesce(${lease_id}::text, '')`,
    inHand.map((task) => task.lease_id),
  );
  const next = db
    .select({ campaign_id, key })
    .from(campaignTasks)
    .where(and(lte(due_at, NOW), others))
    .orderBy(due_at)
    .limit(1)
    .for("update", { skipLocked: true });
  const lease = { lease_id: randomUUID(), due_at: inSeconds(leaseSeconds), attempts: sql`${attempts} + 1` };
  return (await db.update(campaignTasks).set(lease).where(sql`(${campaign_id}, ${key}) = (${next})`).returning())[0];
}

/** Keeps others from the task for `seconds`. False once it is no longer called for, or has gone to another worker. */
export async function holdTask(db: Queries, { campaign_id, lease_id }: TaskRow, seconds: number): Promise<boolean> {
  const held = and(eq(campaignTasks.campaign_id, campaign_id), eq(campaignTasks.lease_id, lease_id ?? ""));
  return (
    (
      await db
        .update(campaignTasks)
        .set({ due_at: inSeconds(seconds) })
        .where(held)
    ).rowCount === 1
  );
}

export async function isCalledFor(db: Queries, { campaign_id, key }: TaskRow): Promise<boolean> {
  return (
    (await db.$count(campaignTasks, and(eq(campaignTasks.campaign_id, campaign_id), eq(campaignTasks.key, key)))) > 0
  );
}
