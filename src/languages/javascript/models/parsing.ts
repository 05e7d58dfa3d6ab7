import { isMarked } from "../../../analysis/conditions.ts";
import { matchVerdict } from "../../../analysis/engine/guards.ts";
import type { Caller } from "../../../analysis/engine/model.ts";
import { elementOf, keyOf } from "../../../analysis/engine/operators.ts";
import { type Check, cleared, commonChecks, hazards, INPUT, partOf } from "../../../analysis/engine/taint.ts";
import type { Value } from "../../../analysis/engine/value.ts";
import { afterChecks, HARMLESS, joinAll, taintsIn } from "../../../analysis/engine/values.ts";

/** The types and steps that leave no room for free text. One that is not listed narrows nothing. */
const NARROW =
  /\.(number|int(32|64|eger)?|float(32|64)|bigint|bool(ean)?|stringbool|date|enum|nativeEnum|literal|keyof|null|undefined|void|never|nan|forbidden|valid|equal|oneOf|[ug]uid(v\d)?|cuid2?|k?suid|ulid|nanoid|ip(v[46])?|cidr(v[46])?|hostname|domain|datetime|time|duration|isoDate|alphanum|hex|token|base64(url)?|jwt|e164|creditCard)\(\)/;
/** An address may hold an apostrophe. */
const LEFT_IN_EMAIL = hazards("sql", "xpath");

/** The schema that passes everything as it is, for steps to be added to. */
export const ANYTHING: Value = { name: "zod.anything()" };
/** The field in which an object's schema keeps those of its keys, as in Zod itself. */
export const SHAPE = "shape";
/** The mark of an object's schema that keeps the keys which it does not list. */
export const KEEPS_OTHER_KEYS = "keeps other keys";
/** What a refinement reports its complaints to. */
const ISSUES = "zod.context";

/** What comes out of a schema, and what holds of the input if anything does. */
export interface Parsed {
  value: Value;
  checks: Check[];
}

/** A check for each hazard that none of `output` has left. */
export function lostIn(output: Value, id: string): Check {
  return { id, clears: taintsIn(output).reduce((bits, { live }) => bits & ~live, INPUT) };
}

/** For a schema whose parts have no id of their own in the input. */
const asWhole = (value: Value, input: Value): Parsed => ({
  value,
  checks: taintsIn(input).map(({ id }) => lostIn(value, id)),
});

const partAt = (input: Value, key: string): Value =>
  input.fields?.get(key) ?? input.items?.[Number(key)] ?? input.element ?? { taints: partOf(input.taints, key) };

function asLeaf(name: string, input: Value): Value {
  if (NARROW.test(name)) return HARMLESS;
  const text = /\.(string|url|email)\(/.test(name);
  const gone = name.includes(".email()") ? INPUT & ~LEFT_IN_EMAIL : hazards("nosql");
  return { taints: cleared(taintsIn(input), gone)?.map((taint) => ({ ...taint, whole: false, text })) };
}

function byType(schema: Value, input: Value, call: Caller): Parsed {
  const { element, name = "" } = schema;
  const shape = schema.fields?.get(SHAPE)?.fields;
  if (element) {
    const { value, checks } = parse(element, input.element ?? input, call);
    return { value: { items: [], element: value }, checks };
  }
  if (name === ANYTHING.name) return { value: input, checks: [] };
  if (!shape) return asWhole(asLeaf(name, input), input);
  const parts = [...shape].map(([key, field]) => ({ key, ...parse(field, partAt(input, key), call) }));
  const others = isMarked(schema, KEEPS_OTHER_KEYS) ? cleared(input.taints, hazards("nosql")) : undefined;
  return {
    value: { fields: new Map(parts.map(({ key, value }) => [key, value])), taints: others },
    checks: parts.flatMap(({ checks }) => checks),
  };
}

/** A step of a schema: what it was given, and the value so far. */
type Step = (given: Value[], input: Value, call: Caller) => Parsed;

const checked = (input: Value, checks: Check[] = []): Parsed => ({ value: afterChecks(input, checks), checks });

const union: Step = (members, input, call) => {
  const each = members.map((member) => parse(member, input, call));
  return {
    value: joinAll(each.map(({ value }) => value)) ?? input,
    checks: each.map(({ checks }) => checks).reduce(commonChecks, each[0]?.checks ?? []),
  };
};

const intersection: Step = (members, input, call) => {
  const each = members.map((member) => parse(member, input, call));
  return checked(
    joinAll(each.map(({ value }) => value)) ?? input,
    each.flatMap(({ checks }) => checks),
  );
};

const record: Step = ([first = ANYTHING, second], input, call) => {
  // Given one schema, it is that of the values, and the keys are any text.
  const keys = parse(second ? first : ANYTHING, keyOf(input), call).value;
  return asWhole({ fields: new Map(), keys, element: parse(second ?? first, elementOf(input), call).value }, input);
};

const tuple: Step = ([members, rest], input, call) => {
  const items = members?.items?.map((member, at) => parse(member, partAt(input, String(at)), call).value);
  return asWhole(items ? { items, element: rest && parse(rest, elementOf(input), call).value } : input, input);
};

export const STEPS = {
  union,
  intersection,
  record,
  tuple,
  pipe: ([next = ANYTHING], input, call) => parse(next, input, call),
  pattern: ([pattern], input) => checked(input, matchVerdict(pattern, input, "none").ifTrue),
  refine: ([test = HARMLESS], input, call) => checked(input, call(test, [input]).ifTrue),
  // `superRefine` answers nothing: it passes what it returns from without a complaint.
  superRefine: ([test = HARMLESS], input, call) => checked(input, call(test, [input, { name: ISSUES }]).ifFalse),
  transform: ([change = HARMLESS], input, call) => ({ value: call(change, [input, { name: ISSUES }]), checks: [] }),
} satisfies Record<string, Step>;

/** Free text is still input, and anything narrower is not. The functions in a schema's steps are read, not believed. */
export function parse(schema: Value, input: Value, call: Caller): Parsed {
  let { value, checks } = byType(schema, input, call);
  for (const { name = "", items = [] } of schema.items ?? []) {
    if (taintsIn(value).length === 0 || !Object.hasOwn(STEPS, name)) break;
    const next: Parsed = STEPS[name as keyof typeof STEPS](items, value, call);
    [value, checks] = [next.value, [...checks, ...next.checks]];
  }
  return { value, checks };
}
