import { sha256 } from "../../../contracts/common/digest.ts";
import type { ToolFinding } from "../../../contracts/registry/review.ts";
import type { ToolSummary } from "../../../contracts/registry/tools.ts";
import type { Severity } from "../../../contracts/review/findings.ts";
import { bySeverity } from "../../../tools/review/ranking.ts";
import type { ScanFinding } from "../../../tools/review/scanner.ts";
import { weaknessFamily } from "../../../tools/review/weaknesses.ts";
import { labelOf } from "../registry.ts";

const HARD_CODED_CREDENTIAL = 798;
const MAX_TITLE = 200;
const MAX_IDENTITY = 1000;

/** `lines` are those of the finding's file. */
export function asScanFinding(tool: ToolSummary, found: ToolFinding, lines: string[], worst: Severity): ScanFinding {
  const { file, line, end_line = line, rule, cwe, kind = "security" } = found;
  const secret = weaknessFamily(cwe) === HARD_CODED_CREDENTIAL;
  // An analyser's message about a secret often quotes it.
  const message = secret ? `a hard-coded secret (${rule})` : found.message;
  const code = (lines[line - 1] ?? "").trim().slice(0, MAX_IDENTITY);
  return {
    kind,
    rule: `${tool.name}/${rule}`,
    category: secret ? "secret" : kind === "security" ? "security" : "lint",
    severity: bySeverity(found, { severity: worst }) < 0 ? worst : found.severity,
    file,
    line_start: line,
    line_end: Math.max(Math.min(end_line, lines.length), line),
    ...(cwe && { cwe }),
    title: secret ? "Hard-coded secret" : (message.split("\n")[0] ?? rule).slice(0, MAX_TITLE),
    explanation: `${labelOf(tool)} reports: ${message}`,
    fix_suggestion: `See ${tool.name}'s documentation of ${rule}.`,
    tool: labelOf(tool),
    // Too little of a secret's hash to guess the secret from its fingerprint.
    identity: secret ? sha256(code).slice(0, 4) : code,
    introduced: true,
  };
}
