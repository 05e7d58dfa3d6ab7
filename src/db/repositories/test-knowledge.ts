import { and, desc, eq, inArray, isNull, lt, max, ne, notInArray, or, type SQL, sql } from "drizzle-orm";
import { KEPT_FAILURES, type PastFailure } from "../../tools/testing/history.ts";
import { MAPS_KEPT } from "../../tools/testing/learn/test-map.ts";
import { inSeconds } from "../connection/filters.ts";
import type { Queries } from "../connection/transaction.ts";
import { NOW } from "../schema/columns.ts";
import { learnings, testFailures, testMaps } from "../schema/test-knowledge.ts";

/** Newest first. */
export async function mappedCommits(db: Queries, place: string): Promise<string[]> {
  const rows = db.select({ commit: testMaps.commit }).from(testMaps).where(eq(testMaps.place, place));
  return (await rows.orderBy(desc(testMaps.created_at))).map((row) => row.commit);
}

export async function readTestMap(db: Queries, place: string, commit: string): Promise<string | undefined> {
  const wanted = and(eq(testMaps.place, place), eq(testMaps.commit, commit));
  return (await db.select().from(testMaps).where(wanted))[0]?.content;
}

export async function storeTestMap(db: Queries, place: string, commit: string, content: string): Promise<void> {
  await db.insert(testMaps).values({ place, commit, content }).onConflictDoNothing();
  const old = (await mappedCommits(db, place)).slice(MAPS_KEPT);
  await db.delete(testMaps).where(and(eq(testMaps.place, place), inArray(testMaps.commit, old)));
}

/** False while another worker is learning this repository, and for a commit that has been tried. */
export async function claimLearning(db: Queries, place: string, commit: string, seconds: number): Promise<boolean> {
  const set = { commit, lease_until: inSeconds(seconds) };
  const isFree = or(and(isNull(learnings.lease_until), ne(learnings.commit, commit)), lt(learnings.lease_until, NOW));
  const claim = db.insert(learnings).values({ place, ...set });
  return (await claim.onConflictDoUpdate({ target: learnings.place, set, setWhere: isFree })).rowCount === 1;
}

/** Null ends the try. */
export async function leaseLearning(db: Queries, place: string, commit: string, until: SQL | null): Promise<void> {
  const held = and(eq(learnings.place, place), eq(learnings.commit, commit), sql`${learnings.lease_until} is not null`);
  await db.update(learnings).set({ lease_until: until }).where(held);
}

export async function addFailures(db: Queries, place: string, failures: PastFailure[]): Promise<void> {
  for (const flaky of new Set(failures.map((failure) => failure.flaky))) {
    const rows = failures.filter((failure) => failure.flaky === flaky).slice(0, KEPT_FAILURES);
    await db.insert(testFailures).values(rows.map((row) => ({ ...row, place })));
    const alike = and(eq(testFailures.place, place), eq(testFailures.flaky, flaky));
    const newest = db.select({ id: testFailures.id }).from(testFailures).where(alike).orderBy(desc(testFailures.id));
    await db.delete(testFailures).where(and(alike, notInArray(testFailures.id, newest.limit(KEPT_FAILURES))));
  }
}

/** Changes whenever a failure is added. Null when there is none. */
export async function lastFailureId(db: Queries, place: string): Promise<number | null> {
  const last = db.select({ id: max(testFailures.id) }).from(testFailures);
  return (await last.where(eq(testFailures.place, place)))[0]?.id ?? null;
}

/** Newest first. */
export function readFailures(db: Queries, place: string): Promise<PastFailure[]> {
  const { run, test, file, flaky, id } = testFailures;
  return db
    .select({ run, test, file, flaky })
    .from(testFailures)
    .where(eq(testFailures.place, place))
    .orderBy(desc(id));
}
