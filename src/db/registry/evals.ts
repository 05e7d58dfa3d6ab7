import { and, desc, eq, getTableColumns, inArray, isNull, lt, lte, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import type { Page } from "../../contracts/api/index.ts";
import type { RecordQuery } from "../../contracts/registry/calls.ts";
import type { EvalRun } from "../../contracts/registry/evals.ts";
import { inSeconds, readPage } from "../connection/filters.ts";
import { signal } from "../connection/signals.ts";
import { type Db, type Queries, type Tx, theRow, transaction } from "../connection/transaction.ts";
import { NOW } from "../schema/columns.ts";
import { toolEvals, tools } from "../schema/registry.ts";
import { idsOfTools } from "./tools.ts";

export type EvalRow = typeof toolEvals.$inferSelect;

const { seq, tool_id, attempts, due_at, ...shown } = getTableColumns(toolEvals);
const VIEW = { ...shown, name: tools.name, version: tools.version, capability: tools.capability };
const isOpen = isNull(toolEvals.finished_at);

export async function queueEval(tx: Tx, toolId: number, trigger: EvalRun["trigger"]): Promise<string> {
  await tx.update(tools).set({ scheduled_at: NOW }).where(eq(tools.id, toolId));
  const row = theRow(await tx.insert(toolEvals).values({ tool_id: toolId, trigger, cases: [] }).returning());
  await signal(tx, "registry");
  return row.id;
}

export function countOpenEvals(db: Queries, name: string): Promise<number> {
  return db.$count(toolEvals, and(isOpen, sql`${tool_id} in ${idsOfTools({ name })}`));
}

export async function resetAwaits(db: Queries, toolId: number): Promise<boolean> {
  return (await db.$count(toolEvals, and(isOpen, eq(tool_id, toolId), eq(toolEvals.trigger, "reset")))) > 0;
}

/** Queues evals for the version that has gone longest without, if that is over `seconds`. */
export function queueDueEval(db: Db, seconds: number): Promise<string | undefined> {
  return transaction(db, async (tx) => {
    const [due] = await tx
      .select({ id: tools.id })
      .from(tools)
      .where(
        and(
          inArray(tools.standing, ["eligible", "gated"]),
          lt(tools.scheduled_at, sql`now() - make_interval(secs => ${seconds})`),
        ),
      )
      .orderBy(tools.scheduled_at)
      .limit(1)
      .for("no key update", { skipLocked: true });
    return due && queueEval(tx, due.id, "schedule");
  });
}

/** Leases the oldest run that nobody holds. The runs of one name go one at a time, in order. */
export async function claimEval(db: Db, leaseSeconds: number): Promise<EvalRow | undefined> {
  const next = sql`(
    select run.id from ${toolEvals} run join ${tools} tool on tool.id = run.tool_id
    where run.finished_at is null and run.due_at <= clock_timestamp() and not exists (
      select from ${toolEvals} earlier join ${tools} sibling on sibling.id = earlier.tool_id
      where earlier.finished_at is null and earlier.seq < run.seq and sibling.name = tool.name)
    order by run.seq limit 1 for update of run skip locked)`;
  const [run] = await db
    .update(toolEvals)
    .set({ state: "running", cases: [], due_at: inSeconds(leaseSeconds), attempts: sql`${attempts} + 1` })
    .where(and(eq(toolEvals.id, next), isOpen, lte(due_at, NOW)))
    .returning();
  return run;
}

/** False, with nothing written, when the run has since finished or gone to another worker. */
export async function updateEval(
  db: Queries,
  claimed: EvalRow,
  values: PgUpdateSetSource<typeof toolEvals>,
): Promise<boolean> {
  const held = and(eq(toolEvals.id, claimed.id), eq(attempts, claimed.attempts), isOpen);
  return (await db.update(toolEvals).set(values).where(held)).rowCount === 1;
}

export async function findEval(db: Queries, id: string): Promise<EvalRun | undefined> {
  return (await db.select(VIEW).from(toolEvals).innerJoin(tools, eq(tools.id, tool_id)).where(eq(toolEvals.id, id)))[0];
}

/** Newest first. */
export async function listEvals(db: Queries, query: RecordQuery): Promise<Page<EvalRun>> {
  const ids = idsOfTools(query);
  const wanted = ids && sql`${tool_id} in ${ids}`;
  const rows = db.select(VIEW).from(toolEvals).innerJoin(tools, eq(tools.id, tool_id)).where(wanted).orderBy(desc(seq));
  return readPage(query, rows, await db.$count(toolEvals, wanted));
}
