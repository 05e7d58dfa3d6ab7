import Type from "typebox";
import { Count } from "../common/envelope.ts";
import { FileNote, Finding } from "./findings.ts";

export const RefutedFinding = Type.Object({ finding: Finding, reason: Type.String() });
export type RefutedFinding = Type.Static<typeof RefutedFinding>;

/** What a model made of a change, beside its findings. All its prose is untrusted. */
export const ModelReview = Type.Object({
  name: Type.String(),
  summary: Type.Optional(Type.String()),
  /** Changed files that it did not read, or not all of, and why. */
  unread: Type.Array(FileNote),
  /** Set aside by the senior reviewer, and not scored. */
  refuted: Type.Array(RefutedFinding),
  /** Findings dropped because they quote code that is not there, or that the change does not reach. */
  ungrounded: Count,
});
export type ModelReview = Type.Static<typeof ModelReview>;

/** One question put to a model, with all that it took to get the answer. */
export const AgentRun = Type.Object({
  role: Type.String(),
  model: Type.String(),
  status: Type.Enum(["answered", "cached", "failed"]),
  detail: Type.Optional(Type.String()),
  input_tokens: Count,
  output_tokens: Count,
  duration_ms: Count,
  steps: Type.Array(Type.Object({ kind: Type.Enum(["reply", "tool", "repair", "retry"]), detail: Type.String() })),
});
export type AgentRun = Type.Static<typeof AgentRun>;

/** The record that a session adds its tokens and steps to. */
export function newAgentRun(role: string, model: string): AgentRun {
  return { role, model, status: "answered", input_tokens: 0, output_tokens: 0, duration_ms: 0, steps: [] };
}
