// A published package cannot see its callers, so the parameters of what it exports are input.
import { CONSTRUCTOR, type Parameter } from "../ir.ts";
import { frameFor, seeded } from "./bodies.ts";
import { construct } from "./classes.ts";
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

function withArguments(run: Run, closure: Closure, use: (args: Value[]) => Value | undefined): Value | undefined {
  const sheet = new Sheet();
  const entry = { path: closure.module.path, name: closure.fn.name };
  const result = apart(run, sheet, frameFor(closure, sheet, entry), () => {
    const parameters = closure.fn.parameters.filter(({ rest }) => rest !== "keywords");
    return use(parameters.map((parameter) => argumentFor(run, closure, parameter)));
  });
  passOn(run, sheet);
  return result;
}

const isPublic = ({ fn }: Closure): boolean => !fn.internal && !/^[_#]/.test(fn.name);

function offerClass(run: Run, of: Class, seen: Set<object>): void {
  const maker = lineage(of)
    .map(({ members }) => members.get(CONSTRUCTOR)?.closure)
    .find(Boolean);
  const isExposed = [maker, ...[...of.members.values()].map(({ closure }) => closure)].some(
    (each) => each && isNearSink(run, each),
  );
  if (!isExposed) return;
  const self = maker && withArguments(run, maker, (args) => construct(run, of, { args, line: maker.fn.line }));
  for (const [name, { closure }] of of.members)
    if (closure && closure !== maker && !name.startsWith(CONSTRUCTOR)) offer(run, { closure, self }, seen, MAX_DEPTH);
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
