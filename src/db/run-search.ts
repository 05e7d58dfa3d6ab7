import { and, desc, ilike, isNull, like, or, type SQL, sql } from "drizzle-orm";
import { type Page, type RunQuery, RunSummary } from "../contracts/api.ts";
import { equalIfGiven, escapeLike, inScope, namedIfGiven, readPage, type Scope } from "./filters.ts";
import { type RunRow, runs, runTallies } from "./schema/runs.ts";
import { type Queries, theRow } from "./transaction.ts";

const SUMMARY_KEYS = Object.keys(RunSummary.properties) as (keyof RunSummary)[];

/** Up to this many matches of a search are sorted. More are met soon enough by reading back from the newest run. */
const FEW_MATCHES = 2000;

export function summaryOf(run: RunRow): RunSummary {
  return Object.fromEntries(SUMMARY_KEYS.map((key) => [key, run[key]])) as RunSummary;
}

function mentions(text: string): SQL | undefined {
  const literal = escapeLike(text.trim());
  const prefix = `${literal.toLowerCase()}%`;
  return or(
    ...[runs.title, runs.branch, runs.author, runs.repo].map((column) => ilike(column, `%${literal}%`)),
    like(runs.head_sha, prefix),
    sql`${runs.run_id}::text like ${prefix}`,
  );
}

/** The filters that the tallies can answer too. */
function ofSort(table: typeof runs | typeof runTallies, query: RunQuery, scope: Scope): SQL | undefined {
  return and(
    inScope(table.repo, scope),
    namedIfGiven(table.repo, query.repo),
    namedIfGiven(table.to_env, query.to_env),
    ...(["band", "decision", "state", "outcome"] as const).map((key) => equalIfGiven(table[key], query[key])),
  );
}

/** Takes as long with a million runs as with none. One statement, so that a run which finishes meanwhile counts once. */
async function countOfSort(db: Queries, query: RunQuery, scope: Scope): Promise<number> {
  const unfinished = db.$count(runs, and(isNull(runs.finished_at), ofSort(runs, query, scope)));
  const total = sql`coalesce(sum(${runTallies.runs}), 0) + ${unfinished}`.mapWith(Number);
  return theRow(
    await db
      .select({ total })
      .from(runTallies)
      .where(ofSort(runTallies, query, scope)),
  ).total;
}

/** Newest first. */
export async function searchRuns(db: Queries, query: RunQuery, scope: Scope): Promise<Page<RunSummary>> {
  const particular = and(equalIfGiven(runs.pr_id, query.pr_id), query.q === undefined ? undefined : mentions(query.q));
  const wanted = and(ofSort(runs, query, scope), particular);
  const total = await (particular ? db.$count(runs, wanted) : countOfSort(db, query, scope));
  // To find that nothing matches, the database would read every run.
  if (total === 0) return { items: [], page: query.page ?? 1, total };
  // The planner only guesses how many match. The sum keeps it from reading every run to find one that is old.
  const age = query.q !== undefined && total <= FEW_MATCHES ? sql`${runs.seq} + 0` : runs.seq;
  const page = await readPage(query, db.select().from(runs).where(wanted).orderBy(desc(age)), total);
  return { ...page, items: page.items.map(summaryOf) };
}
