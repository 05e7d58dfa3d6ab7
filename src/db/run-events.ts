import { sql } from "drizzle-orm";
import type { RunEvent } from "../contracts/api.ts";
import { updateRun } from "./runs.ts";
import { runEvents, runs } from "./schema/runs.ts";
import { signal } from "./signals.ts";
import type { Db, Tx } from "./transaction.ts";

type Unnumbered<Event> = Event extends RunEvent ? Omit<Event, "seq" | "at"> : never;
export type NewRunEvent = Unnumbered<RunEvent>;

/** The run's row is locked until `tx` ends, so events become visible in the order of their numbers. */
export async function appendRunEvent(tx: Tx, runId: string, event: NewRunEvent): Promise<void> {
  const { last_event: seq, repo } = await updateRun(tx, runId, { last_event: sql`${runs.last_event} + 1` });
  await tx.insert(runEvents).values({ run_id: runId, seq, event: { seq, at: new Date().toISOString(), ...event } });
  await signal(tx, "run", { run_id: runId, repo });
}

/** Every open stream asks this after every event, so it is prepared. */
export async function runEventsAfter(db: Db, runId: string, seq: number): Promise<RunEvent[]> {
  const text = "select event from run_events where run_id = $1 and seq > $2 order by seq";
  return (await db.$client.query({ name: "events_after", text, values: [runId, seq] })).rows.map((row) => row.event);
}
