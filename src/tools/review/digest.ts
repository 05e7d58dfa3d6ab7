import type { Payload } from "../../contracts/common/envelope.ts";
import { counted } from "../../contracts/common/wording.ts";
import { SEVERITIES, type SecurityFindings, type SeniorSummary } from "../../contracts/review/findings.ts";
import { withoutDuplicates } from "./duplicates.ts";
import { countBySeverity } from "./ranking.ts";

const WORST_SHOWN = 3;

/** What all the reviewers found, in a few sentences. */
export function summarizeShards(shards: Pick<SecurityFindings, "findings">[]): Payload<SeniorSummary> {
  const all = withoutDuplicates(shards.flatMap((shard) => shard.findings));
  const findings = all.filter((finding) => finding.kind === "security");
  if (findings.length === 0) return { summary: "No security findings." };

  const counts = countBySeverity(findings);
  const tally = SEVERITIES.filter((severity) => counts[severity] > 0).map((name) => `${counts[name]} ${name}`);
  const worst = findings.slice(0, WORST_SHOWN).map(({ title, file, line_start }) => `${title} (${file}:${line_start})`);
  const lead = findings.length > WORST_SHOWN ? "The worst: " : "";
  return {
    summary: `${counted(findings.length, "security finding")} (${tally.join(", ")}). ${lead}${worst.join("; ")}.`,
  };
}
