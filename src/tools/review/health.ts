import type { Finding, Severity } from "../../contracts/review/findings.ts";

const DEDUCTIONS: Record<Severity, number> = { critical: 25, high: 10, medium: 4, low: 1 };

/** 100 for a change with no finding, down to 0. */
export function healthScore(findings: Pick<Finding, "severity">[]): number {
  return Math.max(0, 100 - findings.reduce((lost, { severity }) => lost + DEDUCTIONS[severity], 0));
}
