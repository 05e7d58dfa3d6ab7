import { and, desc, eq, getTableColumns, gt, gte, inArray, isNotNull, ne, type SQL, sql } from "drizzle-orm";
import { alias, QueryBuilder } from "drizzle-orm/pg-core";
import type { Deployment, Incident, TrendsQuery } from "../../contracts/api/index.ts";
import type { OutcomeTrends } from "../../contracts/api/outcomes.ts";
import { BANDS } from "../../contracts/decision/risk-score.ts";
import { inScope, namedIfGiven, type Scope } from "../connection/filters.ts";
import type { Queries } from "../connection/transaction.ts";
import { deployments, incidents } from "../schema/environments.ts";
import { falseFindings } from "../schema/false-findings.ts";
import { type RunRow, runContracts, runs } from "../schema/runs.ts";
import { suiteSamples } from "../schema/suite-samples.ts";

const DEFAULT_DAYS = 30;
const DAY_MS = 86_400_000;

const later = alias(deployments, "later");
const countWhere = (condition: SQL | undefined): SQL<number> => sql`count(*) filter (where ${condition})::int`;
const rate = (part: number, whole: number): number | null => (whole > 0 ? part / whole : null);

const successor = new QueryBuilder()
  .select({ id: sql`case when ${later.rollback} then ${later.id} end` })
  .from(later)
  .where(
    and(
      eq(later.repo, deployments.repo),
      eq(later.env, deployments.env),
      gt(later.seq, deployments.seq),
      ne(later.commit, deployments.commit),
      ne(later.status, "failed"),
    ),
  )
  .orderBy(later.seq)
  .limit(1);
/** A deployment that took effect and was no rollback itself: going forward again after one blames nobody. */
const wentForward = and(ne(deployments.status, "failed"), eq(deployments.rollback, false));
/** For a row of `deployments`: the next deployment of another commit to its environment, if that was a rollback. */
const rollbackId = sql`(${successor})`;
const hasFailed = sql`(${rollbackId} is not null or ${deployments.run_id} in (select ${incidents.run_id} from ${incidents}))`;

export async function rollbackOfRun(db: Queries, runId: string): Promise<Deployment | undefined> {
  const undoing = alias(deployments, "undoing");
  const { seq: _seq, ...columns } = getTableColumns(undoing);
  const joined = db.select(columns).from(deployments).innerJoin(undoing, eq(undoing.id, rollbackId));
  return (await joined.where(and(eq(deployments.run_id, runId), wentForward)))[0];
}

export function incidentsOfRun(db: Queries, { repo, run_id }: RunRow): Promise<Incident[]> {
  const wanted = and(eq(incidents.repo, repo), eq(incidents.run_id, run_id));
  return db.select().from(incidents).where(wanted).orderBy(incidents.occurred_at);
}

/** Those of the runs that an incident or a rollback followed. */
export async function failedAmong(db: Queries, runIds: string[]): Promise<Set<string | null>> {
  const wanted = and(inArray(deployments.run_id, runIds), wentForward, hasFailed);
  return new Set((await db.select({ id: deployments.run_id }).from(deployments).where(wanted)).map(({ id }) => id));
}

/** Newest first. Audits gate nothing, and are left out. */
export function latestDecidedRuns(
  db: Queries,
  repo: string | undefined,
  most: number,
  scope: Scope,
): Promise<RunRow[]> {
  const decided = and(isNotNull(runs.decision), ne(runs.kind, "audit"));
  const wanted = and(decided, namedIfGiven(runs.repo, repo), inScope(runs.repo, scope));
  return db.select().from(runs).where(wanted).orderBy(desc(runs.seq)).limit(most);
}

async function failuresByBand(db: Queries, wanted: SQL | undefined): Promise<OutcomeTrends["bands"]> {
  const rows = await db
    .select({ band: runs.band, promoted: countWhere(sql`true`), failed: countWhere(hasFailed) })
    .from(runs)
    .innerJoin(deployments, eq(deployments.run_id, runs.run_id))
    .where(and(wanted, wentForward))
    .groupBy(runs.band);
  return BANDS.map((band) => {
    const { promoted = 0, failed = 0 } = rows.find((row) => row.band === band) ?? {};
    return { band, promoted, failed, failure_rate: rate(failed, promoted) };
  });
}

async function missesByRepo(db: Queries, wanted: SQL | undefined): Promise<OutcomeTrends["selection"]> {
  const { result } = suiteSamples;
  const [broken, missed] = [countWhere(ne(result, "passed")), countWhere(eq(result, "missed"))];
  const rows = await db
    .select({ repo: runs.repo, sampled: countWhere(sql`true`), broken, missed })
    .from(runs)
    .innerJoin(suiteSamples, eq(suiteSamples.run_id, runs.run_id))
    .where(and(wanted, inArray(result, ["passed", "caught", "missed"])))
    .groupBy(runs.repo)
    .orderBy(runs.repo);
  return rows.map((row) => ({ ...row, miss_rate: rate(row.missed, row.broken) }));
}

async function precisionByRule(db: Queries, wanted: SQL | undefined): Promise<OutcomeTrends["rules"]> {
  const distinct = sql`count(distinct (${runs.repo}, finding.fingerprint))`;
  const rows = await db
    .select({
      rule: sql<string>`finding.rule`,
      findings: sql<number>`${distinct}::int`,
      marked_false: sql<number>`(${distinct} filter (where ${falseFindings.at} is not null))::int`,
    })
    .from(runs)
    .innerJoin(runContracts, and(eq(runContracts.run_id, runs.run_id), eq(runContracts.name, "review_report")))
    .crossJoinLateral(
      sql`jsonb_to_recordset(${runContracts.payload} -> 'findings') as finding(rule text, fingerprint text)`,
    )
    .leftJoin(
      falseFindings,
      and(eq(falseFindings.repo, runs.repo), sql`${falseFindings.fingerprint} = finding.fingerprint`),
    )
    .where(wanted)
    .groupBy(sql`finding.rule`)
    .orderBy(sql`finding.rule`);
  return rows
    .map((row) => ({ ...row, precision: (row.findings - row.marked_false) / row.findings }))
    .sort((a, b) => a.precision - b.precision || b.findings - a.findings);
}

export async function readOutcomeTrends(db: Queries, query: TrendsQuery, scope: Scope): Promise<OutcomeTrends> {
  const firstDay = new Date(Date.now() - ((query.days ?? DEFAULT_DAYS) - 1) * DAY_MS).toISOString().slice(0, 10);
  const recent = gte(runs.created_at, `${firstDay}T00:00:00Z`);
  const wanted = and(recent, namedIfGiven(runs.repo, query.repo), inScope(runs.repo, scope));
  return {
    bands: await failuresByBand(db, wanted),
    selection: await missesByRepo(db, wanted),
    rules: await precisionByRule(db, wanted),
  };
}
