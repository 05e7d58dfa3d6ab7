import { opaque } from "../ir.ts";
import { named } from "./access.ts";
import { callValue } from "./calls.ts";
import { entryPoint } from "./entries.ts";
import { invoke, runWith } from "./functions.ts";
import type { Behaviour, Caller, CallSite } from "./model.ts";
import { elementOf } from "./operators.ts";
import { branch, merge } from "./paths.ts";
import type { Run } from "./state.ts";
import { afterChecks, HARMLESS, joinAll, shapeOf, taintsIn, UNKNOWN, type Value } from "./values.ts";

const MAX_STACK = 80;
const KEEPS_ELEMENTS = /^(filter|find|findLast|sort|toSorted|catch|finally|peek|tap)$/;
const MAPS = /^(map|flatMap)$/;

/** Calls a function that `site` was handed. However that ends, the caller goes on. */
export function callHanded(run: Run, site: CallSite, call: ReturnType<NonNullable<Behaviour["calls"]>>): Value {
  const { callee, args, keywords } = call;
  if (!callee || run.stack > MAX_STACK) return UNKNOWN;
  const { line, end } = site;
  const node = { kind: "call" as const, callee: opaque(), args: [], line, end };
  let result = UNKNOWN;
  branch(run, () => {
    result = callValue(run, callee, { name: callee.name ?? "$", args, keywords, node, line, end }, node);
  });
  return result;
}

export function callerAt(run: Run, site: CallSite): Caller {
  return (callee, args) => callHanded(run, site, { callee, args });
}

/** Runs the functions handed to a call from outside the repository, as that call may. */
export function runCallbacks(run: Run, site: CallSite, method: string): Value | undefined {
  const { receiver, line, node } = site;
  const written = node.kind === "call" ? node.args : [];
  // An event's listener is handed the source named for the event, if there is one.
  const element =
    method === "on"
      ? named(run, `${site.name}.${shapeOf(site.args[0])}`, line)
      : receiver && (method === "then" ? receiver : elementOf(receiver));
  const isFed = taintsIn(element).length > 0 || receiver?.items !== undefined;
  const [first] = site.args;
  // A library's function, as in `ids.map(Number)`.
  if (MAPS.test(method) && element && isFed && !first?.closure && run.model.behavioursOf(first?.name ?? "").length > 0)
    return { items: [], element: callHanded(run, site, { callee: first, args: [element] }) };
  const results: Value[] = [];
  for (const [at, { closure, self }] of site.args.entries()) {
    const isInline = written[at]?.kind === "function" && run.frame.closure !== undefined;
    if (!closure || !(isFed || isInline) || run.stack > MAX_STACK) continue;
    // A callback shaped like a handler is analysed as one, later.
    if (!isFed && run.model.seeds({ ...entryPoint(run, closure), path: "" }).some(Boolean)) continue;
    const args = isFed && element ? (method === "reduce" ? [site.args[1] ?? element, element] : [element]) : [];
    const call = { args, self, line, unknownRest: true };
    const outcome = branch(run, () =>
      results.push((isInline ? runWith(run, closure, call) : invoke(run, closure, call))?.value ?? UNKNOWN),
    );
    merge(run, [outcome, branch(run, () => {})]);
    if (isInline) run.general.set(closure, { value: UNKNOWN, written: [], checks: [] });
  }
  const result = joinAll(results);
  if (!result || !receiver || !element) return undefined;
  if (MAPS.test(method)) return { items: [], element: result };
  if (method === "every" || method === "some") return { ...HARMLESS, ifTrue: result.ifTrue, ifFalse: result.ifFalse };
  if (!KEEPS_ELEMENTS.test(method)) return method === "then" || method === "reduce" ? result : undefined;
  const kept = afterChecks(element, result.ifTrue ?? []);
  return method === "filter"
    ? { items: [], element: kept }
    : method.startsWith("find")
      ? { ...kept, ifTrue: result.ifTrue }
      : receiver;
}
