import { type Call, dottedName, type Ir } from "../ir.ts";
import { named, nameOf, readMember } from "./access.ts";
import { update, withEntry } from "./assignment.ts";
import { applyBehaviour } from "./behaviours.ts";
import { callerAt, callHanded, runCallbacks } from "./callbacks.ts";
import { construct, overload } from "./classes.ts";
import { likelyMethod } from "./dispatch.ts";
import { evaluate } from "./evaluate.ts";
import { declaredField } from "./fields.ts";
import { invoke } from "./functions.ts";
import { verdict } from "./guards.ts";
import { callMethod } from "./methods.ts";
import type { CallSite } from "./model.ts";
import { elementOf } from "./operators.ts";
import { assume } from "./paths.ts";
import { checkSinks, checkStoredArguments, markedBy } from "./sinks.ts";
import type { Run } from "./state.ts";
import { commonChecks, INPUT, partOf } from "./taint.ts";
import { afterChecks, type Closure, HARMLESS, isContainer, taintsIn, UNKNOWN, type Value } from "./values.ts";

/** Code that we cannot read is believed to do what its name says. */
const VALIDATOR = /^is_?(safe|allowed|trusted|permitted)/i;
const ESCAPER = /^(escape|quote|saniti[sz]e)/i;

function closuresIn(values: Value[]): Closure[] {
  return values
    .flatMap((value) => [value, ...(value.items ?? []), value.fields?.get("handler")])
    .flatMap((each) => each?.wrapped ?? each?.closure ?? []);
}

function callOwn(run: Run, callee: Value, site: CallSite, node: Call): Value {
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

/** Java: the accessors that a record or Lombok writes for a field. */
function callAccessor(run: Run, { receiver, args, line }: CallSite, method: string, place?: Ir): Value | undefined {
  const name = method.replace(/^(?:get|set|is)([A-Z])/, (_, initial: string) => initial.toLowerCase());
  if (!run.model.hasImplicitSelf || !receiver?.instanceOf || !declaredField(receiver.instanceOf, name))
    return undefined;
  if (!args[0]) return readMember(run, receiver, name, line);
  update(run, place, withEntry(receiver, { constant: name }, args[0]));
  return UNKNOWN;
}

function callOutside(run: Run, site: CallSite, callee: Value, node: Call): Value {
  const { receiver, args, line } = site;
  const place = node.callee.kind === "member" ? node.callee.object : undefined;
  const method = node.callee.kind === "member" ? node.callee.name : "";
  const result = named(run, `${site.name}()`, line);
  const behaviours = run.model.behavioursOf(site.name).filter(({ when }) => when?.(site) ?? true);
  if (behaviours.some(({ registers }) => registers)) {
    for (const closure of closuresIn([...args, ...(site.keywords?.values() ?? [])])) {
      run.used.add(closure.fn);
      const checks = run.model.routeChecks?.(site, callerAt(run, site)) ?? [];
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
  if (described?.calls) {
    const value = callHanded(run, site, described.calls(site));
    return described.maps ? { items: [], element: value } : { ...value, name: value.name ?? result.name };
  }
  if (described) return markedBy(run, site, applyBehaviour(run, described, site, result));
  const produced =
    runCallbacks(run, site, method) ??
    callAccessor(run, site, method, place) ??
    (receiver && callMethod(run, site, method, place, result));
  if (produced) return afterChecks(produced, run.checks);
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
  const site: CallSite = {
    name: nameOf(callee, target),
    receiver,
    args,
    keywords,
    node,
    line: node.line,
    end: node.end,
  };
  checkStoredArguments(run, site);
  return callValue(run, callee, site, node);
}

export function callValue(run: Run, callee: Value, site: CallSite, node: Call): Value {
  const [{ receiver }, target] = [site, node.callee];
  const isOwn = Boolean(callee.closure ?? callee.class);
  if (isOwn && !callee.name) return callOwn(run, callee, site, node);
  const isSink = checkSinks(run, site);
  if (isOwn && !isSink && run.model.behavioursOf(site.name).length === 0) return callOwn(run, callee, site, node);
  const method = !isSink && receiver && target.kind === "member" ? likelyMethod(run, site, target.name) : undefined;
  return method ? callOwn(run, method, site, node) : callOutside(run, site, callee, node);
}
