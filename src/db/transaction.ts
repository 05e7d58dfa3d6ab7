import { DrizzleQueryError, sql } from "drizzle-orm";
import { drizzle, type NodePgDatabase } from "drizzle-orm/node-postgres";
import type pg from "pg";

export type Db = NodePgDatabase & { $client: pg.Pool };
export type Tx = NodePgDatabase & { $client: pg.PoolClient };
/** Either will do. */
export type Queries = Db | Tx;

const lastSteps = new WeakMap<Tx, (() => Promise<void>)[]>();

/** For a step that takes a lock which all processes want. */
export function beforeCommit(tx: Tx, step: () => Promise<void>): void {
  lastSteps.get(tx)?.push(step);
}

/** drizzle's own `transaction` keeps the connection for ever when `begin` fails, as it does on a database restart. */
export async function transaction<Result>(db: Db, work: (tx: Tx) => Promise<Result>): Promise<Result> {
  const client = await db.$client.connect();
  let broken = false;
  try {
    await client.query("begin");
    const tx = drizzle(client);
    lastSteps.set(tx, []);
    const result = await work(tx);
    for (const step of lastSteps.get(tx) ?? []) await step();
    await client.query("commit");
    return result;
  } catch (error) {
    await client.query("rollback").catch(() => {
      broken = true;
    });
    throw error;
  } finally {
    client.release(broken);
  }
}

/**
 * A transaction beside which no other changes the outcomes, approvals or environments of `repo`. Locks are taken in
 * one order, so none deadlock: the repository, then its rows, and last the audit log.
 */
export function repoTransaction<Result>(db: Db, repo: string, work: (tx: Tx) => Promise<Result>): Promise<Result> {
  return transaction(db, async (tx) => {
    await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended(${`sentinel:repo:${repo}`}, 0))`);
    return work(tx);
  });
}

/** drizzle's wrapper quotes the query's parameters, which belong in no log or reply. */
export function withoutParameters(error: unknown): unknown {
  return error instanceof DrizzleQueryError ? error.cause : error;
}

/** The row of a statement that always gives one. */
export function theRow<Row>([row]: Row[]): Row {
  if (row === undefined) throw new Error("The database returned no row.");
  return row;
}
