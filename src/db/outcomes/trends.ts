import { and, desc, eq, gte, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import type { Trends, TrendsQuery } from "../../contracts/api/index.ts";
import type { Verdict } from "../../contracts/decision/decision.ts";
import type { RunDocument } from "../../contracts/decision/run-document.ts";
import { inScope, namedIfGiven, type Scope } from "../connection/filters.ts";
import { type Queries, theRow } from "../connection/transaction.ts";
import { approvals } from "../schema/approvals.ts";
import { runFigures } from "../schema/run-figures.ts";
import { runs } from "../schema/runs.ts";

const DEFAULT_DAYS = 30;
const DAY_MS = 86_400_000;
const MOST_FLAKY = 20;

export async function recordFigures(db: Queries, { run_id, test_plan, test_results }: RunDocument): Promise<void> {
  if (!test_results) return;
  const { cases, duration_seconds, not_run } = test_results;
  // Tests that were switched off were not saved by selection.
  const selected = !not_run || not_run === "nothing_selected";
  const figures = {
    run_id,
    test_seconds: duration_seconds,
    saved_seconds: (selected && test_plan?.estimated_saved_seconds) || 0,
    flaky_tests: cases.filter(({ attribution }) => attribution === "flaky").map(({ test_id }) => test_id),
  };
  await db.insert(runFigures).values(figures).onConflictDoNothing();
}

async function byDay(db: Queries, wanted: SQL | undefined, days: string[]): Promise<Trends["days"]> {
  const day = sql<string>`to_char(${runs.created_at} at time zone 'UTC', 'YYYY-MM-DD')`;
  const decided = (verdict: Verdict): SQL<number> => sql`count(*) filter (where ${runs.decision} = ${verdict})::int`;
  const rows = await db
    .select({
      day,
      promote: decided("promote"),
      hold: decided("hold"),
      escalate: decided("escalate"),
      test_seconds: sql<number>`coalesce(sum(${runFigures.test_seconds}), 0)`,
      saved_seconds: sql<number>`coalesce(sum(${runFigures.saved_seconds}), 0)`,
    })
    .from(runs)
    .leftJoin(runFigures, eq(runFigures.run_id, runs.run_id))
    .where(and(wanted, isNotNull(runs.decision)))
    .groupBy(day);
  const quiet = { promote: 0, hold: 0, escalate: 0, test_seconds: 0, saved_seconds: 0 };
  return days.map((date) => rows.find((row) => row.day === date) ?? { day: date, ...quiet });
}

async function approvalTimes(db: Queries, wanted: SQL | undefined): Promise<Trends["approvals"]> {
  const waited = sql`extract(epoch from ${approvals.resolved_at} - ${approvals.created_at})`;
  const quantile = (share: number): SQL<number | null> =>
    sql`percentile_cont(${share}::float) within group (order by ${waited})`;
  return theRow(
    await db
      .select({ answered: sql<number>`count(*)::int`, median_seconds: quantile(0.5), p90_seconds: quantile(0.9) })
      .from(approvals)
      .innerJoin(runs, eq(runs.run_id, approvals.run_id))
      .where(and(wanted, inArray(approvals.status, ["approved", "rejected"]))),
  );
}

function flakyTests(db: Queries, wanted: SQL | undefined): Promise<Trends["flaky"]> {
  const testId = sql<string>`flaky.test_id`;
  const count = sql<number>`count(distinct ${runs.run_id})::int`;
  return db
    .select({
      repo: runs.repo,
      test_id: testId,
      runs: count,
      run_id: sql<string>`(array_agg(${runs.run_id} order by ${runs.seq} desc))[1]`,
      last_at: sql`max(${runs.created_at})`.mapWith(runs.created_at),
    })
    .from(runs)
    .innerJoin(runFigures, eq(runFigures.run_id, runs.run_id))
    .crossJoinLateral(sql`jsonb_array_elements_text(${runFigures.flaky_tests}) as flaky(test_id)`)
    .where(wanted)
    .groupBy(runs.repo, testId)
    .orderBy(desc(count), runs.repo, testId)
    .limit(MOST_FLAKY);
}

export async function readTrends(db: Queries, query: TrendsQuery, scope: Scope): Promise<Trends> {
  const length = query.days ?? DEFAULT_DAYS;
  const first = Date.now() - (length - 1) * DAY_MS;
  const days = Array.from({ length }, (_, index) => new Date(first + index * DAY_MS).toISOString().slice(0, 10));
  const wanted = and(
    gte(runs.created_at, `${days[0]}T00:00:00Z`),
    namedIfGiven(runs.repo, query.repo),
    inScope(runs.repo, scope),
  );
  return {
    days: await byDay(db, wanted, days),
    approvals: await approvalTimes(db, wanted),
    flaky: await flakyTests(db, wanted),
  };
}
