import type { FlowStep } from "../../../contracts/review/findings.ts";
import { modelFor } from "../../../languages/models.ts";
import type { ScanFinding } from "../scanner.ts";
import type { Use } from "./evidence/uses.ts";
import { KINDS } from "./kinds.ts";
import { type Loss, placeIn, shown } from "./losses/loss.ts";

const RULE = "lost-defence";
const MAX_LINES = 10;
const MAX_FLOW_STEPS = 12;

function noteOf({ taker: { label, step }, unit }: Use): string {
  if (label === "return") return `is returned by ${unit.name || "the function"}`;
  return step?.form === "text" ? "is pasted into a string" : `reaches ${label.replace(/[:=]$/, "")}`;
}

const withWayTo = (use: Use): Use[] => [...(use.through ? withWayTo(use.through) : []), use];

function linesOf({ pair, step, line }: Loss): [start: number, end: number] {
  const { start, end } = placeIn(pair, step);
  return line ? [line, line] : [start, Math.min(end, start + MAX_LINES)];
}

/** Where each defence stood, and then the uses that are now unguarded: the harmful ones, if not all can be shown. */
function flowOf(losses: Loss[]): FlowStep[] {
  const places = losses.map((loss) => ({
    file: loss.pair.now.file.path,
    line: linesOf(loss)[0],
    note: "the defence stood here",
  }));
  const uses = losses.flatMap(({ uses, kind }) => uses.map((use) => ({ use, harm: use.signs[kind] ?? 0 })));
  const harmful = uses.filter(({ harm }) => harm > 0).sort((a, b) => b.harm - a.harm);
  // What comes before the defence only reads the value.
  const isAfter = ({ unit, line }: Use): boolean =>
    unit !== losses[0]?.pair.now || places.some((place) => line >= place.line);
  const plain = uses.filter(({ use, harm }) => harm === 0 && !use.through && isAfter(use)).slice(0, 4);
  const steps = [...plain, ...harmful]
    .flatMap(({ use }) => withWayTo(use))
    .map((use) => ({ file: use.unit.file.path, line: use.line, note: noteOf(use) }));
  const byPlace = new Map<string, FlowStep>();
  for (const step of [...places.slice(0, 4), ...steps]) {
    const key = `${step.file}\0${step.line}\0${places.includes(step)}`;
    if (byPlace.has(key) || byPlace.size < MAX_FLOW_STEPS) byPlace.set(key, step);
  }
  return [...byPlace.values()];
}

/** One finding for all that a function has lost of one kind. The first loss speaks for the others. */
export function findingOf(losses: [Loss, ...Loss[]]): ScanFinding {
  const [{ pair, kind, isSure, what, step, isCheck, cwe = KINDS[kind].cwe }] = losses;
  const { harm, category } = KINDS[kind];
  const { file, label } = pair.now;
  const [line_start, line_end] = linesOf(losses[0]);
  const flow = flowOf(losses);
  const doubt = isSure
    ? "Nothing that the change adds takes its place."
    : "Check that it is no longer needed, or that something else does its work.";
  return {
    kind: "security",
    rule: `${modelFor(file.path)?.id}/${RULE}`,
    category,
    severity: isSure ? "high" : "medium",
    confidence: isSure ? "high" : "medium",
    cwe: `CWE-${cwe}`,
    file: file.path,
    line_start,
    line_end,
    title: `Lost defence against ${harm}`,
    explanation: `${label ? `In ${label}, this` : "This"} change ${what}. ${doubt}`,
    fix_suggestion: `${isCheck ? `Put ${shown(step)} back` : "Undo this part of the change"}. If it is no longer needed, say why: sentinel-ignore: ${RULE} <reason>.`,
    ...(flow.length > 1 && { flow }),
    identity: `${label} ${kind}`,
    introduced: true,
  };
}
