import type { Ir, Parameter } from "../ir.ts";
import { nameOf } from "./access.ts";
import { callerAt } from "./callbacks.ts";
import { anyInstance, evaluateIn, externalBase, lineage, typedValue } from "./classes.ts";
import { classIn, isNarrow } from "./fields.ts";
import { frameFor, runBody } from "./functions.ts";
import type { CallSite, EntryPoint, Seed } from "./model.ts";
import { assume, isolated, undo } from "./paths.ts";
import { EMPTY_SUMMARY, type Pending, type Run, type Summary } from "./state.ts";
import { hazards, INPUT, newTaint } from "./taint.ts";
import { type Closure, HARMLESS, taintsIn, UNKNOWN, type Value } from "./values.ts";

/** Nodes that one function's analysis may run before it stops following calls. */
const BUDGET = 100_000;

export function ownSelf(run: Run, closure: Closure): Value | undefined {
  const owner = closure.fn.owner ? evaluateIn(run, closure, closure.fn.owner).class : closure.owner;
  return owner && closure.fn.self ? anyInstance(run, owner) : undefined;
}

/** A parameter's value, with what its type adds. */
export function seeded(run: Run, closure: Closure, { type }: Parameter, value: Value = UNKNOWN): Value {
  return type && !value.instanceOf ? typedValue(run, evaluateIn(run, closure, type), value) : value;
}

function describe(run: Run, closure: Closure, node: Ir): CallSite {
  const value = (part: Ir): Value => evaluateIn(run, closure, part);
  const [callee, call] = node.kind === "call" ? [node.callee, node] : [node, undefined];
  const keywords = new Map(call?.keywords?.map(([key, part]) => [key, value(part)]));
  return {
    name: nameOf(value(callee), callee),
    args: call?.args.map(value) ?? [],
    keywords,
    node,
    line: closure.fn.line,
    end: closure.fn.line,
  };
}

/** The provider's result, if there is input in it. */
function providedBy(run: Run, provider: Closure, registration: CallSite): Value | undefined {
  if (!run.provided.has(provider)) {
    run.provided.set(provider, UNKNOWN);
    run.provided.set(provider, analyseEntry(run, { closure: provider, registration }).value);
  }
  const value = run.provided.get(provider);
  if (taintsIn(value).length === 0) return undefined;
  run.hasInput = true;
  return value;
}

export function entryPoint(run: Run, closure: Closure, registration?: CallSite): EntryPoint {
  const { fn, module, owner } = closure;
  const resolve = (node: Ir): Value => evaluateIn(run, closure, node);
  return {
    fn,
    path: module.path,
    decorators: (fn.decorators ?? []).map((node) => describe(run, closure, node)),
    registration,
    owner,
    resolve,
    typeOf: ({ type }) => type && resolve(type),
    isNarrow: ({ type, fallback }) => isNarrow(run, closure, type, fallback),
    hasOwnType: ({ type }) => {
      const own = classIn(run, closure, type);
      return own !== undefined && !externalBase(own);
    },
    get baseNames() {
      return [...lineage(owner)].flatMap(({ bases }) =>
        bases.flatMap((base) => base.class?.node.name ?? base.name ?? []),
      );
    },
    get imports() {
      return run.codebase.program(module.path)?.imports.map(({ specifier }) => specifier) ?? [];
    },
  };
}

function seedValue(run: Run, closure: Closure, parameter: Parameter, seed: Seed): Value {
  if (!seed) return seeded(run, closure, parameter);
  if (seed === "harmless") return HARMLESS;
  if ("name" in seed) return { name: seed.name };
  if ("provider" in seed) return providedBy(run, seed.provider, seed.route) ?? seeded(run, closure, parameter);
  const origin = { file: closure.module.path, line: closure.fn.line, note: "comes from the request" };
  const taint = newTaint(seed.input, seed.structured ? INPUT : INPUT & ~hazards("nosql"), origin);
  run.hasInput = true;
  return {
    instanceOf: classIn(run, closure, parameter.type),
    taints: [{ ...taint, segment: seed.segment, guessedFor: seed.guessed ? closure.fn : undefined }],
  };
}

/** Analyses a function with no caller: its parameters hold whatever the language's model says that they do. */
function analyseEntry(run: Run, { closure, registration }: Pending): Summary {
  const { fn, module } = closure;
  const { budget, specific, hasInput } = run;
  Object.assign(run, { budget: BUDGET, specific: new Map(), hasInput: false });
  const summary = isolated(run, frameFor(closure, { path: module.path, name: fn.name, fn }, 0), () => {
    const entry = entryPoint(run, closure, registration);
    const own = run.model.seeds(entry);
    const seeds = fn.parameters.map(
      (parameter, at) =>
        run.model.parameterRules.reduce<Seed>((seed, rule) => seed ?? rule(entry, parameter, at), undefined) ?? own[at],
    );
    for (const decorator of entry.decorators) assume(run, run.model.routeChecks?.(decorator, callerAt(run, decorator)));
    run.frame.returnsTo = run.model.returnsTo?.(entry);
    const values = fn.parameters.map((parameter, at) => seedValue(run, closure, parameter, seeds[at]));
    const exit = runBody(run, ownSelf(run, closure), values);
    analysePending(run, run.frame.pending);
    undo(run, 0);
    return exit ?? EMPTY_SUMMARY;
  });
  Object.assign(run, { budget, specific, hasInput });
  return summary;
}

export function generalSummary(run: Run, closure: Closure): Summary {
  if (!run.general.has(closure)) {
    run.general.set(closure, null);
    run.general.set(closure, analyseEntry(run, { closure }));
  }
  return run.general.get(closure) ?? EMPTY_SUMMARY;
}

export function analysePending(run: Run, pending: Pending[]): void {
  // A loop makes a closure in each round; the last has seen the most.
  const latest = new Map(pending.map((each) => [each.registration ? each : each.closure.fn, each]));
  const registered = new Set(pending.filter(({ registration }) => registration).map(({ closure }) => closure.fn));
  for (const each of latest.values()) {
    if (each.registration) analyseEntry(run, each);
    else if (!registered.has(each.closure.fn)) generalSummary(run, each.closure);
  }
}
