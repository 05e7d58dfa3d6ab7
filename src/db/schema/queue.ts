import { pgTable } from "drizzle-orm/pg-core";
import { instant, text } from "./columns.ts";

/** When each repository last had a run started. */
export const queueTurns = pgTable("queue_turns", {
  repo: text().primaryKey(),
  taken_at: instant().notNull(),
});
