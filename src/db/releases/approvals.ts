import { and, count, desc, eq, getTableColumns, isNull, lt, lte, ne, or, sql } from "drizzle-orm";
import type { Approval, ApprovalQuery, ApprovalStatus, Page, Rejection } from "../../contracts/api/index.ts";
import { equalIfGiven, inScope, inSeconds, namedIfGiven, readPage, type Scope } from "../connection/filters.ts";
import { type Queries, type Tx, theRow } from "../connection/transaction.ts";
import { IS_WAITING } from "../runs/runs.ts";
import { type ApprovalRow, approvals, type VoteRow, votes } from "../schema/approvals.ts";
import { NOW } from "../schema/columns.ts";
import { type RunRow, runs } from "../schema/runs.ts";

export interface ApprovalWithRun {
  approval: ApprovalRow & { overdue: boolean };
  run: RunRow;
}

const REJECTIONS_SHOWN = 20;

const ofRun = eq(runs.run_id, approvals.run_id);
const overdue = and(eq(approvals.status, "pending"), lte(approvals.expires_at, NOW));
const withRun = { approval: { ...getTableColumns(approvals), overdue: sql<boolean>`${overdue}` }, run: runs };

export async function insertApproval(tx: Tx, run_id: string, quorum: number, hours: number): Promise<ApprovalRow> {
  const expires_at = inSeconds(hours * 3600);
  return theRow(await tx.insert(approvals).values({ run_id, quorum, expires_at }).returning());
}

export async function findApproval(db: Queries, by: "id" | "run_id", id: string): Promise<ApprovalWithRun | undefined> {
  return (await db.select(withRun).from(approvals).innerJoin(runs, ofRun).where(eq(approvals[by], id)))[0];
}

export async function overdueApproval(db: Queries): Promise<ApprovalWithRun | undefined> {
  return (await db.select(withRun).from(approvals).innerJoin(runs, ofRun).where(overdue).limit(1))[0];
}

/** Oldest first. */
export async function searchApprovals(db: Queries, query: ApprovalQuery, scope: Scope): Promise<Page<ApprovalWithRun>> {
  const wanted = and(
    inScope(runs.repo, scope),
    namedIfGiven(runs.repo, query.repo),
    equalIfGiven(approvals.status, query.status),
    equalIfGiven(approvals.run_id, query.run_id),
  );
  const rows = db.select(withRun).from(approvals).innerJoin(runs, ofRun).where(wanted);
  const { total } = theRow(await db.select({ total: count() }).from(approvals).innerJoin(runs, ofRun).where(wanted));
  return readPage(query, rows.orderBy(approvals.created_at, runs.seq), total);
}

export async function countPendingApprovals(db: Queries): Promise<number> {
  return db.$count(approvals, eq(approvals.status, "pending"));
}

/** Does nothing when the run has no pending approval. */
export async function resolveApproval(tx: Tx, runId: string, status: ApprovalStatus): Promise<void> {
  const pending = and(eq(approvals.run_id, runId), eq(approvals.status, "pending"));
  await tx.update(approvals).set({ status, resolved_at: NOW }).where(pending);
}

export async function setQuorum(tx: Tx, id: string, quorum: number): Promise<void> {
  await tx.update(approvals).set({ quorum }).where(eq(approvals.id, id));
}

/** The commits of the other promotions to `run`'s target whose approval is pending. */
export async function rivalCommits(db: Queries, run: RunRow): Promise<string[]> {
  const acts = and(eq(runs.kind, "promotion"), isNull(runs.advisory), ne(runs.run_id, run.run_id));
  const wanted = and(eq(runs.repo, run.repo), eq(runs.to_env, run.to_env), IS_WAITING, acts);
  const rows = await db.select({ commit: runs.head_sha }).from(approvals).innerJoin(runs, ofRun).where(wanted);
  return rows.map(({ commit }) => commit);
}

export async function insertVote(tx: Tx, vote: typeof votes.$inferInsert): Promise<void> {
  await tx.insert(votes).values(vote);
}

export async function votesOn(db: Queries, approvalId: string): Promise<VoteRow[]> {
  return db.select().from(votes).where(eq(votes.approval_id, approvalId)).orderBy(votes.at);
}

export async function earlierApproval(db: Queries, run: RunRow): Promise<Approval["earlier"]> {
  const approvers = sql<string[]>`array_agg(${votes.approver} order by ${votes.at})`;
  const [earlier] = await db
    .select({ run_id: runs.run_id, head_sha: runs.head_sha, approvers })
    .from(approvals)
    .innerJoin(runs, ofRun)
    .innerJoin(votes, eq(votes.approval_id, approvals.id))
    .where(and(eq(runs.change_key, run.change_key), lt(runs.seq, run.seq), eq(votes.action, "approve")))
    .groupBy(runs.run_id)
    .orderBy(desc(runs.seq))
    .limit(1);
  return earlier ?? null;
}

/** In the other runs of `run`'s commit or pull request, newest first. */
export async function rejectionsAround(db: Queries, run: RunRow): Promise<Rejection[]> {
  const { run_id, head_sha, to_env } = runs;
  const { approver, comment, at } = votes;
  const ofCommit = and(eq(runs.repo, run.repo), eq(head_sha, run.head_sha));
  const related = or(ofCommit, run.pr_id ? eq(runs.change_key, run.change_key) : undefined);
  return db
    .select({ run_id, head_sha, to_env, approver, comment, at })
    .from(approvals)
    .innerJoin(runs, ofRun)
    .innerJoin(votes, eq(votes.approval_id, approvals.id))
    .where(and(related, ne(run_id, run.run_id), eq(votes.action, "reject")))
    .orderBy(desc(at))
    .limit(REJECTIONS_SHOWN);
}
