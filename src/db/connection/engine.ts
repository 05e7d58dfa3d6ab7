import type pg from "pg";

/** All that differs between a PostgreSQL server and the embedded one. */
export interface Engine {
  pool: pg.Pool;
  /** `onGap` is called when notifications may have been missed. */
  listen(channel: string, onPayload: (payload: string) => void, onGap: () => void): Promise<void>;
  /** Runs `work` while no other process does. */
  exclusively(work: () => Promise<void>): Promise<void>;
  close(): Promise<void>;
}
