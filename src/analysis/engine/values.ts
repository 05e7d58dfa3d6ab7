import { joinImplied } from "./implied.ts";
import { asAnything, type Check, checked, clearedBy, hazards, partOf, type Taint, unite } from "./taint.ts";
import { asFallback } from "./unparsed.ts";
import type { Value } from "./value.ts";

export const HOLE = "\0";
export const UNKNOWN: Value = {};
/** A number, or anything else that cannot carry an injection. */
export const HARMLESS: Value = { shape: "0" };

/** Rules match patterns against text, so they are shown no more than this. */
export const MAX_TEXT = 2000;
/** How many functions one call may reach. */
export const MAX_CHOICES = 40;
const MAX_JOIN_DEPTH = 4;
const NO_TAINTS: Taint[] = [];

export function shapeOf(value: Value | undefined): string {
  return value?.constant !== undefined ? String(value.constant).slice(0, MAX_TEXT) : (value?.shape ?? HOLE);
}

export function truthOf({ constant, soft, present }: Value): boolean | undefined {
  return constant === undefined || soft ? present : Boolean(constant);
}

export const isContainer = (value: Value): boolean => Boolean(value.items ?? value.fields ?? value.element);

export function contents({ items = [], fields, element }: Value): Value[] {
  return [...items, ...(fields?.values() ?? []), ...(element ? [element] : [])];
}

/** Whether a value, or one near its surface, passes a test. */
export function someWithin(value: Value | undefined, test: (part: Value) => boolean, depth = 2): boolean {
  if (!value) return false;
  if (test(value) || value.choices?.some(test)) return true;
  const isSmall = (value.fields?.size ?? 0) + (value.items?.length ?? 0) <= MAX_CHOICES;
  return (
    depth > 0 && isSmall && isContainer(value) && contents(value).some((part) => someWithin(part, test, depth - 1))
  );
}

const deepTaints = new WeakMap<Value, Taint[]>();

/** The taints of a value and of all that it holds. */
export function taintsIn(value: Value | undefined): Taint[] {
  if (!value || !isContainer(value)) return value?.taints ?? NO_TAINTS;
  let taints = deepTaints.get(value);
  if (!taints) {
    const parts = [...contents(value), value.keys];
    taints = parts.reduce((all, part) => unite(all, asAnything(taintsIn(part))) ?? all, value.taints ?? NO_TAINTS);
    deepTaints.set(value, taints);
  }
  return taints;
}

export function taintsOfAll(values: (Value | undefined)[]): Taint[] | undefined {
  const all = values.reduce<Taint[]>((taints, value) => unite(taints, taintsIn(value)) ?? taints, NO_TAINTS);
  return all.length > 0 ? all : undefined;
}

/**
 * The input of an object whose fields are no longer told apart. Which field held it is then a guess, and stored input
 * is dropped: reading a column finds it again.
 */
export function flattened(value: Value): Taint[] | undefined {
  if (!value.fields) return taintsOfAll([value]);
  const inner = taintsIn({ ...value, taints: undefined }).filter(({ kind }) => kind !== "stored");
  const guessed = inner.map((taint) => ({
    ...taint,
    live: taint.live & ~hazards("traced"),
    sealed: Boolean(value.instanceOf) || taint.sealed,
  }));
  return unite(value.taints, guessed.length > 0 ? guessed : undefined);
}

export function mapTaints(
  value: Value,
  change: (taints: Taint[] | undefined) => Taint[] | undefined,
  depth = 0,
): Value {
  if (taintsIn(value).length === 0) return value;
  if (depth > MAX_JOIN_DEPTH)
    return { name: value.name, instanceOf: value.instanceOf, taints: change(flattened(value)) };
  const inner = (part: Value): Value => mapTaints(part, change, depth + 1);
  const { items, fields, element, keys } = value;
  const taints = change(value.taints);
  return {
    ...value,
    taints,
    shape: taints || isContainer(value) ? value.shape : shapeOf(value).replaceAll(HOLE, "0"),
    items: items?.map(inner),
    fields: fields && new Map([...fields].map(([key, field]) => [key, inner(field)])),
    element: element && inner(element),
    keys: keys && inner(keys),
  };
}

export function afterChecks(value: Value, checks: Check[]): Value {
  if (checks.length === 0 || !taintsIn(value).some(({ id, live }) => live & clearedBy(checks, id))) return value;
  return mapTaints(value, (taints) => {
    const left = taints?.flatMap((taint) => checked(taint, checks) ?? []);
    return left?.length ? left : undefined;
  });
}

const elements = new WeakMap<Value, Value | undefined>();

/** Any one of the things that a container holds. */
export function anyElement(value: Value): Value | undefined {
  if (!isContainer(value)) return undefined;
  if (!elements.has(value)) elements.set(value, joinAll(contents(value)));
  return elements.get(value);
}

export function joinAll(values: (Value | undefined)[], depth = 0): Value | undefined {
  return values.reduce((all, value) => (all && value ? join(all, value, depth) : (all ?? value)), undefined);
}

function joinShapes(first: Value, second: Value): string | undefined {
  if (first.constant === null || second.constant === null) return shapeOf(first.constant === null ? second : first);
  if (Boolean(first.taints) !== Boolean(second.taints)) return shapeOf(first.taints ? first : second);
  const [one, other] = [shapeOf(first), shapeOf(second)];
  if (one.includes(HOLE) !== other.includes(HOLE)) return one.includes(HOLE) ? one : other;
  return other.startsWith(one) ? other : one;
}

/** A field that `other` does not list. There it is a part of the input, if `other` is input, or else absent. */
function orMissing(field: Value, key: string, other: Value, depth: number): Value {
  if (other.taints && !field.closure) return join(field, { taints: partOf(other.taints, key) }, depth);
  const absent = { constant: null, ifFalse: other.constant === null ? other.ifFalse : other.ifTrue };
  return { ...field, ...joinImplied(field, other.fields || other.constant === null ? absent : UNKNOWN) };
}

function joinFields(first: Value, second: Value, depth: number): Map<string, Value> {
  const fields = new Map<string, Value>();
  for (const [key, field] of first.fields ?? []) {
    const twin = second.fields?.get(key);
    fields.set(key, twin ? join(field, twin, depth) : orMissing(field, key, second, depth));
  }
  for (const [key, field] of second.fields ?? [])
    if (!fields.has(key)) fields.set(key, orMissing(field, key, first, depth));
  return fields;
}

function joinContents(first: Value, second: Value, depth: number): Value {
  const [these = [], those = []] = [first.items, second.items];
  const shared =
    first.items && second.items ? Math.min(these.length, those.length) : Math.max(these.length, those.length);
  const items = Array.from({ length: shared }, (_, at) => joinAll([these[at], those[at]], depth) ?? UNKNOWN);
  const fields = first.fields === second.fields ? first.fields : joinFields(first, second, depth);
  const element = joinAll([first.element, second.element, ...these.slice(shared), ...those.slice(shared)], depth);
  const keys = joinAll([first.keys, second.keys], depth);
  return { items: first.items || second.items ? items : undefined, fields, element, keys };
}

/** What calling a value, or a method of it, depends on. */
function choicesIn(value: Value): Value[] | undefined {
  const { choices, closure, wrapped, self, instanceOf, exact, name } = value;
  if (choices) return choices;
  if (closure) return [{ closure, wrapped, self, name }];
  if (value.class) return [{ class: value.class, name }];
  if (instanceOf) return [{ instanceOf, exact }];
  return name && !/[$(]/.test(name) && !value.taints ? [{ name }] : undefined;
}

function joinChoices(first: Value, second: Value): Value[] | undefined {
  const these = choicesIn(first);
  const those = these && choicesIn(second);
  if (!these || !those) return first.choices ?? second.choices;
  const idOf = ({ closure, class: of, instanceOf, name }: Value): unknown => closure?.fn ?? of ?? instanceOf ?? name;
  const added = those.filter((each) => !these.some((other) => idOf(other) === idOf(each)));
  return added.length > 0 && these.length < MAX_CHOICES ? [...these, ...added].slice(0, MAX_CHOICES) : first.choices;
}

/** A value that may be either. */
export function join(one: Value, other: Value, depth = 0): Value {
  if (one === other) return one;
  const [first, second] = [asFallback(one, other), asFallback(other, one)];
  const isSame = first.constant !== undefined && first.constant === second.constant;
  const joined: Value = {
    name: first.name?.startsWith("$") ? (second.name ?? first.name) : (first.name ?? second.name),
    constant: isSame ? first.constant : undefined,
    soft: first.soft || second.soft,
    shape: joinShapes(first, second),
    taints: unite(first.taints, second.taints),
    buffer: first.buffer ?? second.buffer,
    closure: first.closure ?? second.closure,
    self: first.closure ? first.self : second.self,
    class: first.class ?? second.class,
    instanceOf: first.instanceOf ?? second.instanceOf,
    exact: first.instanceOf && second.instanceOf ? first.exact && second.exact : (first.exact ?? second.exact),
    choices: joinChoices(first, second),
    table: first.table ?? second.table,
    imported: first.imported ?? second.imported,
    marks:
      first.marks && second.marks ? [...new Set([...first.marks, ...second.marks])] : (first.marks ?? second.marks),
    ...joinImplied(first, second),
    speaksFor: first.speaksFor ?? second.speaksFor,
  };
  if (!isContainer(first) && !isContainer(second)) return joined;
  if (depth >= MAX_JOIN_DEPTH) return { ...joined, taints: unite(flattened(first), flattened(second)) };
  return Object.assign(joined, joinContents(first, second, depth + 1));
}
