import { and, eq, inArray, sql } from "drizzle-orm";
import type { RunDocument } from "../contracts/run-document.ts";
import { type RunRow, runContracts } from "./schema/runs.ts";
import type { Queries, Tx } from "./transaction.ts";

type Contracts = Omit<RunDocument, "run_id" | "state">;

/** Stores each part of `document` that has been written. */
export async function writeContracts(tx: Tx, runId: string, document: Partial<RunDocument>): Promise<void> {
  const { run_id: _id, state: _state, ...contracts } = document;
  const rows = Object.entries(contracts).flatMap(([name, payload]) =>
    payload ? { run_id: runId, name, payload } : [],
  );
  if (rows.length === 0) return;
  await tx
    .insert(runContracts)
    .values(rows)
    .onConflictDoUpdate({ target: [runContracts.run_id, runContracts.name], set: { payload: sql`excluded.payload` } });
}

function documentOf<Name extends keyof Contracts>(rows: { name: string; payload: unknown }[]): Pick<Contracts, Name> {
  return {
    ...{ event: null, change_profile: null, review_plan: null, review_report: null, test_plan: null },
    ...{ test_results: null, env_context: null, risk_score: null, decision: null },
    ...{ stage_failures: [], inputs: null, usage: { stages: [] } },
    ...Object.fromEntries(rows.map(({ name, payload }) => [name, payload])),
  } as unknown as Pick<Contracts, Name>;
}

export async function readContracts<Name extends keyof Contracts>(
  db: Queries,
  runId: string,
  names: Name[],
): Promise<Pick<Contracts, Name>> {
  const wanted = and(eq(runContracts.run_id, runId), inArray(runContracts.name, names));
  return documentOf(await db.select().from(runContracts).where(wanted));
}

/** The document as the graph wrote it. */
export async function readDocument(db: Queries, { run_id, state }: RunRow): Promise<RunDocument> {
  const rows = await db.select().from(runContracts).where(eq(runContracts.run_id, run_id));
  return { run_id, state, ...documentOf<keyof Contracts>(rows) };
}
