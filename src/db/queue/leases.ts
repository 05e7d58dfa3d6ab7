import { randomUUID } from "node:crypto";
import { and, eq, isNotNull, isNull, lt, notInArray, type SQL, sql } from "drizzle-orm";
import { inSeconds } from "../connection/filters.ts";
import { type Db, type Tx, transaction } from "../connection/transaction.ts";
import { lockRun, updateRun } from "../runs/runs.ts";
import { campaignTasks } from "../schema/campaigns.ts";
import { NOW } from "../schema/columns.ts";
import { outbox } from "../schema/outbox.ts";
import { type RunRow, runs } from "../schema/runs.ts";
import type { Queue, Timing } from "./queue.ts";

export class LeaseLost extends Error {
  override readonly name = "LeaseLost";
  override readonly message = "This worker no longer holds the run.";
}

const NO_LEASE = { lease_id: null, lease_until: null };

function stillHeld({ run_id, lease_id }: RunRow): SQL | undefined {
  return and(eq(runs.run_id, run_id), eq(runs.lease_id, lease_id ?? ""), isNull(runs.finished_at));
}

/** Takes the next ticket and leases its run. Tickets of runs that have finished or are held are thrown away. */
export function claimRun(
  db: Db,
  queue: Queue,
  from: "runs" | "pushes",
  leaseSeconds: number,
): Promise<RunRow | undefined> {
  return transaction(db, async (tx) => {
    const ticket = await (from === "runs" ? queue.takeFairly(tx) : queue.take(tx, from));
    if (!ticket) return undefined;
    const [run] = await tx
      .update(runs)
      .set({ lease_id: randomUUID(), lease_until: inSeconds(leaseSeconds), starts: sql`${runs.starts} + 1` })
      .where(and(eq(runs.run_id, ticket.run_id), isNull(runs.finished_at), isNull(runs.lease_id)))
      .returning();
    return run ?? null;
  }).then((run) => (run === null ? claimRun(db, queue, from, leaseSeconds) : run));
}

/** False once the run has finished or gone to another worker. */
export async function renewLease(db: Db, run: RunRow, leaseSeconds: number): Promise<boolean> {
  const renewed = await db
    .update(runs)
    .set({ lease_until: inSeconds(leaseSeconds) })
    .where(stillHeld(run));
  return renewed.rowCount === 1;
}

/** Every transaction of a worker starts here. It locks the run and returns it as it now stands. */
export async function fence(tx: Tx, claimed: RunRow): Promise<RunRow> {
  const run = await lockRun(tx, claimed.run_id);
  if (run.finished_at || run.lease_id !== claimed.lease_id) throw new LeaseLost();
  return run;
}

/** By default the run has had its turn in the queue, so it goes ahead of those that have not. */
export async function requeueRun(
  tx: Tx,
  queue: Queue,
  { run_id, repo }: RunRow,
  counts: Partial<Pick<RunRow, "starts" | "failures">>,
  timing?: Timing,
): Promise<void> {
  await updateRun(tx, run_id, { ...NO_LEASE, ...counts });
  await queue.send(tx, "runs", run_id, { run_id, repo }, { priority: 1, ...timing });
}

/** Queues again the runs whose workers have gone silent. The caller vouches for those in `alive`. */
export function requeueAbandoned(db: Db, queue: Queue, alive: string[]): Promise<string[]> {
  return transaction(db, async (tx) => {
    const abandoned = await tx
      .select()
      .from(runs)
      .where(and(isNotNull(runs.lease_id), lt(runs.lease_until, NOW), notInArray(runs.run_id, alive)))
      .for("no key update", { skipLocked: true });
    for (const run of abandoned) await requeueRun(tx, queue, run, {});
    return abandoned.map((run) => run.run_id);
  });
}

/** For a process that has the database to itself: whoever held a lease is dead. */
export async function endAllLeases(db: Db): Promise<void> {
  const lease_until = inSeconds(-1);
  await db
    .update(runs)
    .set({ lease_until })
    .where(and(isNull(runs.finished_at), isNotNull(runs.lease_until)));
  await db.update(outbox).set({ lease_until }).where(eq(outbox.status, "pending"));
  await db.update(campaignTasks).set({ due_at: lease_until });
}
