import { doublePrecision, pgTable, uuid } from "drizzle-orm/pg-core";
import { json } from "./columns.ts";
import { runs } from "./runs.ts";

/** What the trends add up, kept apart so that they need not open each run's test results. */
export const runFigures = pgTable("run_figures", {
  run_id: uuid()
    .primaryKey()
    .references(() => runs.run_id, { onDelete: "cascade" }),
  test_seconds: doublePrecision().notNull(),
  saved_seconds: doublePrecision().notNull(),
  flaky_tests: json().$type<string[]>().notNull(),
});
