import { bigint, index, integer, pgTable, uuid } from "drizzle-orm/pg-core";
import { instant, json, text } from "./columns.ts";

/** A trigger refuses every update, delete and truncate. */
export const auditEvents = pgTable(
  "audit_events",
  {
    id: bigint({ mode: "number" }).primaryKey(),
    at: instant().notNull(),
    actor: text().notNull(),
    action: text().notNull(),
    repo: text(),
    run_id: uuid(),
    payload: json().$type<Record<string, unknown>>().notNull(),
    previous_hash: text().notNull(),
    hash: text().notNull(),
  },
  (event) => [index("audit_by_run").on(event.run_id, event.id), index("audit_by_repo").on(event.repo, event.id)],
);

/** One row: where the chain ends. Writers lock it, and it shows when the last rows have been removed. */
export const auditHead = pgTable("audit_head", {
  chain: integer().primaryKey(),
  id: bigint({ mode: "number" }).notNull(),
  hash: text().notNull(),
});
