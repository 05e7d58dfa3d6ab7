import { dottedName, type FunctionIr, type Ir } from "../ir.ts";
import { namesSecret } from "../secret-words.ts";
import { WEAKNESSES } from "../weaknesses.ts";
import type { CallSite, Rule, Sink } from "./model.ts";
import type { Run } from "./state.ts";
import { hazards, type Taint } from "./taint.ts";
import { HOLE, shapeOf, taintsIn, type Value } from "./values.ts";

const WEAK_PRODUCTS = hazards("random", "digest");

function report(
  run: Run,
  rule: Rule,
  { name, node, line, end }: CallSite,
  taint?: Taint,
  untracedIn?: FunctionIr,
): void {
  if (taint?.standIn) return;
  const { module, closure, entry, conditions } = run.frame;
  const source = taint && `${taint.origin.file}:${taint.origin.line}:${taint.id}`;
  const key = [rule.weakness, module.path, line, source].join("\0");
  const [within, conditional] = [closure?.fn.name ?? "", conditions > 0];
  if (!run.hits.has(key))
    run.hits.set(key, {
      rule,
      file: module.path,
      line,
      end,
      within,
      site: { name, node },
      entry,
      taint,
      conditional,
      untracedIn,
    });
}

function inputOf({ input = [0] }: Sink, site: CallSite): Value | undefined {
  if (typeof input === "function") return input(site);
  const [position, keyword = ""] = input;
  // Where every argument goes by keyword, the first parameter is nearly always written first.
  const leading = position === 0 ? site.keywords?.keys().next().value : undefined;
  const named = site.keywords?.get(keyword) ?? site.keywords?.get("**")?.fields?.get(keyword);
  return site.args[position] ?? named ?? (leading === "**" ? undefined : site.keywords?.get(leading ?? ""));
}

/** Reports each rule that `site` breaks, and tells whether it is a sink for input at all. */
export function checkSinks(run: Run, site: CallSite): boolean {
  let isSink = false;
  for (const [rule, sink] of run.model.sinksOf(site.name)) {
    if (sink.when && !sink.when(site, run.frame.closure?.fn)) continue;
    const { hazard } = WEAKNESSES[rule.weakness];
    if (!hazard || hazards(hazard) & WEAK_PRODUCTS) {
      report(run, rule, site);
      continue;
    }
    const input = inputOf(sink, site);
    const live = taintsIn(input).filter((taint) => taint.live & hazards(hazard));
    for (const taint of live) report(run, rule, site, taint);
    isSink = true;
    const isUntraced = input && taintsIn(input).length === 0 && run.frame.depth === 0 && shapeOf(input).includes(HOLE);
    if (isUntraced && sink.untraced?.(shapeOf(input))) report(run, rule, site, undefined, run.frame.closure?.fn);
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
