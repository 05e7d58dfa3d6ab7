import { isDeepStrictEqual } from "node:util";
import { and, eq, inArray, ne, sql } from "drizzle-orm";
import type { RunDocument } from "../../contracts/decision/run-document.ts";
import { maskedSettings } from "../../tools/review/secrets/settings.ts";
import type { Queries, Tx } from "../connection/transaction.ts";
import { storableJson } from "../schema/columns.ts";
import { type RunRow, runContracts } from "../schema/runs.ts";

type Contracts = Omit<RunDocument, "run_id" | "state">;

/** Where the inputs hold a credential for the tests, the document has a masked copy, and this row the real ones. */
const WORKING_INPUTS = "working_inputs";

function withInputsMasked({ inputs }: Partial<RunDocument>): object {
  const settings = inputs && maskedSettings(inputs.settings);
  if (!inputs || isDeepStrictEqual(settings, inputs.settings)) return {};
  return { inputs: { ...inputs, settings }, [WORKING_INPUTS]: inputs };
}

/** Stores each part of `document` that has been written. */
export async function writeContracts(tx: Tx, runId: string, document: Partial<RunDocument>): Promise<void> {
  const { run_id: _id, state: _state, ...contracts } = document;
  const rows = Object.entries({ ...contracts, ...withInputsMasked(document) }).flatMap(([name, payload]) =>
    payload ? { run_id: runId, name, payload } : [],
  );
  if (rows.length === 0) return;
  await tx
    .insert(runContracts)
    .values(rows)
    .onConflictDoUpdate({ target: [runContracts.run_id, runContracts.name], set: { payload: sql`excluded.payload` } });
}

const REPLACE_TEXT = `
  with run as (update runs set title = $2::jsonb->>'title' where run_id = $1 returning run_id)
  update run_contracts set payload = jsonb_set(payload, '{change}', (payload->'change') || $2::jsonb)
  from run where run_contracts.run_id = run.run_id and name = 'event'`;

export async function replaceEventText(
  db: Queries,
  runId: string,
  text: { title: string; description: string },
): Promise<void> {
  await db.$client.query(REPLACE_TEXT, [runId, storableJson(text)]);
}

function documentOf<Name extends keyof Contracts>(rows: { name: string; payload: unknown }[]): Pick<Contracts, Name> {
  return {
    ...{ event: null, change_profile: null, review_plan: null, review_report: null, test_plan: null },
    ...{ test_results: null, env_context: null, risk_score: null, decision: null },
    ...{ stage_failures: [], inputs: null, usage: { stages: [] } },
    ...Object.fromEntries(rows.map(({ name, payload }) => [name, payload])),
  } as unknown as Pick<Contracts, Name>;
}

/** For the gateway's own work: the inputs are not masked. */
export async function readContracts<Name extends keyof Contracts>(
  db: Queries,
  runId: string,
  names: Name[],
): Promise<Pick<Contracts, Name>> {
  const stored = names.flatMap((name) => (name === "inputs" ? [name, WORKING_INPUTS] : name));
  const wanted = and(eq(runContracts.run_id, runId), inArray(runContracts.name, stored));
  const rows = await db.select().from(runContracts).where(wanted);
  const working = rows.flatMap(({ name, payload }) => (name === WORKING_INPUTS ? { name: "inputs", payload } : []));
  return documentOf([...rows.filter(({ name }) => name !== WORKING_INPUTS), ...working]);
}

/** The document as the graph wrote it. */
export async function readDocument(db: Queries, { run_id, state }: RunRow): Promise<RunDocument> {
  const shown = and(eq(runContracts.run_id, run_id), ne(runContracts.name, WORKING_INPUTS));
  const rows = await db.select().from(runContracts).where(shown);
  return { run_id, state, ...documentOf<keyof Contracts>(rows) };
}
