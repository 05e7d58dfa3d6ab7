import { CONSTRUCTOR, type Ir } from "../ir.ts";
import { named } from "./access.ts";
import { evaluate } from "./evaluate.ts";
import { invoke } from "./functions.ts";
import { visibleName } from "./modules.ts";
import { isolated } from "./paths.ts";
import { type Module, newFrame, type Run, type Scope } from "./state.ts";
import { cleared, INPUT } from "./taint.ts";
import { type Class, HARMLESS, UNKNOWN, type Value } from "./values.ts";

const MAX_PLAIN_DEPTH = 1;

export function lineage(of: Class | undefined, found = new Set<Class>()): Set<Class> {
  if (!of || found.has(of)) return found;
  found.add(of);
  for (const base of of.bases) lineage(base.class, found);
  return found;
}

/** What an instance is called when the class extends one from outside the repository. */
export function externalBase(of: Class): string | undefined {
  const base = [...lineage(of)]
    .flatMap(({ bases }) => bases)
    .findLast((each) => !each.class && each.name?.includes("."));
  return base && `${base.name}()`;
}

/** The member name under which Java's overloads are told apart. */
export const overload = (name: string, arity: number): string => `${name}/${arity}`;

export function evaluateIn(run: Run, { module, scope }: { module: Module; scope: Scope }, node: Ir): Value {
  return isolated(run, newFrame(module, scope, run.frame.entry), () => evaluate(run, node));
}

export function classMember(run: Run, of: Class | undefined, name: string): Value | undefined {
  for (const each of of ? lineage(of) : []) {
    const value = each.members.get(name);
    if (value?.closure) return value;
    const type = value && each.node.members.find((member) => member.name === name)?.type;
    if (value)
      return type && value.constant === undefined ? typedValue(run, evaluateIn(run, each, type), value) : value;
    const method =
      run.codebase.neighbours(each.module.path).length > 0 &&
      visibleName(run, each.module, `${each.node.name}.${name}`);
    if (method) return method;
  }
  return undefined;
}

export function construct(run: Run, of: Class, call: Parameters<typeof invoke>[2]): Value {
  const self: Value = { instanceOf: of, fields: new Map() };
  const closure = (of.members.get(overload(CONSTRUCTOR, call.args.length)) ?? classMember(run, of, CONSTRUCTOR))
    ?.closure;
  // Objects that hold no input are told apart only near the surface: below it, one instance stands for all.
  if (run.frame.depth >= MAX_PLAIN_DEPTH && !run.hasInput && !call.unknownRest) return anyInstance(run, of);
  if (closure) return invoke(run, closure, { ...call, self, constructs: true })?.written[0] ?? self;
  // A data class takes its fields in the order in which it declares them.
  const declared = of.node.members.filter(({ type }) => type).map(({ name }) => name);
  const positional = call.args.flatMap((value, at): [string, Value][] => (declared[at] ? [[declared[at], value]] : []));
  return { ...self, fields: new Map([...positional, ...(call.keywords ?? [])]) };
}

/** An instance of which nothing is known but its class. */
export function anyInstance(run: Run, of: Class): Value {
  let instance = run.instances.get(of);
  if (!instance) {
    run.instances.set(of, { instanceOf: of });
    instance = isolated(run, newFrame(of.module, of.scope, run.frame.entry), () =>
      construct(run, of, { args: [], line: of.node.line, unknownRest: true }),
    );
    run.instances.set(of, instance);
  }
  return instance;
}

/** Adds to `value` what its declared type says. */
export function typedValue(run: Run, type: Value, value: Value): Value {
  if (value.constant !== undefined || value.closure) return value;
  if (run.model.harmlessTypes.test(type.name ?? "") && (value === UNKNOWN || run.model.hasImplicitSelf)) {
    return value.taints
      ? { ...HARMLESS, taints: cleared(value.taints, INPUT), ifTrue: value.ifTrue, ifFalse: value.ifFalse }
      : value === UNKNOWN
        ? HARMLESS
        : value;
  }
  if (value === UNKNOWN && run.model.bufferTypes?.test(type.name ?? "")) return { shape: "", buffer: true };
  if (type.class)
    return value.instanceOf ? value : { ...anyInstance(run, type.class), ...value, instanceOf: type.class };
  const isBetter =
    !value.name ||
    value.name.startsWith("$") ||
    (run.model.hasImplicitSelf && !/^(request|response)\b/.test(value.name));
  return type.name && isBetter && !value.instanceOf ? { ...value, name: named(run, `${type.name}()`, 1).name } : value;
}
