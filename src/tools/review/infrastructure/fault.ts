import type { ScanFinding } from "../scanner.ts";
import { INFRASTRUCTURE_RULES, type RuleName } from "./rules.ts";
import type { Place, Value } from "./value.ts";

/** What a check found in one resource, object or service. */
export interface Fault {
  rule: RuleName;
  at: Place;
  /** The value that decides it, which may be written elsewhere. */
  cause?: Value;
  /** Says what is wrong and names no resource, so that it outlasts a renaming. */
  title: string;
  fix: string;
  /** Why it may be meant, or may not take effect. It is then medium. */
  doubt?: string;
  /** It is in a part of its file that only development uses. */
  forDevelopment?: boolean;
}

export interface Reported extends Fault {
  /** The resource, object or service. */
  subject: string;
}

export const about = (subject: string, faults: Fault[], forDevelopment = false): Reported[] =>
  faults.map((fault) => ({ ...fault, subject, forDevelopment: forDevelopment || fault.forDevelopment }));

const CATEGORIES: Partial<Record<RuleName, string>> = {
  "unverified-download": "owasp:integrity",
  "wildcard-policy": "owasp:access-control",
};

export function findingOf({ rule, at, cause, title, fix, doubt, forDevelopment, subject }: Reported): ScanFinding {
  const { id, cwe, harm } = INFRASTRUCTURE_RULES[rule];
  const { file, line } = at;
  const origin = cause?.origin ?? cause ?? at;
  const flow = [
    { file: origin.file, line: origin.line, note: "the value is set" },
    { file, line, note: `${subject} uses it` },
  ];
  const caveat = forDevelopment ? "This seems to serve development or tests only." : doubt;
  return {
    kind: "security",
    rule: id,
    category: CATEGORIES[rule] ?? "owasp:misconfiguration",
    severity: forDevelopment ? "low" : doubt ? "medium" : "high",
    confidence: doubt ? "medium" : "high",
    file,
    line_start: line,
    line_end: line,
    cwe,
    title: `${title} (${subject})`,
    explanation: caveat ? `${harm} ${caveat}` : harm,
    fix_suggestion: fix,
    ...((origin.file !== file || origin.line !== line) && { flow }),
    identity: `${subject} ${title}`,
    introduced: true,
  };
}
