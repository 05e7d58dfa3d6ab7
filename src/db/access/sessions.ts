import { and, eq, gt, lte } from "drizzle-orm";
import type { Identity } from "../../contracts/api/index.ts";
import { inSeconds } from "../connection/filters.ts";
import type { Queries } from "../connection/transaction.ts";
import { NOW } from "../schema/columns.ts";
import { sessions } from "../schema/sessions.ts";

export async function storeSession(db: Queries, hash: string, identity: Identity, seconds: number): Promise<void> {
  await db.delete(sessions).where(lte(sessions.expires_at, NOW));
  await db.insert(sessions).values({ hash, identity, expires_at: inSeconds(seconds) });
}

export async function liveSession(db: Queries, hash: string): Promise<Identity | undefined> {
  const live = and(eq(sessions.hash, hash), gt(sessions.expires_at, NOW));
  return (await db.select().from(sessions).where(live))[0]?.identity;
}

export async function deleteSession(db: Queries, hash: string): Promise<void> {
  await db.delete(sessions).where(eq(sessions.hash, hash));
}
