import type { Finding, Severity } from "../../../contracts/review/findings.ts";
import { weaknessFamily, weaknessOfCheck } from "../weaknesses.ts";
import type { SarifResult, SarifRule } from "./log.ts";

type Grade = Pick<Finding, "kind" | "category" | "severity" | "cwe">;

const SECRET_SCANNER = /gitleaks|trufflehog|secret|ggshield/i;
const SECURITY_SCANNER = /bandit|gosec|brakeman|snyk|trivy|checkov|zizmor|grype|osv|tfsec/i;
/** Analysers whose check ids say which weakness they look for, as "tool id". */
const KNOWN_CHECK = /^(bandit B|ruff S|gosec G)\d{3}$/i;
/** To a linter "error" means only that the check is on. */
const LINTER = /^(ruff|eslint)/i;
const LEVELS: Record<string, Severity> = { error: "high", warning: "medium" };
const HARD_CODED_CREDENTIAL = 798;

function scored(score: number): Severity {
  return score >= 9 ? "critical" : score >= 7 ? "high" : score >= 4 ? "medium" : "low";
}

/** What kind of fault another analyser's result is, and how bad. Whatever is not about security is low. */
export function gradeOf(tool: string, id: string, rule: SarifRule, result: SarifResult): Grade {
  const tags = [...(rule.properties?.tags ?? []), ...(result.properties?.tags ?? [])].join(" ");
  const tagged = /\bcwe[-/:]0*(\d{1,5})/i.exec(tags)?.[1] ?? (SECRET_SCANNER.test(tool) && HARD_CODED_CREDENTIAL);
  const known = KNOWN_CHECK.test(`${tool} ${id}`);
  const cwe = (known && weaknessOfCheck(id)) || (tagged ? `CWE-${tagged}` : undefined);
  const score = Number(result.properties?.["security-severity"] ?? rule.properties?.["security-severity"]);
  if (!(cwe || known || score > 0 || /\bsecurity\b/i.test(`${tags} ${id}`) || SECURITY_SCANNER.test(tool))) {
    return { kind: "quality", category: "lint", severity: "low" };
  }
  const level = LEVELS[result.level ?? rule.defaultConfiguration?.level ?? "warning"] ?? "low";
  return {
    kind: "security",
    category: weaknessFamily(cwe) === HARD_CODED_CREDENTIAL ? "secret" : "security",
    severity: score > 0 ? scored(score) : LINTER.test(tool) ? (cwe ? "medium" : "low") : level,
    ...(cwe && { cwe }),
  };
}
