import { listed } from "../src/contracts/common/wording.ts";
import type { RunDocument } from "../src/contracts/decision/run-document.ts";
import type { Finding, FlowStep } from "../src/contracts/review/findings.ts";
import { stepNote, traceLabels } from "../src/contracts/review/flows.ts";
import { explainCommand, hasHelp } from "../src/contracts/review/rules.ts";
import { testFileOf } from "../src/contracts/testing/test-id.ts";
import { annotate, type Level } from "./runner.ts";

/** A step shows ten of each level. One is left for the verdict. */
const PER_LEVEL = 9;
const MESSAGE_LENGTH = 2000;
const LEVELS: Record<Finding["severity"], Level> = {
  critical: "error",
  high: "error",
  medium: "warning",
  low: "notice",
};

interface Annotation {
  level: Level;
  message: string;
  properties: Record<string, string | number>;
}

const placeOf = ({ file, line }: FlowStep): string => `${file}:${line}`;

/** The annotation stands at the sink, so of a flow it gives the source and what was assumed. */
function messageOf(finding: Finding): string {
  const { explanation, fix_suggestion, rule, flow = [], other_flows = [] } = finding;
  const steps = flow.filter(({ assumed }, at) => at === 0 || assumed);
  const sources = other_flows.flatMap((other) => other.slice(0, 1).map(placeOf));
  return [
    explanation,
    `Fix: ${fix_suggestion}`,
    ...steps.map((step, at) => `${at ? "Through" : "From"} ${placeOf(step)}: ${stepNote(step)}`),
    ...(sources.length > 0 ? [`Also reached from ${listed(sources)}`] : []),
    [...traceLabels(finding), hasHelp(finding) ? explainCommand(rule) : rule].join(" · "),
  ].join("\n");
}

function ofFinding(finding: Finding): Annotation {
  const { severity, title, file, line_start, line_end } = finding;
  const lines: Annotation["properties"] =
    line_start > 0 ? { line: line_start, endLine: Math.max(line_start, line_end) } : {};
  return {
    level: LEVELS[severity],
    message: messageOf(finding),
    properties: { title: `${severity}: ${title}`.slice(0, 200), file, ...lines },
  };
}

export function writeAnnotations({ review_report, test_results }: RunDocument): void {
  const failures = (test_results?.cases ?? [])
    .filter(({ status, excused }) => (status === "failed" || status === "error") && !excused)
    .map(
      ({ test_id, failure_message = "" }): Annotation => ({
        level: "error",
        message: `${test_id}\n${failure_message}`,
        properties: { title: "Test failed", file: testFileOf(test_id) },
      }),
    );
  const all = [...(review_report?.findings ?? []).map(ofFinding), ...failures];
  for (const level of ["error", "warning", "notice"] as const) {
    for (const { message, properties } of all.filter((each) => each.level === level).slice(0, PER_LEVEL)) {
      annotate(level, message.slice(0, MESSAGE_LENGTH), properties);
    }
  }
}
