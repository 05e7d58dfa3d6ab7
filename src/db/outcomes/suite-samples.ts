import { and, eq, lte, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import type { FullSuiteSample } from "../../contracts/api/outcomes.ts";
import { inSeconds } from "../connection/filters.ts";
import type { Db, Queries, Tx } from "../connection/transaction.ts";
import { NOW } from "../schema/columns.ts";
import { type SampleRow, suiteSamples } from "../schema/suite-samples.ts";

const isPending = sql`${suiteSamples.result} = 'pending'`;

export async function addSample(tx: Tx, run_id: string): Promise<void> {
  await tx.insert(suiteSamples).values({ run_id, missed_tests: [] }).onConflictDoNothing();
}

/** Leases the sample that has been due the longest. */
export async function claimSample(db: Db, leaseSeconds: number): Promise<SampleRow | undefined> {
  const next = db
    .select({ run_id: suiteSamples.run_id })
    .from(suiteSamples)
    .where(and(isPending, lte(suiteSamples.due_at, NOW)))
    .orderBy(suiteSamples.due_at)
    .limit(1)
    .for("update", { skipLocked: true });
  const lease = { due_at: inSeconds(leaseSeconds), attempts: sql`${suiteSamples.attempts} + 1` };
  const isNext = eq(suiteSamples.run_id, sql`(${next})`);
  return (await db.update(suiteSamples).set(lease).where(isNext).returning())[0];
}

/** Writes nothing when the sample has since been claimed again or finished. */
export async function updateSample(
  db: Queries,
  { run_id, attempts }: SampleRow,
  values: PgUpdateSetSource<typeof suiteSamples>,
): Promise<void> {
  const held = and(eq(suiteSamples.run_id, run_id), eq(suiteSamples.attempts, attempts), isPending);
  await db.update(suiteSamples).set(values).where(held);
}

export async function findSample(db: Queries, runId: string): Promise<FullSuiteSample | undefined> {
  const { run_id, result, missed_tests, detail } = suiteSamples;
  return (await db.select({ result, missed_tests, detail }).from(suiteSamples).where(eq(run_id, runId)))[0];
}
