import Type from "typebox";
import { closed, Id, nullable, paging } from "../api/common.ts";
import { Count, Timestamp } from "../common/envelope.ts";
import { RegistryName } from "../settings/registry.ts";
import { ToolVersion } from "./tools.ts";

export const CallRequest = Type.Object(
  {
    name: RegistryName,
    version: Type.Optional(Type.String({ ...ToolVersion, description: "The best eligible one unless given." })),
    input: Type.Unknown({ description: "It must fit the tool's input_schema." }),
  },
  closed,
);
export type CallRequest = Type.Static<typeof CallRequest>;

export const CallReply = Type.Object({
  call_id: Id,
  name: Type.String(),
  version: Type.String(),
  output: Type.Unknown(),
  /** The tool's own output broke its schema, and this is a model's rewriting of it. */
  repaired: Type.Boolean(),
  duration_ms: Count,
});
export type CallReply = Type.Static<typeof CallReply>;

/** `refused` never reached the tool, which was not eligible. */
export const CallOutcome = Type.Enum(["ok", "repaired", "bad_input", "bad_output", "failed", "timeout", "refused"]);
export type CallOutcome = Type.Static<typeof CallOutcome>;

const origin = {
  name: Type.String(),
  version: Type.String(),
  call_id: Id,
  caller: Type.String(),
  /** Set when the call was part of a review. */
  repo: nullable(Type.String()),
  run_id: nullable(Id),
  at: Timestamp,
};

export const ToolCall = Type.Object({ ...origin, outcome: CallOutcome, duration_ms: Count });
export type ToolCall = Type.Static<typeof ToolCall>;

export const SchemaFault = Type.Object({ path: Type.String(), message: Type.String() });
export type SchemaFault = Type.Static<typeof SchemaFault>;

export const ToolViolation = Type.Object({
  ...origin,
  id: Count,
  stage: Type.Enum(["input", "output"]),
  /** 0 is the tool's own output; 1 to 3 are the model's repairs. */
  attempt: Count,
  /** A later attempt fitted the schema. */
  repaired: Type.Boolean(),
  /** These two may quote what the tool was sent, so an author sees them only for their own calls. */
  faults: Type.Array(SchemaFault),
  excerpt: nullable(Type.String()),
});
export type ToolViolation = Type.Static<typeof ToolViolation>;

export const RecordQuery = Type.Object(
  { ...paging, name: Type.Optional(RegistryName), version: Type.Optional(ToolVersion) },
  closed,
);
export type RecordQuery = Type.Static<typeof RecordQuery>;
