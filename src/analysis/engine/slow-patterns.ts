// A pattern that can be slow carries a mark, which says where it was written, to wherever it is matched.
// Its findings stand at that place, since that is where it is mended.
import type { Pattern } from "../backtracking/program.ts";
import { type Slowness, slownessOf } from "../backtracking/verdict.ts";
import { lastSegment, literal } from "../ir.ts";
import { limitsLength } from "./lengths.ts";
import { type Rule, record } from "./sheet.ts";
import type { Run } from "./state.ts";
import { cleared, hazards, type Taint } from "./taint.ts";
import type { CallSite, Value } from "./value.ts";
import { HOLE, shapeOf, taintsIn } from "./values.ts";

interface Place {
  file: string;
  line: number;
  end: number;
}
type Written = Pattern & Place;

interface PatternRule extends Rule {
  pattern: Place & {
    slowness?: Slowness;
    /** The hit is a match against text of unknown origin, or against text that cannot make it slow. */
    use?: "open" | "harmless";
  };
}

export const patternOf = (rule: Rule): PatternRule["pattern"] | undefined => (rule as Partial<PatternRule>).pattern;

const [SLOW, STORED] = ["slow-pattern ", "stored-pattern "];
const NEEDS = hazards("redos");
/** Past this, the middle of a text's shape has been left out. */
const MAX_SHAPE = 590;
const MAX_MARKS = 40;
/** Marks also pass to a pattern's properties and results. */
const DERIVED = /\(\)\../;

function marked<Held>({ marks = [] }: Value, kind: string): Held[] {
  const held = marks.filter((mark) => mark.startsWith(kind)).slice(0, MAX_MARKS);
  return held.map((mark) => JSON.parse(mark.slice(kind.length)));
}

function report(run: Run, rule: PatternRule, { source }: Pattern, at: Place, taint?: Taint): void {
  const { file, line, slowness, use } = rule.pattern;
  // A pattern that grows worse is a new finding, and one that is only reworded is not.
  const name = slowness?.growth ?? "linear";
  const sink = { rule, name, node: literal(source), end: at.end, within: "", isUntraced: !taint || undefined };
  const key = ["redos", at.file, at.line, file, line, name, use].join("\0");
  const target = { key, file: at.file, line: at.line, needs: NEEDS, sink };
  record(run.sheet, { target, taint, entry: run.frame.entry, conditional: false });
}

/** A search that is slow only because it starts again and again is too common to report without input. */
const isSlowByItself = (slowness: Slowness | undefined): boolean =>
  slowness !== undefined && slowness.cause !== "restart";

function marksFor(run: Run, written: Written): string[] {
  const { model, frame } = run;
  const syntax = model.patterns;
  if (!syntax || frame.module.isMinified) return [];
  const { file, line, end } = written;
  const slowness = slownessOf(written, "none");
  if (isSlowByItself(slowness) && file === frame.module.path)
    report(run, { ...model.ruleOf("redos"), pattern: { file, line, end, slowness } }, written, written);
  return slowness || (syntax.anchoring && slownessOf(written, "both")) ? [SLOW + JSON.stringify(written)] : [];
}

/** A pattern written as /source/flags. */
export function literalPattern(run: Run, { source: text, line = 1 }: { source: string; line?: number }): Value {
  const cut = text.lastIndexOf("/");
  const [source, flags] = [text.slice(1, cut), text.slice(cut + 1)];
  const marks = marksFor(run, { source, flags, file: run.frame.module.path, line, end: line });
  if (flags.includes("g")) marks.push("global");
  return { name: "RegExp()", regex: source, marks: marks.length > 0 ? marks : undefined };
}

/** Text that may be made a pattern later remembers where it was stored. */
export function storedText(run: Run, value: Value, line: number): Value {
  const { constant, marks } = value;
  if (typeof constant !== "string" || marks || !/(?:[\]).]|\\[dsw])[*+{]/i.test(constant)) return value;
  return { ...value, marks: [STORED + JSON.stringify({ file: run.frame.module.path, line, end: line })] };
}

/** A part that is not known is read as one character that nothing else in the pattern names. */
function writtenAt(run: Run, text: Value, site: CallSite): Written | undefined {
  const shape = text.shape && text.shape.length < MAX_SHAPE && !text.shape.startsWith(HOLE) ? text.shape : undefined;
  const source = text.regex ?? (typeof text.constant === "string" ? text.constant : shape);
  const pattern = source && /[*+}]/.test(source) ? run.model.patterns?.read(source, site) : undefined;
  const [place = { file: run.frame.module.path, line: site.line, end: site.end }] = marked<Place>(text, STORED);
  return pattern && { ...pattern, ...place };
}

/** The result of a call that compiles its first argument. */
export function compiledPattern(run: Run, site: CallSite): Value {
  const [first = site.keywords?.get("pattern") ?? {}] = site.args;
  const written = first.regex === undefined ? writtenAt(run, first, site) : undefined;
  const marks = written ? marksFor(run, written) : first.marks?.filter((mark) => mark.startsWith(SLOW));
  const regex = first.regex ?? (typeof first.constant === "string" ? first.constant : undefined);
  return { regex, marks: marks?.length ? marks : undefined };
}

function patternsIn(run: Run, pattern: Value, site: CallSite): Written[] {
  const compiled = pattern.marks && !DERIVED.test(pattern.name ?? "") ? marked<Written>(pattern, SLOW) : [];
  if (compiled.length > 0 || pattern.regex !== undefined || pattern === site.receiver) return compiled;
  const written = run.frame.module.isMinified ? undefined : writtenAt(run, pattern, site);
  return written ? [written] : [];
}

/** Reports a call that matches a text against a pattern. `given` lists the two. */
export function checkMatch(run: Run, rule: Rule, given: Value | undefined, site: CallSite): void {
  const [pattern, text] = given?.items ?? [];
  if (!pattern || !text) return;
  const { module, closure, isCalled } = run.frame;
  const here = { file: module.path, line: site.line, end: site.end };
  for (const written of patternsIn(run, pattern, site)) {
    const { file, line, end } = written;
    const slowness = slownessOf(written, run.model.patterns?.anchoring?.(site, closure?.fn) ?? "none");
    const [facts, taints] = [{ file, line, end, slowness }, taintsIn(text)];
    const isUnknown = taints.length === 0 && shapeOf(text).includes(HOLE);
    if (slowness && isUnknown) run.sheet.sinkDistance = 0;
    // Wherever input stands in the text, the caller did not ask for a slow match.
    const live = cleared(slowness && taints.filter((taint) => taint.live & NEEDS), hazards("leading")) ?? [];
    for (const taint of live) {
      const note = `is matched by ${lastSegment(site.name)}`;
      const trail = { file: here.file, line: here.line, note, previous: taint.trail };
      report(run, { ...rule, pattern: facts }, written, written, { ...taint, trail });
    }
    if (isCalled || live.length > 0) continue;
    const isLimited = slowness?.growth !== "exponential" && (!isUnknown || (closure && limitsLength(closure.fn)));
    const use = isSlowByItself(slowness) && text.constant === undefined && !isLimited ? "open" : "harmless";
    if (use === "open" || (pattern.marks && isSlowByItself(slownessOf(written, "none"))))
      report(run, { ...rule, pattern: { ...facts, use } }, written, here);
  }
}
