import { lastSegment } from "../../../../analysis/ir.ts";
import type { FileChange, LineRange } from "../../../../git/diff.ts";
import { oncePer } from "../../../../git/once-per.ts";
import { REPORTS, type Use } from "../evidence/uses.ts";
import type { Side } from "../evidence/weigh.ts";
import type { Kind } from "../kinds.ts";
import type { Pair } from "../reading/pairs.ts";
import { pathOf, spelled } from "../reading/spelling.ts";
import { doingsOf, type Step, takersOf } from "../reading/steps.ts";

export interface Sides {
  base: Side;
  head: Side;
}

/** A defence that one function had at the base, and lacks at the head. */
export interface Loss {
  pair: Pair;
  /** The defence, at the base. */
  step: Step;
  kind: Kind;
  isSure: boolean;
  /** Where it is more exact than the kind's. */
  cwe?: number;
  /** A test or an escape, whose work any other may do. */
  isCheck?: boolean;
  /** Completes "This change ...". */
  what: string;
  /** Its place at the head, where that is not simply where it stood. */
  line?: number;
  uses: Use[];
}

/** The head's lines that stand where this line of the base stood: those written in its place, or else the next. */
function placeOf({ added, removed }: FileChange, line: number): LineRange {
  const gone = removed.reduce((sum, { start, end }) => sum + Math.max(0, Math.min(end, line - 1) - start + 1), 0);
  const isRemoved = removed.some(({ start, end }) => start <= line && line <= end);
  let at = line - gone;
  for (const { start, end } of added) {
    if (start === at && isRemoved) return { start, end };
    if (start > at) break;
    at += end - start + 1;
  }
  return { start: at, end: at };
}

export const placeIn = ({ was, now, change }: Pair, step: Step): LineRange =>
  was?.file.path === change.before?.path ? placeOf(change, step.line) : { start: now.line, end: now.line };

/** Methods of text and of patterns, which are whatever their arguments make them. */
export const INLINE =
  /(^|\.)(\w{0,8}(with|prefix|suffix)|includes|contains\w{0,4}|indexOf|replace\w{0,12}|sub|test|match\w{0,6}|search|[lr]?strip|trim\w{0,6})$/i;
const PLAIN =
  /^\(?(len|isinstance|opaque|number|Array\.isArray|isNaN)\(|^\(typeof\(|[=!]= (""|0)\)$|\.(length|size\(\)|isEmpty\(\))|^\("\w{1,60}" in |^errors\.|^\(err /;

/** Whether a test only asks if a value is there, or for its type or size. */
export const isPlain = ({ form, node }: Step): boolean =>
  form === "test" && (pathOf(node) !== undefined || PLAIN.test(spelled(node)));

const nameOf = ({ form, name }: Step): string => `${form} ${lastSegment(name)}`;

/** The steps that have nothing of their name in their place. */
const vanished = oncePer(({ lost, gained }: Pair): Set<Step> => {
  const names = new Set(gained.map(nameOf));
  return new Set(lost.filter((step) => !names.has(nameOf(step))));
});

export const remains = (pair: Pair, step: Step | undefined): boolean => step !== undefined && !vanished(pair).has(step);

const MAX_COVERED = 60;
const MAX_REFUSAL = 8;

function shareOf(pair: Pair, { unit }: Step, { from, to }: Step["covers"]): number | undefined {
  const steps = doingsOf(unit).steps.slice(from, Math.min(to, from + MAX_COVERED));
  // The making of errors and of log lines comes and goes with the checks.
  const isReport = (step: Step): boolean =>
    [step, ...takersOf(step).flatMap((taker) => taker.step ?? [])].some(({ name }) => REPORTS.test(name));
  const work = steps.filter(
    (step) => ["call", "store", "text"].includes(step.form) && (remains(pair, step) || !isReport(step)),
  );
  return work.length > 0 ? work.filter((step) => remains(pair, step)).length / work.length : undefined;
}

/** How much is left of the work that a step stood before. Nothing where there was none. */
export function shareLeft(pair: Pair, step: Step): number | undefined {
  const branch = step.guard?.branch;
  const share = branch && shareOf(pair, step, branch);
  // A long branch is work of its own, and its test goes when it does.
  return branch && (share === 1 || branch.to - branch.from > MAX_REFUSAL) ? share : shareOf(pair, step, step.covers);
}

const MAX_SHOWN = 60;

/** Constants that cannot be secrets: short ones, those with no letter or digit, and plain words. */
const HARMLESS = /^"([^"]{0,4}|[^"a-z\d]{0,20}|[a-z_:/+.-]{1,16})"$/;

/** A step's code, without any constant that could be a secret. */
export function quoted({ node }: Step): string {
  const isCompared = / [=!]= |equals/i.test(spelled(node)) && /pass|secret|token|key\b|pin\b/i.test(spelled(node));
  const code = spelled(node)
    .replace(/"[^"]{0,600}("|$)|\b\d{4,600}/g, (text) => (HARMLESS.test(text) && !isCompared ? text : "…"))
    .replace(/[\s`]+/g, " ")
    .replace(node.kind === "operator" ? /^\(|\)$/g : /^$/, "");
  return `\`${code.length > MAX_SHOWN ? `${code.slice(0, MAX_SHOWN)}…` : code}\``;
}

/** How a finding names a step. */
export function shown(step: Step): string {
  const { name, form, node } = step;
  if (form === "test" && (node.kind !== "call" || INLINE.test(name))) return `the test ${quoted(step)}`;
  if (!name) return quoted(step);
  return `\`${name
    .replace(/%\w{1,40}\.?/g, "")
    .replace(/^\./, "")
    .slice(-MAX_SHOWN)}\``;
}
