import type { EntryPoint, ParameterRule, Seed } from "../engine/model.ts";
import { patternTable } from "../engine/patterns.ts";
import { dottedName, type Parameter } from "../ir.ts";
import type { Entry } from "./schema.ts";
import { hazardsOf } from "./summaries.ts";

type Names = (entry: EntryPoint, parameter: Parameter) => (string | undefined)[];

const NAMES = {
  function: ({ fn }) => [fn.name],
  decorated: ({ decorators }) => decorators.map(({ name }) => name),
  registered_by: ({ registration }) => [registration?.name],
  extends: ({ baseNames }) => baseNames,
  type: ({ typeOf }, parameter) => [typeOf(parameter)?.name, dottedName(parameter.type)],
  annotated: ({ resolve }, { decorators = [] }) =>
    decorators.flatMap((node) => [resolve(node.kind === "call" ? node.callee : node).name, dottedName(node)]),
} satisfies Record<string, Names>;

export function compileParameter(rule: Entry<"parameters">): ParameterRule {
  const tests = (Object.keys(NAMES) as (keyof typeof NAMES)[]).flatMap((key) => {
    const patterns = rule[key];
    return patterns ? [[NAMES[key] as Names, patternTable([[patterns, true]])] as const] : [];
  });
  if (tests.length === 0) throw new Error(`needs one of ${Object.keys(NAMES).join(", ")}`);
  const { position, is, origin, structured, except = [] } = rule;

  return (entry, parameter, at): Seed => {
    if (position !== undefined && position !== at) return undefined;
    if (!tests.every(([names, table]) => names(entry, parameter).some((name) => name && table(name).length > 0)))
      return undefined;
    if (rule.own_type && !entry.hasOwnType(parameter)) return undefined;
    if (is) return { name: is };
    if (entry.isNarrow(parameter)) return "harmless";
    const input = `${origin && origin !== "remote" ? entry.fn.name : "request"}.${parameter.name}`;
    return { input, origin, structured, except: hazardsOf(except) };
  };
}
