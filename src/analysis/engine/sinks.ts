import { dottedName, type Ir } from "../ir.ts";
import { namesSecret } from "../secret-words.ts";
import { WEAKNESSES } from "../weaknesses.ts";
import { checkRenders } from "./renders.ts";
import { type Rule, reachesOf, record, type Sheet } from "./sheet.ts";
import { checkMatch } from "./slow-patterns.ts";
import type { Run } from "./state.ts";
import { checked, clearedBy, hazards, OF_LIBRARY, type Taint } from "./taint.ts";
import { usesTested } from "./tested-names.ts";
import type { CallSite, Value } from "./value.ts";
import { HOLE, shapeOf, taintsIn } from "./values.ts";

const WEAK_PRODUCTS = hazards("random", "digest");

function report(
  run: Run,
  rule: Rule,
  { name, node, line, end }: CallSite,
  taint?: Taint,
  untraced?: { key?: string },
): void {
  const { module, closure, entry, conditions } = run.frame;
  const { weakness, fix, ban } = rule;
  const { hazard } = WEAKNESSES[weakness];
  const sink = {
    rule: { weakness, fix, ban },
    name,
    node,
    end,
    within: closure?.fn.name ?? "",
    isUntraced: untraced && true,
    untracedIn: untraced?.key,
  };
  const key = `${ban?.id ?? weakness}\0${module.path}\0${line}`;
  const target = { key, file: module.path, line, needs: hazard ? hazards(hazard) : 0, sink };
  record(run.sheet, { target, taint, entry, conditional: conditions > 0 });
}

/** Makes what other work reached count for the work in hand, less what has been checked on the way here. */
export function passOn(run: Run, from: Sheet, fill?: (taint: Taint) => Taint[]): void {
  if (from.reached.size === 0) return;
  const { checks, frame, sheet } = run;
  // A function that calls itself adds to the very list that is read here.
  for (const { target, taint: held, entry = frame.entry, conditional: was } of reachesOf(from)) {
    const conditional = was || (fill !== undefined && frame.conditions > 0);
    if (!held) record(sheet, { target, entry, conditional });
    for (const filled of held ? (fill?.(held) ?? [held]) : []) {
      run.allowance -= 2;
      const taint = checks.length > 0 ? checked(filled, checks) : filled;
      if (!taint || !(taint.live & target.needs)) continue;
      if (target.needs === hazards("picked") && clearedBy(checks, taint.id) & hazards("prototype")) continue;
      record(sheet, { target, taint, entry, conditional });
    }
  }
}

/** Reports each rule that `site` breaks, and tells whether it is a sink for input at all. */
export function checkSinks(run: Run, site: CallSite): boolean {
  let isSink = false;
  checkRenders(run, site);
  for (const [rule, sink] of run.model.sinksOf(site.name)) {
    // Its condition is that input chose the key, which shows only once there is input.
    if (rule.weakness === "prototype-pollution" && site.args[1]?.constant === undefined) run.sheet.sinkDistance = 0;
    if (sink.when && !sink.when(site, run.frame.closure?.fn)) continue;
    if (rule.weakness === "redos") {
      checkMatch(run, rule, sink.input?.(site), site);
      continue;
    }
    const { hazard } = WEAKNESSES[rule.weakness];
    if (!hazard || hazards(hazard) & WEAK_PRODUCTS) {
      report(run, rule, site);
      continue;
    }
    const input = sink.input?.(site);
    const live = taintsIn(input).filter((taint) => taint.live & hazards(hazard));
    for (const taint of live) report(run, rule, site, taint);
    isSink = true;
    if (input && hazards(hazard) & OF_LIBRARY && (input.constant === undefined || input.soft))
      run.sheet.sinkDistance = 0;
    // An inline callback only ever runs in place.
    const isOwn = !run.frame.isCalled || (run.frame.entry !== undefined && run.frame.closure?.fn.name === "");
    const isUntraced = input && taintsIn(input).length === 0 && isOwn && shapeOf(input).includes(HOLE);
    if (isUntraced && sink.untraced?.(shapeOf(input))) {
      const { closure } = run.frame;
      if (closure && usesTested(closure.fn, site.node)) continue;
      report(run, rule, site, undefined, closure?.fn.parameters.length ? closure : {});
    }
  }
  return isSink;
}

/** Reports a guessable number or a weak digest that is kept under a name which says that it is a secret. */
export function checkStored(run: Run, name: string, value: Value, node: Ir & { line: number }): void {
  const weak = value.taints?.filter(({ live }) => live & WEAK_PRODUCTS);
  for (const taint of weak ?? []) {
    const hazard = taint.live & hazards("random") ? "random" : "digest";
    const rule = run.model.ruleOf(hazard === "random" ? "weak-random" : "weak-hash");
    if (namesSecret(name, hazard))
      report(run, rule, { name, args: [value], node, line: node.line, end: node.line }, taint);
  }
}

export function checkStoredArguments(run: Run, site: CallSite): void {
  const { node, args, keywords, receiver, line } = site;
  if (node.kind !== "call") return;
  for (const [name, value] of keywords ?? []) checkStored(run, name, value, node);
  if (!args.some(({ taints }) => taints?.some(({ live }) => live & WEAK_PRODUCTS))) return;
  // `session.put(key, value)`, `set_password(value)`, or a write to a file that is named for what it holds.
  const isStoring = /(^|\.)(set|put|write|save|store|cookie)\w*$/i.test(site.name);
  const place = `${dottedName(node.callee)} ${receiver?.marks ?? ""} ${args.length > 1 ? shapeOf(args[0]) : ""}`;
  if (isStoring) for (const value of args) checkStored(run, place, value, { ...node, line });
}

export function markedBy(run: Run, site: CallSite, value: Value): Value {
  const marks = run.model
    .behavioursOf(site.name)
    .flatMap(({ marks, when }) => (marks && (when?.(site) ?? true) ? marks : []))
    .map((mark) => (typeof mark === "string" ? mark : mark(site)));
  return marks.length > 0 ? { ...value, marks: [...new Set([...(value.marks ?? []), ...marks])] } : value;
}
