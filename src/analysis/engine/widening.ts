import type { Invocation } from "./state.ts";
import type { Value } from "./value.ts";
import { anyElement, HOLE, isContainer, shapeOf, taintsIn, taintsOfAll } from "./values.ts";

/** The little that rules ask of a text: whether it is SQL, markup, or holds nothing unknown. */
function kindOfText(value: Value): string | undefined {
  const shape = shapeOf(value);
  if (!shape.includes(HOLE)) return "0";
  if (/\b(select|insert|update|delete)\s/i.test(shape)) return `select ${HOLE} from ${HOLE}`;
  return /<[a-z]/i.test(shape) ? `<p>${HOLE}` : undefined;
}

function widened(value: Value, depth: number): Value {
  const { closure, instanceOf, imported, table, marks, constant } = value;
  if (typeof constant === "boolean" || constant === null) return { constant, soft: value.soft };
  const name = /^[^$][^(]*(\(\))?$/.test(value.name ?? "") && !value.taints ? value.name : undefined;
  const kept = { name, closure, class: value.class, instanceOf, imported, table, marks };
  if (depth === 0 || !isContainer(value)) return { ...kept, taints: taintsOfAll([value]), shape: kindOfText(value) };
  const telling = [...(value.fields ?? [])].filter(([, field]) => taintsIn(field).length > 0);
  const element = value.items ? anyElement(value) : value.element;
  return {
    ...kept,
    taints: value.taints,
    items: value.items && [],
    fields: value.fields && new Map(telling.map(([key, field]) => [key, widened(field, depth - 1)])),
    element: element && widened(element, depth - 1),
    keys: value.keys && widened(value.keys, 0),
  };
}

/** A call that says less, so that recursion, or a function with very many callers, runs out of new ones. */
export function widenedCall(call: Invocation, depth: number): Invocation {
  const widen = (value: Value): Value => widened(value, depth);
  const keywords = call.keywords && new Map([...call.keywords].map(([key, value]) => [key, widen(value)]));
  return { ...call, self: call.self && widen(call.self), args: call.args.map(widen), keywords };
}
