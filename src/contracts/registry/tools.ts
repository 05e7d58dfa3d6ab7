import Type from "typebox";
import { closed, Id, nullable, paging, Remark } from "../api/common.ts";
import { Count, Timestamp } from "../common/envelope.ts";
import { RegistryName } from "../settings/registry.ts";

export const DEFAULT_TIMEOUT_SECONDS = 60;

export const JsonSchema = Type.Record(Type.String(), Type.Unknown());
export type JsonSchema = Type.Static<typeof JsonSchema>;
export const Share = Type.Number({ minimum: 0, maximum: 1 });

const NUMBER = "(0|[1-9][0-9]{0,8})";
export const ToolVersion = Type.String({ pattern: `^${NUMBER}\\.${NUMBER}\\.${NUMBER}(-[0-9A-Za-z.-]{1,40})?$` });
const Dollars = Type.Number({ minimum: 0, maximum: 1_000_000 });
const Milliseconds = Type.Integer({ minimum: 0, maximum: 86_400_000 });

/** What an author pushes. It has either `endpoint` or `command`. */
export const ToolManifest = Type.Object(
  {
    name: RegistryName,
    version: ToolVersion,
    /** What it can do. Discovery reads this. */
    description: Type.String({ minLength: 1, maxLength: 2000, pattern: "\\S" }),
    /** Names the operator's suite that it must pass. */
    capability: RegistryName,
    input_schema: JsonSchema,
    output_schema: JsonSchema,
    endpoint: Type.Optional(Type.String({ minLength: 1, maxLength: 2000 })),
    command: Type.Optional(
      Type.Array(Type.String({ maxLength: 4000, pattern: "^[^\\0]*$" }), { minItems: 1, maxItems: 100 }),
    ),
    /** Texts by file name, which the command finds in its working folder. */
    files: Type.Optional(Type.Record(Type.String(), Type.String(), { maxProperties: 20 })),
    /** `fail_fast` unless given. */
    on_bad_output: Type.Optional(Type.Enum(["repair", "fail_fast"])),
    timeout_seconds: Type.Optional(Type.Integer({ minimum: 1, maximum: 300 })),
    cost_per_call_usd: Type.Optional(Dollars),
    p95_latency_ms: Type.Optional(Milliseconds),
  },
  closed,
);
export type ToolManifest = Type.Static<typeof ToolManifest>;

/** `gated` failed too many evals, and passing them again ends it. `circuit_broken` broke its contract in a call. */
const STANDINGS = ["eligible", "pending", "gated", "circuit_broken", "deprecated"] as const;
export const Standing = Type.Enum(STANDINGS);
export type Standing = Type.Static<typeof Standing>;

export const ToolSummary = Type.Object({
  name: Type.String(),
  version: Type.String(),
  description: Type.String(),
  capability: Type.String(),
  author: Type.String(),
  kind: Type.Enum(["endpoint", "command"]),
  standing: Standing,
  /** The weighted share of cases that its latest evals passed. */
  reliability: Share,
  cost_per_call_usd: nullable(Type.Number()),
  p95_latency_ms: nullable(Count),
  pushed_at: Timestamp,
  evaluated_at: nullable(Timestamp),
});
export type ToolSummary = Type.Static<typeof ToolSummary>;

const schemas = { input_schema: JsonSchema, output_schema: JsonSchema };

export const ToolDetail = Type.Object({ ...ToolSummary.properties, ...schemas });
export type ToolDetail = Type.Static<typeof ToolDetail>;

export const ToolQuery = Type.Object(
  {
    ...paging,
    name: Type.Optional(RegistryName),
    version: Type.Optional(ToolVersion),
    capability: Type.Optional(RegistryName),
    standing: Type.Optional(Standing),
  },
  closed,
);
export type ToolQuery = Type.Static<typeof ToolQuery>;

/** The reply to whatever queues evals. */
export const EvalsQueued = Type.Object({ tool: ToolSummary, eval_id: Id });
export type EvalsQueued = Type.Static<typeof EvalsQueued>;

export const ToolRemark = Type.Object({ reason: Type.Optional(Remark) }, closed);
export type ToolRemark = Type.Static<typeof ToolRemark>;

export const DiscoveryQuery = Type.Object(
  {
    q: Type.Optional(Type.String({ maxLength: 1000, description: "What the tool should do, in plain words." })),
    capability: Type.Optional(RegistryName),
    max_cost_usd: Type.Optional(Dollars),
    max_latency_ms: Type.Optional(Milliseconds),
    limit: Type.Optional(Type.Integer({ minimum: 1, maximum: 50, description: "5 unless given." })),
  },
  closed,
);
export type DiscoveryQuery = Type.Static<typeof DiscoveryQuery>;

export const RankedTool = Type.Object({
  ...ToolDetail.properties,
  /** Null without a query, and then the score is the reliability. */
  similarity: nullable(Type.Number()),
  score: Type.Number(),
});
export type RankedTool = Type.Static<typeof RankedTool>;

export const Discovery = Type.Object({
  items: Type.Array(RankedTool),
  method: Type.Enum(["embedding", "full_text", "reliability"]),
  /** How the search was made, and why not by meaning. */
  note: Type.String(),
  /** Versions that match the query and may not be called. */
  excluded: Type.Object({ gated: Count, lowest_reliability: nullable(Share), circuit_broken: Count }),
});
export type Discovery = Type.Static<typeof Discovery>;
