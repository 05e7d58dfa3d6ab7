import { and, desc, eq, ne, notExists, sql } from "drizzle-orm";
import { customType, integer, pgSchema } from "drizzle-orm/pg-core";
import { type Db, type Queries, transaction } from "../connection/transaction.ts";
import { text } from "../schema/columns.ts";
import { tools } from "../schema/registry.ts";

const vector = customType<{ data: number[]; driverData: string }>({
  dataType: () => "vector",
  toDriver: (numbers) => JSON.stringify(numbers),
});

/** No migration makes this, since a server may lack pgvector. It can be made again from `tools`. */
export const toolVectors = pgSchema("discovery").table("tool_vectors", {
  model: text().notNull(),
  tool_id: integer().notNull(),
  embedding: vector().notNull(),
});

/** False on a server that has no pgvector. */
export function prepareVectors(db: Db): Promise<boolean> {
  return transaction(db, async (tx) => {
    const { rowCount } = await tx.execute(sql`select from pg_available_extensions where name = 'vector'`);
    if (rowCount === 0) return false;
    await tx.execute(sql`select pg_advisory_xact_lock(hashtext('sentinel:vectors'))`);
    await tx.execute(sql`create schema if not exists discovery`);
    await tx.execute(sql`create extension if not exists vector`);
    await tx.execute(sql`
      create table if not exists ${toolVectors} (
        model text not null, tool_id integer not null, embedding vector not null, primary key (model, tool_id))`);
    return true;
  });
}

/** The newest versions that `model` has not embedded. */
export function unembeddedTools(
  db: Queries,
  model: string,
  most: number,
): Promise<{ id: number; description: string }[]> {
  const embedded = db
    .select({ tool_id: toolVectors.tool_id })
    .from(toolVectors)
    .where(and(eq(toolVectors.model, model), eq(toolVectors.tool_id, tools.id)));
  return db
    .select({ id: tools.id, description: tools.description })
    .from(tools)
    .where(and(ne(tools.standing, "deprecated"), notExists(embedded)))
    .orderBy(desc(tools.id))
    .limit(most);
}

export async function insertVectors(db: Queries, rows: (typeof toolVectors.$inferInsert)[]): Promise<void> {
  await db.insert(toolVectors).values(rows).onConflictDoNothing();
}
