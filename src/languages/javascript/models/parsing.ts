import type { Caller } from "../../../analysis/engine/model.ts";
import { type Check, cleared, hazards, INPUT, partOf } from "../../../analysis/engine/taint.ts";
import { afterChecks, HARMLESS, taintsIn, type Value } from "../../../analysis/engine/values.ts";

/** Steps that say nothing of which characters a text may hold. Any other that takes no function is taken to narrow it. */
export const LOOSE_STEPS =
  "min|max|length|trim|optional|nullable|nullish|nonempty|default|catch|describe|meta|openapi|url|uri|toLowerCase|toUpperCase|lowercase|required|allow|label|messages";
const FREE_TEXT = new RegExp(`\\.(string|url|any|unknown)\\(\\)(\\.(?!url\\()(${LOOSE_STEPS})\\(\\))*$`);
/** What a refinement reports its complaints to. */
export const ISSUES = "zod.context";

/** What comes out of a schema, and what holds of the input if anything does. */
export interface Parsed {
  value: Value;
  checks: Check[];
}

/** A check for each hazard that none of `output` has left. */
export function lostIn(output: Value, id: string): Check {
  return { id, clears: taintsIn(output).reduce((bits, { live }) => bits & ~live, INPUT) };
}

function byType({ element, fields, name = "" }: Value, input: Value, call: Caller): Parsed {
  if (element) {
    const { value, checks } = parse(element, input.element ?? input, call);
    return { value: { items: [], element: value }, checks };
  }
  if (!fields) {
    const text = /\.(string|url)\(/.test(name);
    const taints = cleared(taintsIn(input), hazards("nosql"))?.map((taint) => ({ ...taint, whole: false, text }));
    const value = FREE_TEXT.test(name) ? { taints } : HARMLESS;
    return { value, checks: taintsIn(input).map(({ id }) => lostIn(value, id)) };
  }
  const part = (key: string): Value => input.fields?.get(key) ?? { taints: partOf(input.taints, key) };
  const parts = [...fields].map(([key, field]) => ({ key, ...parse(field, part(key), call) }));
  return {
    value: { fields: new Map(parts.map(({ key, value }) => [key, value])) },
    checks: parts.flatMap(({ checks }) => checks),
  };
}

function byStep({ name, element: given = HARMLESS }: Value, input: Value, call: Caller): Parsed {
  if (name === "pipe") return parse(given, input, call);
  const result = call(given, name === "refine" ? [input] : [input, { name: ISSUES }]);
  if (name === "transform") return { value: result, checks: [] };
  // `superRefine` answers nothing: it passes what it returns from without a complaint.
  const checks = (name === "refine" ? result.ifTrue : result.ifFalse) ?? [];
  return { value: afterChecks(input, checks), checks };
}

/** Free text is still input, and anything narrower is not. The functions in a schema's steps are read, not believed. */
export function parse(schema: Value, input: Value, call: Caller): Parsed {
  let { value, checks } = byType(schema, input, call);
  for (const step of schema.items ?? []) {
    if (taintsIn(value).length === 0) break;
    const next = byStep(step, value, call);
    [value, checks] = [next.value, [...checks, ...next.checks]];
  }
  return { value, checks };
}
