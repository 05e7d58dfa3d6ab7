import type { Literal } from "../ir.ts";
import { OR } from "./checks.ts";
import { asCondition, equalityVerdict, isTrusted, membershipVerdict } from "./guards.ts";
import { cutShort, lengthVerdict } from "./lengths.ts";
import { segmentsOf } from "./path-checks.ts";
import { cleared, INPUT } from "./taint.ts";
import { concatenate, format } from "./text.ts";
import type { Value } from "./value.ts";
import { anyElement, HARMLESS, isContainer, join, joinAll, shapeOf, taintsOfAll, truthOf, UNKNOWN } from "./values.ts";

const ARITHMETIC: Record<string, (left: number, right: number) => Literal> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "//": (left, right) => Math.floor(left / right),
  "<": (left, right) => left < right,
  ">": (left, right) => left > right,
  "<=": (left, right) => left <= right,
  ">=": (left, right) => left >= right,
};
const MAX_ITEMS = 64;

/** A number made from `values`. No injection survives in it, but a guessable number stays guessable. */
export function numberFrom(values: Value[]): Value {
  const taints = cleared(taintsOfAll(values), INPUT);
  return taints ? { ...HARMLESS, taints } : HARMLESS;
}

export function negate(value: Value): Value {
  const truth = truthOf(value);
  return {
    ...HARMLESS,
    constant: truth === undefined ? undefined : !truth,
    ifTrue: value.ifFalse,
    ifFalse: value.ifTrue,
  };
}

export function elementOf(value: Value): Value {
  const own = value.taints && {
    taints: value.taints.map((taint) => ({ ...taint, whole: false })),
    instanceOf: value.instanceOf,
  };
  const rows = value.table ? { table: value.table, instanceOf: value.instanceOf } : undefined;
  const element = joinAll([anyElement(value), own, rows]) ?? UNKNOWN;
  return element.constant === undefined ? element : { ...element, soft: true };
}

export function appended(list: Value, added: Value[]): Value {
  const items = list.items ?? [];
  const truthy = added.length > 0 || list.truthy;
  if (list.items && !list.element && items.length + added.length <= MAX_ITEMS)
    return { ...list, truthy, items: [...items, ...added] };
  return { ...list, truthy, element: joinAll([list.element, ...added]) };
}

export function extended(list: Value, other: Value): Value {
  const longer = appended(list, other.items ?? []);
  if (other.items && !other.element && !other.taints) return longer;
  return {
    ...longer,
    element: joinAll([longer.element, elementOf(other.items ? { ...other, items: undefined } : other)]),
  };
}

export function unordered(value: Value): Value {
  return isContainer(value) ? { items: [], element: anyElement(value), taints: value.taints } : value;
}

export function slice(value: Value, from: Value | undefined, to: Value | undefined): Value {
  const [start, end] = [from?.constant, to ? to.constant : null];
  const isKnown = typeof start === "number" && (typeof end === "number" || end === null);
  if (isKnown && typeof value.constant === "string")
    return { constant: value.constant.slice(start, end ?? undefined), soft: value.soft };
  if (isKnown && value.items && !value.element) return { items: value.items.slice(start, end ?? undefined) };
  if (isContainer(value)) return unordered(value);
  return { taints: cutShort(value.taints, to), shape: value.taints ? undefined : shapeOf(value) };
}

function equality(left: Value, right: Value): Value {
  if (left.constant !== undefined && right.constant !== undefined && typeof left.constant === typeof right.constant) {
    return { constant: left.constant === right.constant, soft: left.soft || right.soft };
  }
  const [tested, against] = left.constant === undefined ? [left, right] : [right, left];
  if ((tested.ifTrue || tested.ifFalse) && against.constant !== undefined) {
    // `found == -1`, `match == null` and `error == nil` are all ways to write "not".
    if (against.constant === true) return { ...tested, taints: undefined };
    if (against.constant === -1 || against.constant === null || against.constant === false) return negate(tested);
    if (against.constant === 0 && tested.name !== "position") return negate(tested);
  }
  if (against.constant === 0 && tested.name === "position")
    return { ...HARMLESS, ifTrue: tested.element?.ifTrue, ifFalse: tested.element?.ifFalse };
  return equalityVerdict(left, right);
}

function membership(needle: Value, haystack: Value): Value {
  if (typeof needle.constant === "string" && typeof haystack.constant === "string") {
    return { constant: haystack.constant.includes(needle.constant), soft: needle.soft || haystack.soft };
  }
  // `"error" in result`
  const field = typeof needle.constant === "string" ? haystack.fields?.get(needle.constant) : undefined;
  if (field?.ifFalse && !haystack.taints) return { ...HARMLESS, ifTrue: field.ifTrue, ifFalse: field.ifFalse };
  return membershipVerdict(needle, haystack);
}

function binary(operator: string, left: Value, right: Value): Value {
  if (typeof left.constant === "number" && typeof right.constant === "number" && ARITHMETIC[operator]) {
    return { constant: ARITHMETIC[operator](left.constant, right.constant), soft: left.soft || right.soft };
  }
  const limited = lengthVerdict(operator, left, right);
  if (limited) return limited;
  switch (operator) {
    case "==":
      return equality(left, right);
    case "!=":
      return negate(equality(left, right));
    case "in":
      return membership(left, right);
    case "+":
      if (left.items) return extended(left, right);
      return right.items ? extended({ items: [], element: elementOf(left) }, right) : concatenate([left, right]);
    case "%":
      return left.shape === "0" || typeof left.constant === "number"
        ? numberFrom([left, right])
        : format(left, right.items ?? [right], right.fields);
    case "|":
      return isContainer(left) || left.name || left.class ? join(left, right) : numberFrom([left, right]);
    case "-":
    case "<=":
      // Sets: nothing is left over, or all are among the others.
      if (left.items && isTrusted(right)) {
        const isAmong = membershipVerdict(elementOf(left), right);
        return operator === "-" ? { ...left, ifFalse: isAmong.ifTrue } : isAmong;
      }
      break;
    case "*":
      if (left.items || typeof left.constant === "string")
        return left.items ? unordered(left) : { shape: left.constant as string };
      break;
    case ">":
    case ">=":
    case "<":
      if (left.name === "position" && right.constant === (operator === ">" ? -1 : 0))
        return operator === "<" ? negate(left) : left;
      // Text that gives a number above zero is a number.
      if (left.ifTrue && left.shape === "0" && operator === ">" && right.constant === 0 && left.name !== "size")
        return { ...HARMLESS, ifTrue: left.ifTrue };
      if (left.name === "size" && operator === ">" && right.constant === 0) return left;
  }
  return numberFrom([left, right]);
}

/** Go: one of a call's several results. After the first, a library returns a flag or an error. */
function resultAt(value: Value, position: number): Value {
  if (value.name !== "results") return position === 0 ? value : { ifTrue: value.ifTrue };
  return value.items?.[position] ?? UNKNOWN;
}

/** One of a few fixed strings or patterns stands for them all, for `if sign in text` to see what is refused. */
function constantChoices({ constant, items }: Value): Value | undefined {
  if (typeof constant === "string") return { shape: constant };
  if (!items?.length || items.length > MAX_ITEMS) return undefined;
  if (items.every(({ regex }) => regex !== undefined)) return { regex: items.map(({ regex }) => regex).join("|") };
  return items.every((item) => typeof item.constant === "string") ? { shape: items.map(shapeOf).join(OR) } : undefined;
}

export function applyOperator(operator: string, operands: Value[]): Value {
  const [first = UNKNOWN, second, third] = operands;
  switch (operator) {
    case "opaque":
      return UNKNOWN;
    case "number":
      // `~text.indexOf(sign)` is true where the sign is found.
      return first.name === "position" && !second ? { ...first, name: undefined } : numberFrom(operands);
    case "not":
      return negate(asCondition(first));
    case "typeof":
      return { name: "typeof", shape: "0", taints: first.taints };
    case "element":
      return { ...elementOf(first), ...constantChoices(first) };
    case "iterable":
      return iterable(first);
    case "key":
      return keyOf(first);
    case "results":
      return { name: "results", items: operands };
    case "result":
      return resultAt(first, Number(second?.constant));
    case "segments":
      return first.taints && !isContainer(first) ? { taints: segmentsOf(first.taints) } : first;
    case "unordered":
      return unordered(first);
    case "slice":
      return slice(first, second, third);
    default:
      return operands.reduce((left, right) => binary(operator, left, right));
  }
}

/** Any one key of a collection: the keys of input are input too. */
export function keyOf(value: Value): Value {
  if (value.taints)
    return { taints: value.taints.map((taint) => ({ ...taint, id: `${taint.id}.<key>`, whole: false })) };
  return value.keys ?? (value.fields && !value.element ? HARMLESS : UNKNOWN);
}

/** Python: to go through a dictionary is to go through its keys. */
export function iterable(value: Value): Value {
  const isDictionary = value.fields ? !value.items && !value.instanceOf : value.taints?.every(({ whole }) => whole);
  return isDictionary ? { items: [], element: keyOf(value) } : value;
}
