import type { Hit } from "../../../analysis/engine/state.ts";
import { ANY_INJECTION, hazards, type Step } from "../../../analysis/engine/taint.ts";
import { dottedName } from "../../../analysis/ir.ts";
import { WEAKNESSES } from "../../../analysis/weaknesses.ts";
import type { FlowStep, Severity } from "../../../contracts/review/findings.ts";
import { modelFor } from "../../../languages/models.ts";
import type { Inflow, ScanFinding } from "../scanner.ts";
import { skeleton } from "./compare.ts";

const MAX_FLOW_STEPS = 12;
const MAX_LINES = 10;
/** An attacker cannot choose these for a victim. */
const BROWSER_HEADER = /(header|META|get\(\)).{0,200}(referr?er|host|origin|forwarded)|^request\.referr?er/i;

const sourceName = (id: string): string =>
  id.replace(/^([^.]*\..*?)\.(\w*\(\)|\[\d*\]|<key>).*/s, "$1").replace(/\(\)(?=\.)/, "");

export function flowOf({ taint, file, line, site }: Hit): FlowStep[] | undefined {
  if (!taint) return undefined;
  const steps: FlowStep[] = [];
  for (let step: Step | undefined = taint.trail; step; step = step.previous) {
    steps.push({
      file: step.file,
      line: step.line,
      note: step.previous ? step.note : `${sourceName(taint.id) || taint.id} ${step.note}`,
    });
  }
  const sink =
    site.node.kind === "return"
      ? "the response"
      : dottedName(site.node).replace(/^\./, "") || site.name.replace(/^(\$|record\.)|=$/g, "");
  const flow = [
    ...steps.reverse().filter((step, at) => at === 0 || step.file !== file || step.line !== line),
    { file, line, note: `reaches ${sink}` },
  ];
  return flow.length > MAX_FLOW_STEPS
    ? [...flow.slice(0, MAX_FLOW_STEPS / 2), ...flow.slice(-MAX_FLOW_STEPS / 2)]
    : flow;
}

export function describe({ rule, taint, conditional }: Hit): {
  severity: Severity;
  title: string;
  explanation: string;
} {
  const { title, severity, hazard, harm } = WEAKNESSES[rule.weakness];
  if (!hazard || !(hazards(hazard) & (ANY_INJECTION | hazards("picked")))) {
    // A check that is off only behind a switch is the operator's choice.
    return { title, severity: conditional ? "medium" : severity, explanation: `${harm}.` };
  }
  if (taint?.segment && hazard === "path") {
    return {
      title,
      severity: "medium",
      explanation: `A segment of the URL reaches a file path. It holds no slash, but it may be "..", or hold backslashes on Windows.`,
    };
  }
  if (taint && hazard === "redirect" && BROWSER_HEADER.test(taint.id)) {
    return { title, severity: "medium", explanation: `A header that the browser sets reaches ${harm}.` };
  }
  if (taint) return { title, severity, explanation: `Request input (${sourceName(taint.id)}) reaches ${harm}.` };
  return {
    title: `Possible ${title.replace(/^[A-Z][a-z]/, (start) => start.toLowerCase())}`,
    severity: "medium",
    explanation: `A value that is not constant reaches ${harm}. No request input was traced to it.`,
  };
}

export const identityOf = (hit: Hit): string => `${hit.within} ${skeleton(hit)}`;

export function accountOf(hit: Hit): Inflow["account"] {
  return { ...describe(hit), ...(hit.taint && { flow: flowOf(hit) }) };
}

export function findingOf(hit: Hit, introduced: boolean): ScanFinding {
  const { rule, file, line, end } = hit;
  const { cwe, category } = WEAKNESSES[rule.weakness];
  return {
    kind: "security",
    rule: `${modelFor(file)?.id}/${rule.weakness}`,
    category,
    cwe: `CWE-${cwe}`,
    file,
    line_start: line,
    line_end: Math.max(line, Math.min(end, line + MAX_LINES)),
    ...accountOf(hit),
    fix_suggestion: rule.fix,
    identity: identityOf(hit),
    introduced,
  };
}
