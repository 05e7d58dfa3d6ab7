import { checksOn } from "../../../analysis/engine/guards.ts";
import type { Behaviour, Caller } from "../../../analysis/engine/model.ts";
import { type Check, hazards } from "../../../analysis/engine/taint.ts";
import { parsedFrom } from "../../../analysis/engine/unparsed.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { shapeOf, UNKNOWN } from "../../../analysis/engine/values.ts";
import { ANYTHING, KEEPS_OTHER_KEYS, type Parsed, parse, SHAPE, type STEPS } from "./parsing.ts";

const record = (entries: Record<string, Value | undefined>): Value => ({
  fields: new Map(Object.entries(entries).map(([key, value]) => [key, value ?? UNKNOWN])),
});

const parsedAt = ({ receiver = UNKNOWN, args: [input = UNKNOWN] }: CallSite, call: Caller): Parsed => {
  const parsed = parse(receiver, input, call);
  const { value, checks } = parsedFrom(parsed.value, input);
  return { value, checks: [...(checksOn(input, hazards("nosql")) ?? []), ...parsed.checks, ...checks] };
};

function parsedOrThrown(site: CallSite, call: Caller, ensure: (checks: Check[]) => void): Value {
  const { value, checks } = parsedAt(site, call);
  ensure(checks);
  return value;
}

function outcome(site: CallSite, call: Caller): Value {
  const { value, checks } = parsedAt(site, call);
  return record({ data: value, value, success: { ifTrue: checks }, error: { ifFalse: checks } });
}

function withStep(schema: Value, name: keyof typeof STEPS, given: Value[]): Value {
  return { ...schema, items: [...(schema.items ?? []), { name, items: given }], present: true };
}

/** The schema of an object with these keys. */
export const objectSchema = (shape: Value): Value => ({ ...record({ [SHAPE]: shape }), present: true });

function withKeys({ receiver, args: [added] }: CallSite): Value {
  const [own, other] = [receiver, added].map((each) => each?.fields?.get(SHAPE)?.fields);
  // `merge` takes a schema, and the others take its keys.
  const isSchema = added?.name !== undefined && other !== undefined;
  const fields = new Map([...(own ?? []), ...((isSchema ? other : added?.fields) ?? [])]);
  const isOpen = !own && !added?.fields;
  return { ...objectSchema({ fields }), items: receiver?.items, marks: isOpen ? [KEEPS_OTHER_KEYS] : undefined };
}

/** A list that is not written out may hold any schema. */
function membersOf(args: Value[]): Value[] {
  const list = args.find(({ items, name }) => items && !name);
  if (list) return [...(list.items ?? []), ...(list.element ? [list.element] : [])];
  return args.filter(({ constant }) => constant === undefined);
}

const step = (name: keyof typeof STEPS): Behaviour => ({
  result: ({ receiver = UNKNOWN, args }) => withStep(receiver, name, args.slice(0, 1)),
});
const composite = (name: keyof typeof STEPS, given: (site: CallSite) => Value[]): Behaviour => ({
  result: (site) => withStep(ANYTHING, name, given(site)),
});
const withReceiver = ({ receiver = UNKNOWN, args }: CallSite): Value[] => [receiver, ...args];
const schemasIn = ({ args }: CallSite): Value[] => args.filter(({ name, fields }) => name || !fields);

export function isNarrowJson({ fields }: Value): boolean {
  return (
    /^(integer|number|boolean)$/.test(shapeOf(fields?.get("type"))) ||
    /^(uuid|date|date-time|ipv[46]|hostname)$/.test(shapeOf(fields?.get("format"))) ||
    ["enum", "pattern"].some((key) => fields?.has(key))
  );
}

const NARROW_JSON = record({ enum: UNKNOWN });

/** A schema keeps its keys, its `element` and, as `items`, its later steps, for parsing to go through. */
export const SCHEMA_SUMMARIES: Record<string, Behaviour> = {
  "schema-object": { result: withKeys },
  "schema-loose-object": { result: (site) => ({ ...withKeys(site), marks: [KEEPS_OTHER_KEYS] }) },
  "schema-loosened": { result: ({ receiver }) => ({ ...receiver, marks: [KEEPS_OTHER_KEYS] }) },
  "schema-array": { result: ({ receiver, args }) => ({ element: args[0] ?? receiver, present: true }) },
  "schema-union": composite("union", ({ args }) => membersOf(args)),
  "schema-or": composite("union", withReceiver),
  "schema-intersection": composite("intersection", schemasIn),
  "schema-and": composite("intersection", withReceiver),
  "schema-record": composite("record", schemasIn),
  "schema-tuple": composite("tuple", schemasIn),
  "schema-bare-transform": composite("transform", schemasIn),
  "schema-preprocess": {
    result: ({ args }) => withStep(withStep(ANYTHING, "transform", args.slice(0, 1)), "pipe", args.slice(1)),
  },
  "schema-pattern": step("pattern"),
  "schema-refine": step("refine"),
  "schema-super-refine": step("superRefine"),
  "schema-transform": step("transform"),
  "schema-pipe": step("pipe"),
  "schema-parse": { result: parsedOrThrown },
  "schema-outcome": { result: outcome },
  "hono-validator": { result: ({ args: [target, schema] }) => objectSchema(record({ [shapeOf(target)]: schema })) },
  "procedure-input": { result: ({ args: [schema] }) => record({ schema }) },
  "json-object": { result: ({ args }) => record({ properties: args[0] }) },
  "json-narrow": { result: () => NARROW_JSON },
  "json-union": { result: ({ args }) => (args[0]?.items?.every(isNarrowJson) ? NARROW_JSON : UNKNOWN) },
};
