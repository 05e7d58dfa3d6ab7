import { and, desc, ilike, like, or, type SQL, sql } from "drizzle-orm";
import { type Page, type RunQuery, RunSummary } from "../contracts/api.ts";
import { equalIfGiven, escapeLike, inScope, namedIfGiven, readPage, type Scope } from "./filters.ts";
import { type RunRow, runs } from "./schema/runs.ts";
import type { Queries } from "./transaction.ts";

const SUMMARY_KEYS = Object.keys(RunSummary.properties) as (keyof RunSummary)[];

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

/** Newest first. */
export async function searchRuns(db: Queries, query: RunQuery, scope: Scope): Promise<Page<RunSummary>> {
  const wanted = and(
    inScope(runs.repo, scope),
    namedIfGiven(runs.repo, query.repo),
    namedIfGiven(runs.to_env, query.to_env),
    ...(["band", "decision", "state", "outcome", "pr_id"] as const).map((key) => equalIfGiven(runs[key], query[key])),
    query.q === undefined ? undefined : mentions(query.q),
  );
  const rows = db.select().from(runs).where(wanted).orderBy(desc(runs.seq));
  const page = await readPage(query, rows, await db.$count(runs, wanted));
  return { ...page, items: page.items.map(summaryOf) };
}
