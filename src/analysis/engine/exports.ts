// A published package cannot see its callers, so the parameters of what it exports are input.
import { CONSTRUCTOR, type Ir, type Parameter } from "../ir.ts";
import { frameFor, seeded } from "./bodies.ts";
import { construct, overload } from "./classes.ts";
import { generalSummary, isNearSink } from "./entries.ts";
import { classIn, isNarrow } from "./fields.ts";
import { lineage } from "./lineage.ts";
import { moduleMember } from "./modules.ts";
import { Sheet } from "./sheet.ts";
import { passOn } from "./sinks.ts";
import { newInput } from "./sources.ts";
import { programOf, type Run } from "./state.ts";
import type { Class, Closure, Module, Value } from "./value.ts";
import { apart } from "./work.ts";

const MAX_DEPTH = 2;
const [MAX_SETTERS, MAX_METHODS] = [10, 60];
const SETTER = /^(set|add|with)[A-Z_]/;
const HOLDS_TEXT = /^\$|str|char|any|unknown|object|list|dict|map|record|array|set|sequence|iterable|path/i;
const CALLBACK = /^(cb|callback|done|next|fn|func|handler|listener)$/;

function argumentFor(run: Run, closure: Closure, parameter: Parameter): Value {
  const { name, type, fallback } = parameter;
  const typed = seeded(run, closure, parameter);
  const isData = !typed.name || HOLDS_TEXT.test(typed.name);
  if (!isData || CALLBACK.test(name) || typed.instanceOf?.node.contract?.fits || isNarrow(run, closure, type, fallback))
    return typed;
  const id = `${closure.fn.name || "exports"}.${name.replace(/^%\d+/, "options")}`;
  const taints = [newInput(run, id, closure.fn.line, { origin: "library" })];
  return { instanceOf: classIn(run, closure, type), taints };
}

/** A parameter that gathers the rest stands for several, since code may take the first or the last for something else. */
export const spelledOut = (parameters: Parameter[]): Parameter[] =>
  parameters.flatMap((parameter) => {
    if (!parameter.rest) return parameter;
    const name = parameter.name.replace(/^%\d+/, "arguments");
    return parameter.rest === "keywords" ? [] : ["", "2", "3"].map((number) => ({ ...parameter, name: name + number }));
  });

function withArguments(run: Run, closure: Closure, use: (args: Value[]) => Value | undefined): Value | undefined {
  const sheet = new Sheet();
  const entry = { path: closure.module.path, name: closure.fn.name };
  const result = apart(run, sheet, frameFor(closure, sheet, entry), () => {
    return use(spelledOut(closure.fn.parameters).map((parameter) => argumentFor(run, closure, parameter)));
  });
  passOn(run, sheet);
  return result;
}

/** Compilers call a default export that has no name `_default`. */
const isPublic = ({ fn }: Closure): boolean => !fn.internal && !/^(?!_default$)[_#]/.test(fn.name);

function returnsSelf({ fn }: Closure): boolean {
  const last = (node: Ir | undefined): Ir | undefined => (node?.kind === "sequence" ? last(node.body.at(-1)) : node);
  const end = last(fn.body);
  return end?.kind === "return" && end.value?.kind === "name" && end.value.name === fn.self;
}

/** An instance as its caller may have left it, by way of its constructor and its setters. */
function configured(run: Run, of: Class, maker: Closure | undefined, setters: Closure[]): Value | undefined {
  let self = maker && withArguments(run, maker, (args) => construct(run, of, { args, line: maker.fn.line }));
  for (const setter of setters.slice(0, MAX_SETTERS)) {
    const before = self ?? { instanceOf: of, fields: new Map() };
    const set = (args: Value[]): Value | undefined =>
      run.invoke(setter, { args, self: before, line: setter.fn.line })?.written[0];
    self = withArguments(run, setter, set) ?? self;
  }
  return self;
}

function offerClass(run: Run, of: Class, seen: Set<object>): void {
  const maker = lineage(of)
    .map(({ members }) => members.get(CONSTRUCTOR)?.closure)
    .find(Boolean);
  const methods = [...new Set([...of.members.values()].flatMap(({ closure }) => closure ?? []))].filter(
    (method) =>
      method !== maker && of.members.get(overload(CONSTRUCTOR, method.fn.parameters.length))?.closure !== method,
  );
  const isExposed = [maker, ...methods].some((each) => each && isNearSink(run, each));
  const settable = methods.filter((method) => isPublic(method) && method.fn.parameters.length > 0);
  // A builder's lists are empty until it is called, so none of its sinks looks open. Typed fields have no such gap.
  const isBuilder =
    !isExposed && !run.model.sharesFolderScope && methods.length <= MAX_METHODS && settable.some(returnsSelf);
  if (!isExposed && !isBuilder) return;
  const setters = settable.filter((method) => SETTER.test(method.fn.name) || returnsSelf(method));
  const self = configured(run, of, maker, setters);
  for (const closure of methods)
    if (isBuilder && isPublic(closure))
      withArguments(run, closure, (args) => run.invoke(closure, { args, self, line: closure.fn.line })?.value);
    else offer(run, { closure, self }, seen, MAX_DEPTH);
  offerOwnMethods(run, self, seen);
}

/** The functions that a constructor puts on the instance itself. */
function offerOwnMethods(run: Run, self: Value | undefined, seen: Set<object>): void {
  for (const [name, field] of self?.fields ?? [])
    if (field.closure && !name.startsWith("_")) offer(run, { ...field, self }, seen, MAX_DEPTH);
}

function offer(run: Run, value: Value | undefined, seen: Set<object>, depth = 0): void {
  const made = value?.closure ?? value?.class ?? value?.instanceOf;
  if (!value || (made && seen.has(made))) return;
  if (made) seen.add(made);
  const { closure, fields } = value;
  let self = value.self;
  if (closure && isPublic(closure)) {
    const constructs = fields?.has("prototype");
    const isWorthIt = constructs || isNearSink(run, closure);
    const result = !isWorthIt
      ? generalSummary(run, closure).exit?.value
      : withArguments(run, closure, (args) => {
          const exit = run.invoke(closure, {
            args,
            self: constructs ? { fields: new Map() } : self,
            constructs,
            line: closure.fn.line,
          });
          return constructs ? exit?.written[0] : exit?.value;
        });
    const methods = fields?.get("prototype")?.fields;
    self = constructs ? { ...result, fields: new Map([...(methods ?? []), ...(result?.fields ?? [])]) } : undefined;
    for (const method of methods?.values() ?? []) offer(run, { ...method, self }, seen, MAX_DEPTH);
    // A factory's caller goes on to call what it made.
    if (depth < MAX_DEPTH && !constructs) offer(run, result, seen, depth + 1);
  } else if (made && "node" in made) offerClass(run, made, seen);
  if (depth === 0 && value.instanceOf) offerOwnMethods(run, value, seen);
  if (depth >= MAX_DEPTH || value.instanceOf) return;
  for (const field of fields?.values() ?? [])
    offer(run, field.closure ? { self: value, ...field } : field, seen, depth + 1);
}

export function analyseExports(run: Run, module: Module): void {
  const { path, scope, pending } = module;
  const imported = { from: path, specifier: ".", paths: [path] };
  const names = programOf(run, path)?.exported ?? [];
  const methods = pending.filter(({ closure }) => closure.fn.owner && closure.module === module);
  const seen = new Set<object>();
  for (const value of [scope.cells.get("exports")?.value, ...names.map((name) => moduleMember(run, imported, name))])
    offer(run, value, seen);
  for (const { closure } of methods) offer(run, { closure }, seen, MAX_DEPTH);
}
