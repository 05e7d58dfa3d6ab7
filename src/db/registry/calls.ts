import { and, desc, eq, getTableColumns, or, type SQL, sql } from "drizzle-orm";
import type { Identity, Page } from "../../contracts/api/index.ts";
import type { RecordQuery, ToolCall, ToolViolation } from "../../contracts/registry/calls.ts";
import { inScope, readPage } from "../connection/filters.ts";
import type { Queries, Tx } from "../connection/transaction.ts";
import { toolCalls, toolNames, tools, toolViolations } from "../schema/registry.ts";
import { idsOfTools } from "./tools.ts";

export type NewCall = typeof toolCalls.$inferInsert;
export type NewViolation = typeof toolViolations.$inferInsert;

/** With `owner`, the reader is an author, who sees only what concerns their own tools. */
export type RecordReader = Pick<Identity, "subject" | "repos"> & { owner?: string };

const OF_TOOL = { name: tools.name, version: tools.version };

export async function insertCall(db: Queries, call: NewCall): Promise<void> {
  await db.insert(toolCalls).values(call);
}

export async function insertViolations(tx: Tx, violations: NewViolation[]): Promise<void> {
  await tx.insert(toolViolations).values(violations);
}

function visible(
  table: typeof toolCalls | typeof toolViolations,
  query: RecordQuery,
  reader: RecordReader,
): SQL | undefined {
  const [ids, { owner, repos, subject }] = [idsOfTools(query), reader];
  const owned = sql`(select ${tools.id} from ${tools} join ${toolNames} using (name) where ${toolNames.owner} = ${owner})`;
  const others = and(inScope(table.repo, repos), owner === undefined ? undefined : sql`${table.tool_id} in ${owned}`);
  return and(ids && sql`${table.tool_id} in ${ids}`, others && or(others, eq(table.subject, subject)));
}

/** Newest first. */
export async function listCalls(db: Queries, query: RecordQuery, reader: RecordReader): Promise<Page<ToolCall>> {
  const { id, tool_id, subject: _subject, ...shown } = getTableColumns(toolCalls);
  const wanted = visible(toolCalls, query, reader);
  const rows = db
    .select({ ...OF_TOOL, ...shown })
    .from(toolCalls)
    .innerJoin(tools, eq(tools.id, tool_id));
  return readPage(query, rows.where(wanted).orderBy(desc(id)), await db.$count(toolCalls, wanted));
}

/** Newest first. A tool could pass on to its author what it was sent, so an author reads only their own calls' texts. */
export async function listViolations(
  db: Queries,
  query: RecordQuery,
  reader: RecordReader,
): Promise<Page<ToolViolation>> {
  const { tool_id, ...shown } = getTableColumns(toolViolations);
  const wanted = visible(toolViolations, query, reader);
  const rows = db
    .select({ ...OF_TOOL, ...shown })
    .from(toolViolations)
    .innerJoin(tools, eq(tools.id, tool_id));
  const page = await readPage(
    query,
    rows.where(wanted).orderBy(desc(shown.id)),
    await db.$count(toolViolations, wanted),
  );
  const items = page.items.map(({ subject, ...violation }) =>
    reader.owner === undefined || subject === reader.subject ? violation : { ...violation, faults: [], excerpt: null },
  );
  return { ...page, items };
}
