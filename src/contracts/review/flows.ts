import type { Finding, FlowStep, Origin } from "./findings.ts";

const ORIGIN_WORDS: Record<Origin, string> = {
  remote: "remote input",
  client: "client input",
  stored: "stored input",
  content: "outside content",
  model: "model output",
  library: "library input",
  local: "local input",
};

/** Where a finding's input comes from, and how sure its flow is. */
export function traceLabels({ origin, confidence }: Finding): string[] {
  return [origin && ORIGIN_WORDS[origin], confidence && `${confidence} confidence`].flatMap((label) => label ?? []);
}

export const stepNote = ({ note, assumed }: FlowStep): string => (assumed ? `${note} (assumed)` : note);

/** How many further flows of a finding a report for reading shows. JSON, SARIF and the run's page have them all. */
export const OTHER_FLOWS_SHOWN = 3;
