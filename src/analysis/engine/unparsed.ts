import { type Check, INPUT } from "./taint.ts";
import type { Value } from "./value.ts";

const markOf = (id: string): string => `parsed from ${id}`;
const fallbackFor = (id: string): string => `${id}.unparsed()`;

/** Ties what a schema gave to the input that it was given. The checks hold once the schema has passed that input. */
export function parsedFrom(value: Value, { taints = [] }: Value): { value: Value; checks: Check[] } {
  return {
    value: { ...value, marks: taints.map(({ id }) => markOf(id)) },
    checks: taints.map(({ id }) => ({ id: fallbackFor(id), clears: INPUT })),
  };
}

/**
 * A variable that holds either input or its parsed form holds the input only because parsing failed. That copy gets an
 * id of its own, so that success rules it out, with the keys that the schema drops, and leaves other copies alone.
 */
export function asFallback(value: Value, { marks }: Value): Value {
  if (!marks || !value.taints) return value;
  const isReplaced = (id: string): boolean => marks.includes(markOf(id)) && !value.marks?.includes(markOf(id));
  if (!value.taints.some(({ id }) => isReplaced(id))) return value;
  return {
    ...value,
    taints: value.taints.map((each) => (isReplaced(each.id) ? { ...each, id: fallbackFor(each.id) } : each)),
  };
}
