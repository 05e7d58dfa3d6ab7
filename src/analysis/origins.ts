import type { Severity } from "../contracts/review/findings.ts";

interface OriginTraits {
  /** The subject of a finding's explanation. */
  subject: string;
  /** Follows the input's name in the first step of a flow. */
  note: string;
  atMost: Severity;
}

/** Where input comes from. */
export const ORIGINS = {
  remote: { subject: "Request input", note: "comes from the request", atMost: "critical" },
  client: { subject: "Input to the page", note: "comes from outside the page", atMost: "high" },
  stored: { subject: "Stored input", note: "is read from storage", atMost: "high" },
  content: { subject: "Outside content", note: "comes from outside content", atMost: "high" },
  model: { subject: "A model's answer", note: "comes from a language model", atMost: "high" },
  library: { subject: "A caller's argument", note: "is given by whoever calls this package", atMost: "high" },
  local: { subject: "Local input", note: "comes from the program's surroundings", atMost: "high" },
} satisfies Record<string, OriginTraits>;

export type Origin = keyof typeof ORIGINS;
