import { bigint, bigserial, index, pgTable, uuid } from "drizzle-orm/pg-core";
import type { Notification } from "../../contracts/api/index.ts";
import { instant, NOW, text } from "./columns.ts";
import { runs } from "./runs.ts";

export const notifications = pgTable(
  "notifications",
  {
    id: bigserial({ mode: "number" }).primaryKey(),
    run_id: uuid()
      .notNull()
      .references(() => runs.run_id, { onDelete: "cascade" }),
    repo: text().notNull(),
    kind: text().$type<Notification["kind"]>().notNull(),
    summary: text().notNull(),
    created_at: instant().notNull().default(NOW),
  },
  (notification) => [index("notifications_by_run").on(notification.run_id)],
);

export const notificationReads = pgTable("notification_reads", {
  subject: text().primaryKey(),
  up_to: bigint({ mode: "number" }).notNull(),
});
