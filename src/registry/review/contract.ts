import type { SchemaFault } from "../../contracts/registry/calls.ts";
import { type ReviewInput, ReviewOutput } from "../../contracts/registry/review.ts";
import { violationOf } from "../../contracts/validate.ts";

/** Some analysers also end a line at a lone carriage return. */
const lineCount = (text: string): number => text.split(/\r\n?|\n/).length;

/** By path. A direct call's input has met only the author's own schema, and may be anything. */
function linesSent(input: unknown): Map<unknown, number> {
  const files = (input as Partial<ReviewInput> | null)?.files;
  const lines = new Map<unknown, number>();
  for (const file of Array.isArray(files) ? files : []) {
    const count = typeof file?.text === "string" ? lineCount(file.text) : 0;
    lines.set(file?.path, Math.max(count, lines.get(file?.path) ?? 0));
  }
  return lines;
}

/** A reviewer must answer in the shape of a review, and speak only of lines that it was sent. */
export function reviewFaults(input: unknown, output: unknown): SchemaFault[] {
  const violation = violationOf(ReviewOutput, output);
  if (violation) return [{ path: violation.path.map((key) => `/${key}`).join(""), message: violation.message }];
  const { findings, unchecked = [] } = output as ReviewOutput;
  const lines = linesSent(input);
  const invented = findings.findIndex(({ file, line }) => line > (lines.get(file) ?? 0));
  if (invented >= 0) return [{ path: `/findings/${invented}`, message: "is not on a line that the tool was sent" }];
  const unknown = unchecked.findIndex(({ path }) => !lines.has(path));
  return unknown < 0 ? [] : [{ path: `/unchecked/${unknown}`, message: "is not a file that the tool was sent" }];
}
