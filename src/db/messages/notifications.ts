import { and, desc, eq, getTableColumns, max, sql } from "drizzle-orm";
import type { Identity, Notification, NotificationQuery, Page } from "../../contracts/api/index.ts";
import { inScope, readPage } from "../connection/filters.ts";
import { type Queries, type Tx, theRow } from "../connection/transaction.ts";
import { notificationReads, notifications } from "../schema/notifications.ts";
import type { RunRow } from "../schema/runs.ts";

export async function addNotification(tx: Tx, run: RunRow, kind: Notification["kind"], summary: string): Promise<void> {
  if (!run.observe) await tx.insert(notifications).values({ run_id: run.run_id, repo: run.repo, kind, summary });
}

/** Newest first. */
export async function listNotifications(
  db: Queries,
  query: NotificationQuery,
  { subject, repos }: Identity,
): Promise<Page<Notification>> {
  const [mark] = await db.select().from(notificationReads).where(eq(notificationReads.subject, subject));
  const read = sql<boolean>`(${notifications.id} <= ${mark?.up_to ?? 0})`;
  const state = query.unread === undefined ? undefined : eq(read, !query.unread);
  const wanted = and(inScope(notifications.repo, repos), state);
  const rows = db
    .select({ ...getTableColumns(notifications), read })
    .from(notifications)
    .where(wanted)
    .orderBy(desc(notifications.id));
  return readPage(query, rows, await db.$count(notifications, wanted));
}

export async function markRead(db: Queries, subject: string, upTo: number): Promise<void> {
  const { newest } = theRow(await db.select({ newest: max(notifications.id) }).from(notifications));
  const up_to = Math.min(upTo, newest ?? 0);
  const set = { up_to: sql`greatest(${notificationReads.up_to}, ${up_to})` };
  await db
    .insert(notificationReads)
    .values({ subject, up_to })
    .onConflictDoUpdate({ target: notificationReads.subject, set });
}
