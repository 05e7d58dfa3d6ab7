import { type Finding, SEVERITIES, type Severity } from "../../contracts/review/findings.ts";

const ID_PREFIXES = { security: "SEC", quality: "QUAL" };

const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);

export function bySeverity(a: Pick<Finding, "severity">, b: Pick<Finding, "severity">): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** Worst first, security before quality, then by place: the order never depends on which shard ended first. */
export function byRank(a: Finding, b: Finding): number {
  return (
    bySeverity(a, b) ||
    byText(b.kind, a.kind) ||
    byText(a.file, b.file) ||
    a.line_start - b.line_start ||
    byText(a.rule, b.rule) ||
    byText(a.fingerprint, b.fingerprint)
  );
}

/** Returns a function that gives each finding the next id of its kind: SEC-001, QUAL-001. */
export function numberer(): (finding: Finding) => Finding {
  const counts = { security: 0, quality: 0 };
  return (finding) => ({
    ...finding,
    id: `${ID_PREFIXES[finding.kind]}-${String(++counts[finding.kind]).padStart(3, "0")}`,
  });
}

export function countBySeverity(findings: Finding[]): Record<Severity, number> {
  const counts = { critical: 0, high: 0, medium: 0, low: 0 };
  for (const { severity } of findings) counts[severity]++;
  return counts;
}
