import { index, pgTable } from "drizzle-orm/pg-core";
import type { Identity } from "../../contracts/api/index.ts";
import { instant, json, text } from "./columns.ts";

export const sessions = pgTable(
  "sessions",
  {
    /** Of the cookie's value, which is never stored. */
    hash: text().primaryKey(),
    identity: json().$type<Identity>().notNull(),
    expires_at: instant().notNull(),
  },
  (session) => [index("sessions_by_expiry").on(session.expires_at)],
);
