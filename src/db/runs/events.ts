import type { RunEvent } from "../../contracts/api/index.ts";
import { signal } from "../connection/signals.ts";
import { type Db, type Tx, theRow } from "../connection/transaction.ts";
import { storableJson } from "../schema/columns.ts";

type Unnumbered<Event> = Event extends RunEvent ? Omit<Event, "seq" | "at"> : never;
export type NewRunEvent = Unnumbered<RunEvent>;

const APPEND = `
  with run as (update runs set last_event = last_event + 1 where run_id = $1 returning last_event, repo), added as (
    insert into run_events (run_id, seq, event)
    select $1, last_event, $2::jsonb || jsonb_build_object('seq', last_event) from run
  )
  select repo from run`;

/** The run's row is locked until `tx` ends, so events become visible in the order of their numbers. */
export async function appendRunEvent(tx: Tx, runId: string, event: NewRunEvent): Promise<void> {
  const values = [runId, storableJson({ at: new Date().toISOString(), ...event })];
  const { repo } = theRow((await tx.$client.query({ name: "append_event", text: APPEND, values })).rows);
  await signal(tx, "run", { run_id: runId, repo });
}

/** Every open stream asks this after every event, so it is prepared. */
export async function runEventsAfter(db: Db, runId: string, seq: number): Promise<RunEvent[]> {
  const text = "select event from run_events where run_id = $1 and seq > $2 order by seq";
  return (await db.$client.query({ name: "events_after", text, values: [runId, seq] })).rows.map((row) => row.event);
}
