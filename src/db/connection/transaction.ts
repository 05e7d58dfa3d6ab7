import { DrizzleQueryError } from "drizzle-orm";
import { drizzle, type NodePgDatabase } from "drizzle-orm/node-postgres";
import pg from "pg";
import { storableText } from "../schema/columns.ts";

export type Db = NodePgDatabase & { $client: pg.Pool };
export type Tx = NodePgDatabase & { $client: pg.PoolClient };
/** Either will do. */
export type Queries = Db | Tx;

type Work<Result> = (tx: Tx) => Promise<Result>;
/** It may give statements, which are sent together with the commit. */
type LastStep = () => string | Promise<void>;

const lastSteps = new WeakMap<Tx, LastStep[]>();

/** For a step whose answer nobody needs, or that takes a lock which all processes want. */
export function beforeCommit(tx: Tx, step: LastStep): void {
  lastSteps.get(tx)?.push(step);
}

/** A statement that can share a round trip with others, which one with parameters cannot. */
export function callOf(name: string, ...texts: string[]): string {
  return `select ${name}(${texts.map(pg.escapeLiteral)});`;
}

/** drizzle's own `transaction` keeps the connection for ever when `begin` fails, as it does on a database restart. */
async function transactionAfter<Result>(db: Db, opening: string, work: Work<Result>): Promise<Result> {
  const client = await db.$client.connect();
  let broken = false;
  try {
    await client.query(`begin; ${opening}`);
    const tx = drizzle(client);
    lastSteps.set(tx, []);
    const result = await work(tx);
    let closing = "";
    for (const step of lastSteps.get(tx) ?? []) closing += (await step()) ?? "";
    await client.query(`${closing} commit`);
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

export function transaction<Result>(db: Db, work: Work<Result>): Promise<Result> {
  return transactionAfter(db, "", work);
}

/**
 * A transaction beside which no other changes the outcomes, approvals or environments of `repo`. Locks are taken in
 * one order, so none deadlock: the repository, then its rows, and last the audit log.
 */
export function repoTransaction<Result>(db: Db, repo: string, work: Work<Result>): Promise<Result> {
  const name = pg.escapeLiteral(`sentinel:repo:${storableText(repo)}`);
  return transactionAfter(db, `select pg_advisory_xact_lock(hashtextextended(${name}, 0))`, work);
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
