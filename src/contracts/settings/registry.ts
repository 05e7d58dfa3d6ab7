import Type from "typebox";
import { Severity } from "../review/findings.ts";

/** The name of a tool or of a capability. */
export const RegistryName = Type.String({ pattern: "^[a-z0-9][a-z0-9-]{0,63}$" });

/** A registry tool that a repository wants in its reviews. It has either `tool` or `capability`. */
export const ReviewTool = Type.Object(
  {
    tool: Type.Optional(RegistryName),
    capability: Type.Optional(RegistryName),
    /** Without its completed review, the stage fails. */
    required: Type.Optional(Type.Boolean()),
    /** Worse findings count as this. `high` unless given. */
    max_severity: Type.Optional(Severity),
  },
  { additionalProperties: false },
);
export type ReviewTool = Type.Static<typeof ReviewTool>;

export const registrySettings = { review_tools: Type.Optional(Type.Array(ReviewTool, { maxItems: 10 })) };
