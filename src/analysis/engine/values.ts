import type { ClassIr, FunctionIr, Literal } from "../ir.ts";
import { joinImplied } from "./implied.ts";
import type { Module, Scope } from "./state.ts";
import { asAnything, type Check, cleared, clearedBy, partOf, type Taint, unite } from "./taint.ts";
import { asFallback } from "./unparsed.ts";

/** What the engine knows of a value. Never changed in place. */
export interface Value {
  /** Where it comes from, as rules spell it: `sqlite3.connect().cursor()`; `$db.query` below an unknown `db`. */
  name?: string;
  constant?: Literal;
  /** Other code may have changed the constant since, so no branch is ruled out by it. */
  soft?: boolean;
  /** Its text, with HOLE for each unknown part. */
  shape?: string;
  regex?: string;
  taints?: Taint[];
  /** The first items of a list, the entries of a record, and whatever else either holds. */
  items?: Value[];
  fields?: ReadonlyMap<string, Value>;
  element?: Value;
  /** Any one of a record's keys that are not constant. */
  keys?: Value;
  /** Text that grows in place, like a StringBuilder. */
  buffer?: boolean;
  closure?: Closure;
  /** The function that a decorator made this one from. */
  wrapped?: Closure;
  /** The object on which `closure` was looked up. */
  self?: Value;
  class?: Class;
  instanceOf?: Class;
  imported?: { from: string; specifier: string; paths: string[] };
  /** Settings that earlier calls made on it, named by the language's model. */
  marks?: string[];
  /** What is known of the input when this value is true, and when it is false. */
  ifTrue?: Check[];
  ifFalse?: Check[];
  /** It looks true, as an error does. False once it may be something that does not. */
  truthy?: boolean;
  /** It is an object for certain, so a branch for its absence is not taken. */
  present?: boolean;
  /** A check on this value speaks for the input's hazards only as far as these: it is the host of a URL. */
  speaksFor?: number;
}

export interface Closure {
  fn: FunctionIr;
  scope: Scope;
  module: Module;
  owner?: Class;
}

export interface Class {
  node: ClassIr;
  scope: Scope;
  module: Module;
  bases: Value[];
  members: Map<string, Value>;
}

export const HOLE = "\0";
export const UNKNOWN: Value = {};
/** A number, or anything else that cannot carry an injection. */
export const HARMLESS: Value = { shape: "0" };

/** Rules match patterns against text, so they are shown no more than this. */
export const MAX_TEXT = 2000;
const MAX_JOIN_DEPTH = 4;
const NO_TAINTS: Taint[] = [];

export function shapeOf(value: Value | undefined): string {
  return value?.constant !== undefined ? String(value.constant).slice(0, MAX_TEXT) : (value?.shape ?? HOLE);
}

export function truthOf({ constant, soft, present }: Value): boolean | undefined {
  return constant === undefined || soft ? present : Boolean(constant);
}

export const isContainer = (value: Value): boolean => Boolean(value.items ?? value.fields ?? value.element);

function contents({ items = [], fields, element }: Value): Value[] {
  return [...items, ...(fields?.values() ?? []), ...(element ? [element] : [])];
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

export function mapTaints(
  value: Value,
  change: (taints: Taint[] | undefined) => Taint[] | undefined,
  depth = 0,
): Value {
  if (taintsIn(value).length === 0) return value;
  if (depth > MAX_JOIN_DEPTH) return { name: value.name, taints: change(taintsIn(value)) };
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
  return mapTaints(value, (taints) => cleared(taints, ({ id }) => clearedBy(checks, id)));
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
    imported: first.imported ?? second.imported,
    marks:
      first.marks && second.marks ? [...new Set([...first.marks, ...second.marks])] : (first.marks ?? second.marks),
    ...joinImplied(first, second),
    speaksFor: first.speaksFor ?? second.speaksFor,
  };
  if (!isContainer(first) && !isContainer(second)) return joined;
  if (depth >= MAX_JOIN_DEPTH) return { ...joined, taints: taintsOfAll([first, second]) };
  return Object.assign(joined, joinContents(first, second, depth + 1));
}
