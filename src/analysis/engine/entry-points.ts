import { dottedName, type Ir, type Parameter } from "../ir.ts";
import { nameOf } from "./access.ts";
import { seeded } from "./bodies.ts";
import { evaluateIn } from "./classes.ts";
import { classIn, isNarrow } from "./fields.ts";
import { externalBase, lineage } from "./lineage.ts";
import type { EntryPoint, Seed } from "./model.ts";
import { load } from "./slots.ts";
import { newInput } from "./sources.ts";
import { programOf, type Run } from "./state.ts";
import type { CallSite, Closure, Value } from "./value.ts";
import { HARMLESS } from "./values.ts";

function describe(run: Run, closure: Closure, node: Ir): CallSite {
  const value = (part: Ir): Value => evaluateIn(run, closure, part);
  const [callee, call] = node.kind === "call" ? [node.callee, node] : [node, undefined];
  const keywords = new Map(call?.keywords?.map(([key, part]) => [key, value(part)]));
  const { line } = closure.fn;
  return {
    name: nameOf(run, value(callee), callee),
    args: call?.args.map(value) ?? [],
    keywords,
    node,
    line,
    end: line,
  };
}

/** A function as the rules for a framework's handlers see it. */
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
      return own !== undefined && !own.node.contract && !externalBase(own);
    },
    get baseNames() {
      return lineage(fn.owner ? resolve(fn.owner).class : owner).flatMap(({ bases, node }) =>
        bases.flatMap((base, at) => [base.name ?? [], base.class?.node.name ?? dottedName(node.bases[at])].flat()),
      );
    },
    get imports() {
      return programOf(run, module.path)?.imports.map(({ specifier }) => specifier) ?? [];
    },
  };
}

export function seedsOf({ model }: Run, entry: EntryPoint): Seed[] {
  const own = model.seeds(entry);
  return entry.fn.parameters.map(
    (parameter, at) =>
      model.parameterRules.reduce<Seed>((seed, rule) => seed ?? rule(entry, parameter, at), undefined) ?? own[at],
  );
}

/** What is sent to a function that its declaration makes a listener. */
function heard(run: Run, closure: Closure, parameter: Parameter): Value | undefined {
  const event = run.model.dialect?.hears?.(closure, parameter, (node) => evaluateIn(run, closure, node));
  return event && load(run, `event:${event[0]}`, closure.fn.line)?.fields?.get(String(event[1]));
}

export function seedValue(
  run: Run,
  closure: Closure,
  parameter: Parameter,
  seed: Exclude<Seed, { provider: Closure }>,
): Value {
  if (!seed) return seeded(run, closure, parameter, heard(run, closure, parameter));
  if (seed === "harmless") return HARMLESS;
  if ("name" in seed) return { name: seed.name };
  const taint = newInput(run, seed.input, closure.fn.line, seed);
  const taints = [{ ...taint, segment: seed.segment, guessedFor: seed.guessed ? closure.key : undefined }];
  const instanceOf = classIn(run, closure, parameter.type);
  return instanceOf || !run.model.hasImplicitSelf
    ? { instanceOf, taints }
    : seeded(run, closure, parameter, { taints });
}
