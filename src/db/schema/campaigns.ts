import { customType, index, integer, type PgColumn, pgTable, primaryKey, uuid } from "drizzle-orm/pg-core";
import type { Board, CampaignStatus } from "../../contracts/campaigns/board.ts";
import type { Entry, Link } from "../../contracts/campaigns/entries.ts";
import type { DeliveryEvent } from "../../contracts/change/event.ts";
import type { EnvContext } from "../../contracts/decision/env-context.ts";
import type { RunInputs } from "../../contracts/decision/run-document.ts";
import { instant, json, NOW, text } from "./columns.ts";

/** What a held run's tests said of its change. */
export interface RequiredTests {
  /** Those that failed, and those that the change brought or edited. */
  tests: string[];
  /** How many of the change's lines can be run. */
  lines: number;
}

/** What a campaign's runs are made under. A copy, since the held run may be deleted and the settings may change. */
export interface Conditions {
  event: DeliveryEvent;
  inputs: RunInputs;
  env_context: EnvContext | null;
  /** Stored campaigns hold them under this name. */
  witnesses?: RequiredTests;
}

const bytes = customType<{ data: Buffer }>({ dataType: () => "bytea" });

export const campaigns = pgTable(
  "campaigns",
  {
    id: uuid().primaryKey(),
    repo: text().notNull(),
    run_id: uuid(),
    question: text().notNull(),
    status: text().$type<CampaignStatus>().notNull(),
    /** A convenience: it is written with each entry, and always equals what the entries imply. */
    board: json().$type<Board>().notNull(),
    conditions: json().$type<Conditions>().notNull(),
    created_at: instant().notNull().default(NOW),
  },
  (campaign) => [index("campaigns_by_run").on(campaign.run_id)],
);
export type CampaignRow = typeof campaigns.$inferSelect;

const owner = (): PgColumn => campaigns.id;

/** A trigger refuses to update or delete these. */
export const campaignEntries = pgTable(
  "campaign_entries",
  {
    campaign_id: uuid().notNull().references(owner),
    seq: integer().notNull(),
    kind: text().$type<Entry["kind"]>().notNull(),
    author: text().notNull(),
    turn: integer(),
    summary: text().notNull(),
    links: json().$type<Link[]>().notNull(),
    body: json().$type<Entry["body"]>().notNull(),
    at: instant().notNull().default(NOW),
  },
  (entry) => [primaryKey({ columns: [entry.campaign_id, entry.seq] })],
);

export const campaignTurns = pgTable(
  "campaign_turns",
  {
    campaign_id: uuid().notNull().references(owner),
    seq: integer().notNull(),
    assignment: text().notNull(),
    /** Counted as they are spent, so that a crash forgets none. */
    tokens: integer().notNull().default(0),
  },
  (turn) => [primaryKey({ columns: [turn.campaign_id, turn.seq] })],
);

/** Workers share no disk, so what agents commit is kept here, as a pack of the objects that the repository lacks. */
export const campaignCommits = pgTable(
  "campaign_commits",
  { campaign_id: uuid().notNull().references(owner), commit: text().notNull(), pack: bytes().notNull() },
  (row) => [primaryKey({ columns: [row.campaign_id, row.commit] })],
);

/** Each job that a run has submitted. */
export const campaignJobs = pgTable(
  "campaign_jobs",
  {
    campaign_id: uuid().notNull().references(owner),
    run: integer().notNull(),
    key: text().notNull(),
    job_id: text().notNull(),
    /** What a measuring job found, once it has ended. */
    sample: json().$type<number>(),
  },
  (job) => [primaryKey({ columns: [job.campaign_id, job.run, job.key] })],
);
export type JobRow = typeof campaignJobs.$inferSelect;

/** The work that the boards call for. A task that is no longer called for is deleted, under its worker if need be. */
export const campaignTasks = pgTable(
  "campaign_tasks",
  {
    campaign_id: uuid().notNull().references(owner),
    key: text().notNull(),
    attempts: integer().notNull().default(0),
    lease_id: uuid(),
    /** While a worker holds it, when its lease ends. */
    due_at: instant().notNull().default(NOW),
  },
  (task) => [primaryKey({ columns: [task.campaign_id, task.key] })],
);
export type TaskRow = typeof campaignTasks.$inferSelect;
