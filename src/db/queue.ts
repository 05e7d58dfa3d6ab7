import type pg from "pg";
import PgBoss from "pg-boss";
import { signal } from "./signals.ts";
import type { Tx } from "./transaction.ts";

/** What a job of each queue carries. */
interface Jobs {
  runs: { run_id: string };
  learn: { repo: string; run_id: string };
}

interface Timing {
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
}

const QUEUES: (keyof Jobs)[] = ["runs", "learn"];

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
  };
}
