import { and, eq, getTableColumns, sql } from "drizzle-orm";
import type { FalseMark } from "../../contracts/api/outcomes.ts";
import { type Queries, type Tx, theRow } from "../connection/transaction.ts";
import { NOW } from "../schema/columns.ts";
import { falseFindings } from "../schema/false-findings.ts";

const { repo: repoColumn, ...columns } = getTableColumns(falseFindings);

/** A second mark replaces the first. */
export async function markFalse(tx: Tx, repo: string, mark: Omit<FalseMark, "at">): Promise<FalseMark> {
  const upsert = { target: [repoColumn, columns.fingerprint], set: { ...mark, at: NOW } };
  const row = { repo, ...mark };
  return theRow(await tx.insert(falseFindings).values(row).onConflictDoUpdate(upsert).returning(columns));
}

/** The mark that was removed, if there was one. */
export async function unmarkFalse(tx: Tx, repo: string, fingerprint: string): Promise<FalseMark | undefined> {
  const wanted = and(eq(repoColumn, repo), eq(columns.fingerprint, fingerprint));
  return (await tx.delete(falseFindings).where(wanted).returning(columns))[0];
}

export function falseMarksAmong(db: Queries, repo: string, fingerprints: string[]): Promise<FalseMark[]> {
  const wanted = and(eq(repoColumn, repo), sql`${columns.fingerprint} = any(${sql.param(fingerprints)})`);
  return db.select(columns).from(falseFindings).where(wanted).orderBy(columns.at);
}
