import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import type pg from "pg";
import { assertHeld } from "./leases.ts";
import { type RunRow, runs } from "./schema/runs.ts";
import type { Db } from "./transaction.ts";

export const CHECKPOINT_SCHEMA = "checkpoints";

export function openCheckpointer(pool: pg.Pool): PostgresSaver {
  return new PostgresSaver(pool, undefined, { schema: CHECKPOINT_SCHEMA });
}

/** Commits a checkpoint only while `claimed` is held, or a worker that was given up could overwrite its successor's. */
export function fencedCheckpointer({ $client: pool }: Db, claimed: RunRow): PostgresSaver {
  async function connect(): Promise<object> {
    const client = await pool.connect();
    return {
      async query(text: string, values?: unknown[]) {
        if (text === "COMMIT") await assertHeld(drizzle(client), claimed);
        return client.query(text, values);
      },
      release: () => client.release(),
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
