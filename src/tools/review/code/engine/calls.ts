import { type Call, dottedName, type Ir } from "../../../languages/ir.ts";
import { named, nameOf, readMember } from "./access.ts";
import { update } from "./assignment.ts";
import { applyBehaviour } from "./behaviours.ts";
import { construct, overload } from "./classes.ts";
import { likelyMethod } from "./dispatch.ts";
import { evaluate } from "./evaluate.ts";
import { invoke, runWith } from "./functions.ts";
import { verdict } from "./guards.ts";
import { callMethod } from "./methods.ts";
import type { Site } from "./model.ts";
import { elementOf } from "./operators.ts";
import { assume, branch, merge } from "./paths.ts";
import { checkSinks, checkStoredArguments, markedBy } from "./sinks.ts";
import type { Run } from "./state.ts";
import { commonChecks, INPUT, partOf } from "./taint.ts";
import {
  afterChecks,
  type Closure,
  HARMLESS,
  isContainer,
  joinAll,
  shapeOf,
  taintsIn,
  UNKNOWN,
  type Value,
} from "./values.ts";

const MAX_STACK = 80;
const KEEPS_ELEMENTS = /^(filter|find|findLast|sort|toSorted|catch|finally|peek|tap)$/;
/** Code that we cannot read is believed to do what its name says. */
const VALIDATOR = /^is_?(safe|allowed|trusted|permitted)/i;
const ESCAPER = /^(escape|quote|saniti[sz]e)/i;
const MAPS = /^(map|flatMap)$/;

function closuresIn(values: Value[]): Closure[] {
  return values
    .flatMap((value) => [value, ...(value.items ?? []), value.fields?.get("handler")])
    .flatMap((each) => each?.wrapped ?? each?.closure ?? []);
}

function callOwn(run: Run, callee: Value, site: Site, node: Call): Value {
  const call = { args: site.args, keywords: site.keywords, line: site.line };
  if (callee.class) return construct(run, callee.class, call);
  const found = callee.closure as Closure;
  const closure = found.owner?.members.get(overload(found.fn.name, site.args.length))?.closure ?? found;
  if (node.constructs)
    return invoke(run, closure, { ...call, self: { fields: new Map() }, constructs: true })?.written[0] ?? UNKNOWN;
  const summary = invoke(run, closure, { ...call, self: callee.self });
  // A method that only raises may be overridden, but a plain function that always does is an exit.
  run.dead = !summary && !closure.owner;
  if (!summary) return UNKNOWN;
  const places: (Ir | undefined)[] = [node.callee.kind === "member" ? node.callee.object : undefined, ...node.args];
  for (const [at, before] of [callee.self, ...site.args].entries()) {
    const after = summary.written[at];
    const hasChanged =
      after && before && (taintsIn(after).length > taintsIn(before).length || after.marks !== before.marks);
    if (hasChanged && (isContainer(after) || after.buffer || after.marks)) update(run, places[at], after);
  }
  const place = places[0];
  if (place?.kind === "call" && dottedName(place) === "super" && summary.written[0] && run.frame.closure?.fn.self) {
    update(
      run,
      { kind: "name", name: run.frame.closure.fn.self },
      { ...summary.written[0], instanceOf: run.frame.closure.owner },
    );
  }
  assume(run, summary.checks);
  const [first] = site.args;
  return summary.value.closure && first?.closure
    ? { ...summary.value, wrapped: first.wrapped ?? first.closure }
    : summary.value;
}

/** Runs the functions handed to a call from outside the repository, as that call may. */
function runCallbacks(run: Run, site: Site, method: string): Value | undefined {
  const { receiver, line, node } = site;
  const written = node.kind === "call" ? node.args : [];
  // An event's listener is handed the source named for the event, if there is one.
  const element =
    method === "on"
      ? named(run, `${site.name}.${shapeOf(site.args[0])}`, line)
      : receiver && (method === "then" ? receiver : elementOf(receiver));
  const isFed = taintsIn(element).length > 0 || receiver?.items !== undefined;
  const results: Value[] = [];
  for (const [at, { closure, self }] of site.args.entries()) {
    const isInline = written[at]?.kind === "function" && run.frame.closure !== undefined;
    if (!closure || !(isFed || isInline) || run.stack > MAX_STACK) continue;
    // A callback shaped like a handler is analysed as one, later.
    if (!isFed && run.model.seeds({ fn: closure.fn, path: "", decorators: [], typeOf: () => undefined }).some(Boolean))
      continue;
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

function callOutside(run: Run, site: Site, callee: Value, node: Call): Value {
  const { receiver, args, line } = site;
  const place = node.callee.kind === "member" ? node.callee.object : undefined;
  const method = node.callee.kind === "member" ? node.callee.name : "";
  const result = named(run, `${site.name}()`, line);
  const behaviours = run.model.behavioursOf(site.name).filter(({ when }) => when?.(site) ?? true);
  if (behaviours.some(({ registers }) => registers)) {
    for (const closure of closuresIn([...args, ...(site.keywords?.values() ?? [])])) {
      run.used.add(closure.fn);
      const checks = run.model.routeChecks?.(site) ?? [];
      run.routeChecks.set(closure.fn, commonChecks(run.routeChecks.get(closure.fn) ?? checks, checks));
      run.frame.pending.push({ closure, registration: site });
    }
    return result;
  }
  if (result.taints) {
    const key = args[0]?.constant;
    return typeof key === "string" ? readMember(run, result, key, line) : result;
  }
  const marked = receiver && markedBy(run, site, receiver);
  if (marked && marked !== receiver) update(run, place, marked);
  const described = behaviours.find(({ marks }) => !marks);
  if (described) return markedBy(run, site, applyBehaviour(run, described, site, result));
  const produced = runCallbacks(run, site, method) ?? (receiver && callMethod(run, site, method, place, result));
  if (produced) return produced;
  const spelled = method || site.name.slice(site.name.lastIndexOf(".") + 1);
  if (VALIDATOR.test(spelled)) return verdict(args[0], INPUT);
  if (ESCAPER.test(spelled) && !receiver?.taints) return { ...result, ...HARMLESS };
  // An unknown call on one function is taken for a decorator, such as an error handler around a route.
  const closure = args.length === 1 && !receiver?.taints ? args[0]?.closure : undefined;
  const taints = partOf(receiver ? receiver.taints : callee.taints, `${method}()`);
  return markedBy(run, site, { ...result, taints, closure, marks: marked?.marks });
}

export function runCall(run: Run, node: Call): Value {
  const target = node.callee;
  const receiver = target.kind === "member" ? evaluate(run, target.object) : undefined;
  const callee =
    target.kind === "member"
      ? readMember(run, receiver ?? UNKNOWN, target.name, node.line, target.object)
      : evaluate(run, target);
  if (target.kind === "name" && target.name === "super" && !node.args.length && run.model.hasSubmodules) return callee;
  const args = node.args.flatMap((arg) => {
    const value = evaluate(run, arg.kind === "spread" ? arg.value : arg);
    if (arg.kind !== "spread") return [value];
    return value.items && !value.element ? value.items : [elementOf(value)];
  });
  const keywords = node.keywords && new Map(node.keywords.map(([key, value]) => [key, evaluate(run, value)]));
  if (run.dead) return UNKNOWN;
  const site: Site = { name: nameOf(callee, target), receiver, args, keywords, node, line: node.line, end: node.end };
  checkStoredArguments(run, site);

  const isOwn = Boolean(callee.closure ?? callee.class);
  if (isOwn && !callee.name) return callOwn(run, callee, site, node);
  const isSink = checkSinks(run, site);
  if (isOwn && !isSink && run.model.behavioursOf(site.name).length === 0) return callOwn(run, callee, site, node);
  const method = !isSink && receiver && target.kind === "member" ? likelyMethod(run, site, target.name) : undefined;
  return method ? callOwn(run, method, site, node) : callOutside(run, site, callee, node);
}
