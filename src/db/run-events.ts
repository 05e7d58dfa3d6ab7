import { and, eq, gt, sql } from "drizzle-orm";
import type { RunEvent } from "../contracts/api.ts";
import { updateRun } from "./runs.ts";
import { runEvents, runs } from "./schema/runs.ts";
import { signal } from "./signals.ts";
import type { Queries, Tx } from "./transaction.ts";

type Unnumbered<Event> = Event extends RunEvent ? Omit<Event, "seq" | "at"> : never;

/** The run's row is locked until `tx` ends, so events become visible in the order of their numbers. */
export async function appendRunEvent(tx: Tx, runId: string, event: Unnumbered<RunEvent>): Promise<void> {
  const { last_event: seq, repo } = await updateRun(tx, runId, { last_event: sql`${runs.last_event} + 1` });
  await tx.insert(runEvents).values({ run_id: runId, seq, event: { seq, at: new Date().toISOString(), ...event } });
  await signal(tx, "run", { run_id: runId, repo });
}

export async function runEventsAfter(db: Queries, runId: string, seq: number): Promise<RunEvent[]> {
  const later = and(eq(runEvents.run_id, runId), gt(runEvents.seq, seq));
  return (await db.select().from(runEvents).where(later).orderBy(runEvents.seq)).map((row) => row.event);
}
