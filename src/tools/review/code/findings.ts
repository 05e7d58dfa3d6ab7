import { sourceName } from "../../../analysis/engine/compose.ts";
import { isKeyOfData } from "../../../analysis/engine/deep-writers.ts";
import type { Hit, Input, PlainStep } from "../../../analysis/engine/hits.ts";
import { patternOf } from "../../../analysis/engine/slow-patterns.ts";
import { ANY_INJECTION, type Hazard, hazards } from "../../../analysis/engine/taint.ts";
import { ORIGINS } from "../../../analysis/origins.ts";
import { WEAKNESSES } from "../../../analysis/weaknesses.ts";
import { type FlowStep, SEVERITIES, type Severity } from "../../../contracts/review/findings.ts";
import { modelFor } from "../../../languages/models.ts";
import type { Inflow, ScanFinding } from "../scanner.ts";
import { attackOn, remedyFor, worstOf } from "./slow-patterns.ts";

const MAX_FLOW_STEPS = 12;
const MAX_LINES = 10;
/** An attacker cannot choose these for a victim. */
const BROWSER_HEADER = /(header|META|get\(\)).{0,200}(referr?er|host|origin|forwarded)|^request\.referr?er/i;

const plainStep = ({ file, line, note, assumed }: PlainStep): FlowStep => ({
  file,
  line,
  note,
  ...(assumed && { assumed }),
});

export function flowOf({ input, rule, file, line, spelled }: Hit): FlowStep[] | undefined {
  const pattern = patternOf(rule);
  const last = {
    file: pattern?.file ?? file,
    line: pattern?.line ?? line,
    note: `reaches ${pattern ? "the pattern" : spelled}`,
  };
  const isUsedElsewhere = pattern?.use && (last.file !== file || last.line !== line);
  if (!input) return isUsedElsewhere ? [{ file, line, note: "text of unknown origin is matched" }, last] : undefined;
  const isDoubted = isCheckedElsewhere(input, WEAKNESSES[rule.weakness].hazard);
  const doubtAt = isDoubted ? input.steps.findLastIndex(({ note }) => note.endsWith(ORIGINS[input.kind].note)) : -1;
  const [first, ...rest] = input.steps.map((step, at) => (at === doubtAt ? { ...step, assumed: true } : step));
  const source = first && !input.slot ? { ...first, note: `${sourceName(input.id)} ${first.note}` } : first;
  const between = rest.filter((step) => step.assumed || step.fails || step.file !== file || step.line !== line);
  const flow: PlainStep[] = [source ?? [], between, last].flat();
  const [half, firstAssumed] = [MAX_FLOW_STEPS / 2, flow.findIndex(({ assumed }) => assumed)];
  return flow
    .filter(({ fails }, at) => at < half || at >= flow.length - half || at === firstAssumed || fails)
    .map(plainStep);
}

const milder = (one: Severity, other: Severity): Severity =>
  SEVERITIES.indexOf(one) > SEVERITIES.indexOf(other) ? one : other;

/** Such a value is checked where it is saved or chosen, and not where it is used, so that any one writer may mislead. */
const isCheckedElsewhere = ({ kind }: Input, hazard: Hazard | undefined): boolean =>
  kind === "stored"
    ? ["path", "ssrf", "redirect", "option"].includes(hazard ?? "")
    : kind === "content" && hazard === "ssrf";

function isUnderstood(input: Input, hazard: Hazard): boolean {
  if (isCheckedElsewhere(input, hazard)) return false;
  const { live } = input;
  const grounds = hazards("traced", "unvetted") | (hazard === "ssrf" ? hazards("hostUnseen") : 0);
  return (
    (live & grounds) === grounds && !input.steps.some(({ fails = 0, assumed }) => assumed && fails & hazards(hazard))
  );
}

/** The most that this input can make of a weakness, and why, where that is not plain. */
function reachOf(input: Input, hazard: Hazard, harm: string): { atMost: Severity; explanation: string } {
  const { subject, atMost } = ORIGINS[input.kind];
  if (input.segment && hazard === "path") {
    const explanation = `A segment of the URL reaches a file path. It holds no slash, but it may be "..", or hold backslashes on Windows.`;
    return { atMost: "medium", explanation };
  }
  if (hazard === "redirect" && BROWSER_HEADER.test(input.id))
    return { atMost: "medium", explanation: `A header that the browser sets reaches ${harm}.` };
  const isWorst =
    hazard === "picked" ? isKeyOfData(input.id) : hazard === "command" || hazard === "code" || hazard === "redos";
  // Whoever saves a pattern, or types one into a page, is mostly meant to.
  const isMild = input.kind === "library" ? !isWorst : hazard === "regex" && input.kind !== "remote";
  const mild = input.kind === "library" && hazard === "regex" ? "low" : "medium";
  return { atMost: isMild ? mild : atMost, explanation: `${subject} (${sourceName(input.id)}) reaches ${harm}.` };
}

export function describe({ rule, input, conditional }: Hit): Omit<Inflow["account"], "flow"> {
  const { title, severity, hazard, harm } = WEAKNESSES[rule.weakness];
  if (rule.ban) return { title, severity: rule.ban.severity, confidence: "high", explanation: `${harm}.` };
  if (!hazard || !(hazards(hazard) & (ANY_INJECTION | hazards("picked")))) {
    // A check that is off only behind a switch is the operator's choice.
    return { title, severity: conditional ? "medium" : severity, confidence: "high", explanation: `${harm}.` };
  }
  const slowness = patternOf(rule)?.slowness;
  if (!input) {
    const fault = slowness
      ? `This regular expression backtracks. ${attackOn(slowness)}`
      : `${hazard === "picked" ? "A caller's data" : "A value that is not constant"} reaches ${harm}.`;
    return {
      title: `Possible ${title.replace(/^[A-Z][a-z]/, (start) => start.toLowerCase())}`,
      severity: slowness ? worstOf(slowness, undefined) : "medium",
      confidence: "low",
      explanation: `${fault} No request input was traced to it.`,
    };
  }
  const { atMost, explanation } = reachOf(input, hazard, harm);
  const worst = milder(slowness ? worstOf(slowness, input.kind) : severity, atMost);
  const isSure = isUnderstood(input, hazard);
  const failed = input.steps.findLast(({ fails = 0 }) => fails & hazards(hazard));
  const lowered = SEVERITIES[SEVERITIES.indexOf(worst) + 1] ?? worst;
  return {
    title,
    severity: isSure ? worst : lowered,
    confidence: isSure ? "high" : "medium",
    origin: input.kind,
    explanation: [explanation, failed && `It ${failed.note}.`, slowness && attackOn(slowness)]
      .filter(Boolean)
      .join(" "),
  };
}

/** The worse, the lower. */
export const rank = (hit: Hit): number => SEVERITIES.indexOf(describe(hit).severity);

export const identityOf = ({ within, skeleton }: Hit): string => `${within} ${skeleton}`;

export function accountOf(hit: Hit): Inflow["account"] {
  const flow = flowOf(hit);
  return { ...describe(hit), ...(flow && { flow }) };
}

export function findingOf(hit: Hit, introduced: boolean): ScanFinding {
  const { rule } = hit;
  const pattern = patternOf(rule);
  const { file, line, end } = pattern ?? hit;
  const { cwe, category } = WEAKNESSES[rule.weakness];
  return {
    kind: "security",
    rule: rule.ban ? `team/${rule.ban.id}` : `${modelFor(file)?.id}/${rule.weakness}`,
    category,
    cwe: `CWE-${cwe}`,
    file,
    line_start: line,
    line_end: Math.max(line, Math.min(end, line + MAX_LINES)),
    ...accountOf(hit),
    fix_suggestion: pattern?.slowness ? `${remedyFor(pattern.slowness)} ${rule.fix}` : rule.fix,
    identity: identityOf(hit),
    introduced,
  };
}
