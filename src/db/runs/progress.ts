import type { RunDocument, RunState } from "../../contracts/decision/run-document.ts";
import { CHANNEL, payloadOf } from "../connection/signals.ts";
import type { Db } from "../connection/transaction.ts";
import { LeaseLost } from "../queue/leases.ts";
import { storableJson } from "../schema/columns.ts";
import type { RunRow } from "../schema/runs.ts";
import type { NewRunEvent } from "./events.ts";

/** The branches run at once, so a run's state is the furthest that any of them has come. */
export const WORKING_STATES: RunState[] = ["received", "analyzing", "reviewing", "testing", "scoring", "gated"];

// One statement, since a run makes two dozen of these: the run's row is locked for no longer than it takes.
const WRITE_PROGRESS = `
  with held as (
    select run_id, state, last_event from runs
    where run_id = $1 and lease_id = $2 and finished_at is null for no key update
  ), news as (
    select run_id, event, last_event + row_number() over (order by place) as seq
    from held, jsonb_array_elements($3) with ordinality as given (event, place)
    where coalesce(array_position($4::text[], event->>'state') > array_position($4, state), true)
  ), events as (
    insert into run_events (run_id, seq, event) select run_id, seq, event || jsonb_build_object('seq', seq) from news
  ), contracts as (
    insert into run_contracts (run_id, name, payload) select run_id, key, value from held, jsonb_each($5)
    on conflict (run_id, name) do update set payload = excluded.payload
  )
  update runs set last_event = (select max(seq) from news),
    state = coalesce((select event->>'state' from news where event ? 'state' order by seq desc limit 1), held.state)
  from held where runs.run_id = held.run_id returning pg_notify($6, $7)`;

/** Stores a worker's events and contracts. Of the changes of state, those that the run is past are left out. */
export async function writeProgress(
  db: Db,
  { run_id, repo, lease_id }: RunRow,
  events: NewRunEvent[],
  contracts: Partial<RunDocument>,
): Promise<void> {
  const at = new Date().toISOString();
  const dated = storableJson(events.map((event) => ({ at, ...event })));
  const values = [
    run_id,
    lease_id,
    dated,
    WORKING_STATES,
    storableJson(contracts),
    CHANNEL,
    payloadOf("run", { run_id, repo }),
  ];
  const { rowCount } = await db.$client.query({ name: "write_progress", text: WRITE_PROGRESS, values });
  if (rowCount === 0) throw new LeaseLost();
}
