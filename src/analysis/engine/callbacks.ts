import { callHanded } from "./callers.ts";
import { outcomesOf } from "./early-returns.ts";
import { markAnalysed } from "./entries.ts";
import { entryPoint, seedsOf } from "./entry-points.ts";
import { runInPlace } from "./functions.ts";
import { applyOperator } from "./operators.ts";
import { branch, merge } from "./paths.ts";
import { mayBePrototype } from "./prototypes.ts";
import { named } from "./sources.ts";
import type { Run } from "./state.ts";
import { assumed } from "./taint.ts";
import type { CallSite, Value } from "./value.ts";
import { afterChecks, HARMLESS, joinAll, mapTaints, shapeOf, taintsIn, UNKNOWN } from "./values.ts";

const KEEPS_ELEMENTS = /^(filter|find|findLast|sort|toSorted|catch|finally|peek|tap)$/;
const MAPS = /^(map|flatMap)$/;

/** A library's function that takes a collection first, and then what to do with each of its items. */
const ITERATES = /each|map|filter|^(some|every|ContainsFunc)$/i;
const TESTS_ITEMS = /^(every|some|allMatch|anyMatch|ContainsFunc)$/;
const CONTINUES = /^then/;

/** Runs the functions handed to a call from outside the repository, as that call may. */
export function runCallbacks(run: Run, site: CallSite, method: string): Value | undefined {
  const { line, node } = site;
  const isIterated = site.args[1]?.closure && ITERATES.test(method) && taintsIn(site.receiver).length === 0;
  const receiver = isIterated ? site.args[0] : site.receiver;
  const written = node.kind === "call" ? node.args : [];
  // An event's listener is handed the source named for the event, if there is one.
  const element =
    method === "on"
      ? named(run, `${site.name}.${shapeOf(site.args[0])}`, line)
      : receiver && (CONTINUES.test(method) ? receiver : applyOperator("element", [receiver]));
  const isFed = taintsIn(element).length > 0 || receiver?.items !== undefined || element?.table !== undefined;
  const [first] = site.args;
  // A library's function, as in `ids.map(Number)`.
  if (MAPS.test(method) && element && isFed && !first?.closure && run.model.behavioursOf(first?.name ?? "").length > 0)
    return { items: [], element: callHanded(run, site, { callee: first, args: [element] }) };
  const results: Value[] = [];
  for (const [at, { closure, self }] of site.args.entries()) {
    const isInline = written[at]?.kind === "function" && run.frame.closure !== undefined;
    if (!closure || !(isFed || isInline) || run.allowance < 0) continue;
    // A callback shaped like a handler is analysed as one, later.
    if (!isFed && seedsOf(run, { ...entryPoint(run, closure), path: "" }).some(Boolean)) continue;
    const args = isFed && element ? (method === "reduce" ? [site.args[1] ?? element, element] : [element]) : [];
    const call = { args, self, line, unknownRest: true };
    const outcomes = outcomesOf(run, closure, () =>
      results.push((isInline ? runInPlace(run, closure, call) : run.invoke(closure, call))?.value ?? UNKNOWN),
    );
    merge(run, [...outcomes, branch(run, () => {})]);
    // A walk down an object goes on from where the last item left it.
    const changed = outcomes.flatMap(({ changes }) => [...changes.values()]);
    const walked = method === "reduce" ? results.slice(-1) : method === "forEach" ? changed : [];
    if (isInline && walked.some(mayBePrototype)) {
      const next = { ...call, args: method === "reduce" ? [...walked, ...args.slice(1)] : args };
      merge(run, [branch(run, () => runInPlace(run, closure, next)), branch(run, () => {})]);
    }
    if (isInline) markAnalysed(run, closure);
  }
  const result = joinAll(results);
  const isKnown =
    MAPS.test(method) ||
    TESTS_ITEMS.test(method) ||
    KEEPS_ELEMENTS.test(method) ||
    /^(then|reduce|noneMatch|on$|forEach)/.test(method);
  // A transaction, a retry or a lock gives what its callback does.
  if (result && !isKnown && !isFed && taintsIn(result).length > 0) {
    const step = { file: run.frame.module.path, line, note: "is taken to be what the call gives" };
    return mapTaints(result, (taints) => taints && assumed(taints, step));
  }
  if (!result || !receiver || !element) return undefined;
  if (MAPS.test(method)) return { items: [], element: result };
  if (TESTS_ITEMS.test(method)) return { ...HARMLESS, ifTrue: result.ifTrue, ifFalse: result.ifFalse };
  if (method === "noneMatch") return { ...HARMLESS, ifTrue: result.ifFalse, ifFalse: result.ifTrue };
  if (!KEEPS_ELEMENTS.test(method)) return CONTINUES.test(method) || method === "reduce" ? result : undefined;
  const kept = afterChecks(element, result.ifTrue ?? []);
  return method === "filter"
    ? { items: [], element: kept }
    : method.startsWith("find")
      ? { ...kept, ifTrue: result.ifTrue, ifFalse: result.ifFalse }
      : receiver;
}
