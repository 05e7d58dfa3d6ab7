import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { sql } from "drizzle-orm";
import type pg from "pg";
import type { Db } from "../connection/transaction.ts";
import { LeaseLost } from "../queue/leases.ts";
import { type RunRow, runs } from "../schema/runs.ts";

export const CHECKPOINT_SCHEMA = "checkpoints";
const DIVISION_BY_ZERO = "22012";

export function openCheckpointer(pool: pg.Pool): PostgresSaver {
  return new PostgresSaver(pool, undefined, { schema: CHECKPOINT_SCHEMA });
}

/** The rows that one INSERT of the checkpointer's is to write. */
type Inserts = Map<string, unknown[][]>;

/** All in one statement, which fails as a whole, by its division, unless the run is held. */
async function writeIfHeld(pool: pg.Pool, { run_id, lease_id }: RunRow, inserts: Inserts): Promise<void> {
  const values: unknown[] = [run_id, lease_id];
  const steps = [...inserts].map(([insert, rows], index) => {
    const tuples = rows.map((row) => `(${row.map((value) => `$${values.push(value)}`)})`);
    return `step${index} as (${insert.replace(/VALUES \([^()]*\)/, () => `VALUES ${tuples}`).replace(/;\s*$/, "")})`;
  });
  const held = "held as (select from runs where run_id = $1 and lease_id = $2 and finished_at is null for share)";
  // A checkpoint that a crash of the database loses only makes a stage run again.
  const unsynced = "set_config('synchronous_commit', 'off', true)";
  await pool.query(`with ${[held, ...steps]} select 1 / count(*), ${unsynced} from held`, values).catch((error) => {
    throw error.code === DIVISION_BY_ZERO ? new LeaseLost() : error;
  });
}

/**
 * Writes a checkpoint only while `claimed` is held, or a worker that was given up could overwrite its successor's.
 * The checkpointer sends a statement for each row, some 250 a run, so its transactions are gathered and sent whole.
 */
export function fencedCheckpointer({ $client: pool }: Db, claimed: RunRow): PostgresSaver {
  async function connect(): Promise<object> {
    const inserts: Inserts = new Map();
    return {
      async query(text: string, row?: unknown[]) {
        if (row) inserts.set(text, [...(inserts.get(text) ?? []), row]);
        else if (text === "COMMIT") await writeIfHeld(pool, claimed, inserts);
      },
      release() {},
    };
  }
  return openCheckpointer({ connect, query: pool.query.bind(pool) } as pg.Pool);
}

/** A worker removes its run's checkpoints, but none may be there to when a run is stopped. */
export async function finishedThreads(db: Db): Promise<string[]> {
  const { rows } = await db.execute<{ thread_id: string }>(sql`
    select thread_id from (select distinct thread_id from ${sql.identifier(CHECKPOINT_SCHEMA)}.checkpoints) threads
    join ${runs} on ${runs.run_id} = case when thread_id ~ '^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$' then thread_id::uuid end
    where ${runs.finished_at} is not null`);
  return rows.map((row) => row.thread_id);
}
