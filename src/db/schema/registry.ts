import { sql } from "drizzle-orm";
import {
  bigint,
  boolean,
  customType,
  doublePrecision,
  index,
  integer,
  pgTable,
  unique,
  uuid,
} from "drizzle-orm/pg-core";
import type { CallOutcome, SchemaFault, ToolViolation } from "../../contracts/registry/calls.ts";
import type { CaseResult, EvalRun } from "../../contracts/registry/evals.ts";
import type { Standing, ToolSummary } from "../../contracts/registry/tools.ts";
import { instant, json, NOW, text } from "./columns.ts";

const tsvector = customType<{ data: string }>({ dataType: () => "tsvector" });

/** A name belongs to whoever first pushed it. */
export const toolNames = pgTable("tool_names", {
  name: text().primaryKey(),
  owner: text().notNull(),
  claimed_at: instant().notNull().default(NOW),
});

/** One row for each version. Discovery reads them all, so the manifests lie elsewhere. */
export const tools = pgTable(
  "tools",
  {
    id: integer().primaryKey().generatedByDefaultAsIdentity(),
    name: text()
      .notNull()
      .references(() => toolNames.name),
    version: text().notNull(),
    /** Sorts as the version does. */
    precedence: text().notNull(),
    description: text().notNull(),
    words: tsvector().notNull(),
    capability: text().notNull(),
    author: text().notNull(),
    kind: text().$type<ToolSummary["kind"]>().notNull(),
    standing: text().$type<Standing>().notNull().default("pending"),
    reliability: doublePrecision().notNull().default(0),
    cost_per_call_usd: doublePrecision(),
    p95_latency_ms: integer(),
    pushed_at: instant().notNull().default(NOW),
    evaluated_at: instant(),
    /** When evals were last queued for it. */
    scheduled_at: instant().notNull().default(NOW),
  },
  (tool) => [
    unique().on(tool.name, tool.version),
    index("tools_by_capability").on(tool.capability),
    index("tools_due").on(tool.scheduled_at).where(sql`${tool.standing} in ('eligible', 'gated')`),
  ],
);

const ofTool = () =>
  integer()
    .notNull()
    .references(() => tools.id);

export const toolManifests = pgTable("tool_manifests", {
  tool_id: ofTool().primaryKey(),
  /** JSON as text, because jsonb would change a NUL in a file and the order of a schema's keys. */
  manifest: text().notNull(),
});

export const toolEvals = pgTable(
  "tool_evals",
  {
    id: uuid().primaryKey().defaultRandom(),
    seq: bigint({ mode: "number" }).notNull().generatedByDefaultAsIdentity(),
    tool_id: ofTool(),
    trigger: text().$type<EvalRun["trigger"]>().notNull(),
    state: text().$type<EvalRun["state"]>().notNull().default("queued"),
    cases: json().$type<CaseResult[]>().notNull(),
    total_cases: integer().notNull().default(0),
    reliability: doublePrecision(),
    error: text(),
    attempts: integer().notNull().default(0),
    /** While a worker holds it, when its lease ends. */
    due_at: instant().notNull().default(NOW),
    queued_at: instant().notNull().default(NOW),
    finished_at: instant(),
  },
  (run) => [
    index("tool_evals_newest").on(run.seq),
    index("tool_evals_by_tool").on(run.tool_id, run.seq),
    index("tool_evals_open").on(run.seq).where(sql`${run.finished_at} is null`),
  ],
);

const origin = () => ({
  id: bigint({ mode: "number" }).primaryKey().generatedByDefaultAsIdentity(),
  tool_id: ofTool(),
  call_id: uuid().notNull(),
  caller: text().notNull(),
  subject: text().notNull(),
  repo: text(),
  run_id: uuid(),
  at: instant().notNull().default(NOW),
});

export const toolCalls = pgTable(
  "tool_calls",
  { ...origin(), outcome: text().$type<CallOutcome>().notNull(), duration_ms: integer().notNull() },
  (call) => [index("tool_calls_by_tool").on(call.tool_id, call.id)],
);

export const toolViolations = pgTable(
  "tool_violations",
  {
    ...origin(),
    stage: text().$type<ToolViolation["stage"]>().notNull(),
    attempt: integer().notNull(),
    repaired: boolean().notNull(),
    faults: json().$type<SchemaFault[]>().notNull(),
    excerpt: text(),
  },
  (violation) => [index("tool_violations_by_tool").on(violation.tool_id, violation.id)],
);
