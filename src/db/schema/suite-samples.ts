import { sql } from "drizzle-orm";
import { index, integer, pgTable, uuid } from "drizzle-orm/pg-core";
import type { FullSuiteSample } from "../../contracts/api/outcomes.ts";
import { instant, json, NOW, text } from "./columns.ts";
import { runs } from "./runs.ts";

/** The runs that were picked to run the full suite after their verdict. */
export const suiteSamples = pgTable(
  "suite_samples",
  {
    run_id: uuid()
      .primaryKey()
      .references(() => runs.run_id, { onDelete: "cascade" }),
    result: text().$type<FullSuiteSample["result"]>().notNull().default("pending"),
    missed_tests: json().$type<string[]>().notNull(),
    detail: text(),
    attempts: integer().notNull().default(0),
    /** While a worker holds it, when its lease ends. */
    due_at: instant().notNull().default(NOW),
  },
  (sample) => [index("suite_samples_pending").on(sample.due_at).where(sql`${sample.result} = 'pending'`)],
);
export type SampleRow = typeof suiteSamples.$inferSelect;
