import { SEVERITIES, type Severity } from "../../../../contracts/review/findings.ts";
import { type Advisory, type AdvisorySource, idsOf } from "./advisory.ts";

const LABELS: Record<string, Severity> = {
  CRITICAL: "critical",
  HIGH: "high",
  MODERATE: "medium",
  MEDIUM: "medium",
  LOW: "low",
};
const CVSS_FLOORS: Record<Severity, number> = { critical: 9, high: 7, medium: 4, low: 0 };

async function rate(advisory: Advisory): Promise<Severity | undefined> {
  const label = LABELS[String(advisory.database_specific?.severity).toUpperCase()];
  if (label) return label;
  const [newest] = [advisory, ...(advisory.affected ?? [])]
    .flatMap(({ severity }) => severity ?? [])
    .filter(({ type }) => type.startsWith("CVSS_"))
    .sort((a, b) => b.type.localeCompare(a.type));
  if (!newest) return undefined;
  const { default: cvss } = await import("ae-cvss-calculator");
  const score = cvss.fromVector(newest.score)?.calculateScores().overall ?? Number.NaN;
  return SEVERITIES.find((severity) => score >= CVSS_FLOORS[severity]);
}

async function worstOf(advisories: Advisory[]): Promise<Severity | undefined> {
  const ratings = await Promise.all(advisories.filter(({ withdrawn }) => !withdrawn).map(rate));
  return SEVERITIES.find((severity) => ratings.includes(severity));
}

/** A report of a malicious package, under any of its names. CWE-506 is embedded malicious code. */
export function isMalware(flaw: Advisory[]): boolean {
  return (
    idsOf(flaw).some((id) => id.startsWith("MAL-")) ||
    flaw.some((record) => record.database_specific?.cwe_ids?.includes("CWE-506"))
  );
}

/** The worst that the records of one flaw say; if none says, what their aliases do; else medium. */
export async function severityOf(flaw: Advisory[], source: AdvisorySource): Promise<Severity> {
  if (isMalware(flaw)) return "critical";
  const stated = await worstOf(flaw);
  if (stated) return stated;
  const aliases = idsOf(flaw).filter((alias) => !flaw.some(({ id }) => id === alias));
  const records = await Promise.all(aliases.map((id) => source.byId(id)));
  return (await worstOf(records.flatMap((record) => record ?? []))) ?? "medium";
}
