import { type Violation, violationOf } from "../../../contracts/common/validate.ts";
import type { SchemaFault } from "../../../contracts/registry/calls.ts";
import { ReviewInput, ReviewOutput } from "../../../contracts/registry/review.ts";

export const MAX_REVIEW_FILES = 200;

const faultOf = ({ path, message }: Violation): SchemaFault => ({
  path: path.map((key) => `/${key}`).join(""),
  message,
});

/** Some analysers also end a line at a lone carriage return. */
const lineCount = (text: string): number => text.split(/\r\n?|\n/).length;

function linesSent({ files }: ReviewInput): Map<string, number> {
  const lines = new Map<string, number>();
  for (const { path, text } of files) lines.set(path, Math.max(lineCount(text), lines.get(path) ?? 0));
  return lines;
}

/** Whatever its own schema allows, a reviewer is asked only what a run could ask: other input might break its circuit. */
export function reviewInputFaults(input: unknown): SchemaFault[] {
  const violation = violationOf(ReviewInput, input);
  if (violation) return [faultOf(violation)];
  const isTooMany = (input as ReviewInput).files.length > MAX_REVIEW_FILES;
  return isTooMany ? [{ path: "/files", message: `must hold at most ${MAX_REVIEW_FILES} files` }] : [];
}

/** A reviewer must answer in the shape of a review, and speak only of lines that it was sent. `input` has no faults. */
export function reviewFaults(input: unknown, output: unknown): SchemaFault[] {
  const violation = violationOf(ReviewOutput, output);
  if (violation) return [faultOf(violation)];
  const { findings, unchecked = [] } = output as ReviewOutput;
  const lines = linesSent(input as ReviewInput);
  const invented = findings.findIndex(({ file, line }) => line > (lines.get(file) ?? 0));
  if (invented >= 0) return [{ path: `/findings/${invented}`, message: "is not on a line that the tool was sent" }];
  const unknown = unchecked.findIndex(({ path }) => !lines.has(path));
  return unknown < 0 ? [] : [{ path: `/unchecked/${unknown}`, message: "is not a file that the tool was sent" }];
}
