import { bigserial, boolean, index, pgTable, primaryKey } from "drizzle-orm/pg-core";
import { instant, NOW, text } from "./columns.ts";

// What one worker learns about a repository's tests, kept for all. `place` stands for the repository's URL.

export const testMaps = pgTable(
  "test_maps",
  {
    place: text().notNull(),
    commit: text().notNull(),
    content: text().notNull(),
    created_at: instant().notNull().default(NOW),
  },
  (map) => [primaryKey({ columns: [map.place, map.commit] })],
);

/** The commit that a worker last tried to learn. */
export const learnings = pgTable("learnings", {
  place: text().primaryKey(),
  commit: text().notNull(),
  /** Null once the try has ended. */
  lease_until: instant(),
});

export const testFailures = pgTable(
  "test_failures",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    place: text().notNull(),
    run: text().notNull(),
    test: text().notNull(),
    file: text().notNull(),
    flaky: boolean().notNull(),
  },
  (failure) => [index("test_failures_by_place").on(failure.place, failure.id)],
);
