import type { RunDocument } from "../../../contracts/decision/run-document.ts";
import { oneLine } from "../../../reporters/markdown-text.ts";

const MOST_OF_A_KIND = 10;
const LONGEST = 500;

/** What keeps a run from promoting, as lines that an agent can act on. */
export function obstaclesOf({ decision, review_report, test_results, stage_failures }: RunDocument): string[] {
  const findings = (review_report?.findings ?? [])
    .filter(({ severity }) => severity !== "low")
    .map(({ file, line_start, title, fix_suggestion }) => `${file}:${line_start}: ${title}. ${fix_suggestion}`);
  const failures = (test_results?.cases ?? [])
    .filter(({ status, excused }) => (status === "failed" || status === "error") && !excused)
    .map(({ test_id, failure_message = "" }) => `${test_id} fails: ${failure_message}`);
  const breakdowns = [test_results?.stage_failure ?? [], ...stage_failures.map(({ message }) => message)].flat();
  return [findings, failures, breakdowns, decision?.to_promote ?? []]
    .flatMap((lines) => lines.slice(0, MOST_OF_A_KIND))
    .map((line) => oneLine(line, LONGEST));
}
