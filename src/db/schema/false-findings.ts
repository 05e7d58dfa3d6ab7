import { pgTable, primaryKey } from "drizzle-orm/pg-core";
import { instant, NOW, text } from "./columns.ts";

export const falseFindings = pgTable(
  "false_findings",
  {
    repo: text().notNull(),
    fingerprint: text().notNull(),
    reason: text().notNull(),
    by: text().notNull(),
    at: instant().notNull().default(NOW),
  },
  (mark) => [primaryKey({ columns: [mark.repo, mark.fingerprint] })],
);
