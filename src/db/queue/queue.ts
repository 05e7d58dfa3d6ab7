import { sql } from "drizzle-orm";
import type pg from "pg";
import PgBoss from "pg-boss";
import { signal } from "../connection/signals.ts";
import type { Tx } from "../connection/transaction.ts";
import { queueTurns } from "../schema/queue.ts";
import { runs } from "../schema/runs.ts";

interface RunTicket {
  run_id: string;
  repo: string;
}

/** What a job of each queue carries. */
interface Jobs {
  runs: RunTicket;
  /** Runs that may supersede one which is unfinished. They are prepared at once, and then join `runs`. */
  pushes: RunTicket;
  learn: { repo: string; run_id: string };
}

export interface Timing {
  delaySeconds?: number;
  /** Higher goes first. */
  priority?: number;
}

/**
 * A job is a ticket: it is sent in the transaction that makes the work due, and taken in the one that starts it.
 * pg-boss has no heartbeat, so work in progress is guarded by a lease of its own.
 */
export interface Queue {
  install(): Promise<void>;
  /** A ticket is dropped when one with the same `key` is waiting. */
  send<Name extends keyof Jobs>(tx: Tx, name: Name, key: string, job: Jobs[Name], when?: Timing): Promise<void>;
  take<Name extends keyof Jobs>(tx: Tx, name: Name): Promise<Jobs[Name] | undefined>;
  /** Of the repository that has the fewest runs in hand and, of those, whose last turn is longest ago. */
  takeFairly(tx: Tx): Promise<RunTicket | undefined>;
}

const QUEUES: (keyof Jobs)[] = ["runs", "pushes", "learn"];

// pg-boss's own order is fixed when a job is sent, before it is known whose runs will be in hand.
const TAKE_FAIRLY = sql`
  with next as (
    select job.id from pgboss.job
    left join (select repo, count(*) from ${runs} where lease_id is not null group by repo) busy
      on busy.repo = job.data->>'repo'
    left join ${queueTurns} turn on turn.repo = job.data->>'repo'
    where job.name = 'runs' and job.start_after <= clock_timestamp()
    order by job.priority desc, busy.count nulls first, turn.taken_at nulls first, job.created_on
    limit 1 for update of job skip locked
  ), taken as (
    delete from pgboss.job using next where job.name = 'runs' and job.id = next.id returning job.data
  ), turned as (
    insert into ${queueTurns} select data->>'repo', clock_timestamp() from taken where data->>'repo' is not null
    on conflict (repo) do update set taken_at = excluded.taken_at
  )
  select data from taken`;

function through(client: pg.Pool | pg.PoolClient): PgBoss.Db {
  return { executeSql: (text, values) => client.query(text, values) };
}

export function openQueue(pool: pg.Pool): Queue {
  // A taken job is deleted at once, so there is nothing for pg-boss to expire or archive.
  const boss = new PgBoss({ db: through(pool), supervise: false, schedule: false });
  return {
    async install() {
      await boss.start();
      for (const name of QUEUES)
        if (!(await boss.getQueue(name))) await boss.createQueue(name, { name, policy: "short" });
    },
    async send(tx, name, key, job, { delaySeconds: startAfter = 0, priority = 0 } = {}) {
      await boss.send(name, job, { db: through(tx.$client), singletonKey: key, startAfter, priority });
      await signal(tx, "queued");
    },
    async take<Name extends keyof Jobs>(tx: Tx, name: Name) {
      const db = through(tx.$client);
      const [job] = await boss.fetch<Jobs[Name]>(name, { db });
      if (job) await boss.deleteJob(name, job.id, { db });
      return job?.data;
    },
    async takeFairly(tx) {
      const { rows } = await tx.execute<{ data: RunTicket }>(TAKE_FAIRLY);
      return rows[0]?.data;
    },
  };
}
