import { index, integer, pgTable, primaryKey, uuid } from "drizzle-orm/pg-core";
import type { ApprovalStatus, Vote } from "../../contracts/api/index.ts";
import { EMPTY_LIST, instant, json, NOW, text } from "./columns.ts";
import { runs } from "./runs.ts";

/** An approval belongs to one run, and so to one commit and one transition. */
export const approvals = pgTable(
  "approvals",
  {
    id: uuid().primaryKey().defaultRandom(),
    run_id: uuid()
      .notNull()
      .unique()
      .references(() => runs.run_id, { onDelete: "cascade" }),
    status: text().$type<ApprovalStatus>().notNull().default("pending"),
    quorum: integer().notNull(),
    created_at: instant().notNull().default(NOW),
    expires_at: instant().notNull(),
    resolved_at: instant(),
  },
  (approval) => [index("approvals_by_status").on(approval.status, approval.created_at)],
);
export type ApprovalRow = typeof approvals.$inferSelect;

export const votes = pgTable(
  "votes",
  {
    approval_id: uuid()
      .notNull()
      .references(() => approvals.id, { onDelete: "cascade" }),
    subject: text().notNull(),
    approver: text().notNull(),
    github_login: text(),
    emails: json().$type<string[]>().notNull().default(EMPTY_LIST),
    action: text().$type<Vote["action"]>().notNull(),
    comment: text().notNull(),
    at: instant().notNull().default(NOW),
  },
  (vote) => [primaryKey({ columns: [vote.approval_id, vote.subject, vote.action] })],
);
export type VoteRow = typeof votes.$inferSelect;
