import { wordsIn } from "../../../analysis/conditions.ts";
import { checksOn } from "../../../analysis/engine/guards.ts";
import type { Behaviour, Caller, CallSite } from "../../../analysis/engine/model.ts";
import { type Check, hazards, INPUT, newTaint } from "../../../analysis/engine/taint.ts";
import { parsedFrom } from "../../../analysis/engine/unparsed.ts";
import { isContainer, shapeOf, UNKNOWN, type Value } from "../../../analysis/engine/values.ts";
import { childrenOf, type Ir } from "../../../analysis/ir.ts";
import { ISSUES, LOOSE_STEPS, lostIn, type Parsed, parse } from "./parsing.ts";

const LIBRARY = "{zod,joi,@hapi/joi,yup}*";
const TYPEBOX = "{@sinclair/typebox,typebox,@fastify/type-provider-typebox}*";
const NARROWING_STEP =
  /^(is(Int|Float|Numeric|Decimal|Boolean|UUID|In|Alpha|Alphanumeric|MongoId|IP|FQDN|ISO8601)|to(Int|Float|Boolean)|matches)$/;
const NEEDS_OBJECT = hazards("nosql", "prototype");
const PARTS = { params: "request.params", query: "request.query", querystring: "request.query", body: "request.body" };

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

const ANYTHING: Value = { name: "zod.any()" };

function withStep(schema: Value, name: string, given: Value | undefined): Value {
  return { ...schema, items: [...(schema.items ?? []), { name, element: given }] };
}

const isComposite = ({ receiver = UNKNOWN }: CallSite): boolean => isContainer(receiver);
const withFields = ({ receiver, args }: CallSite): Value => ({
  fields: new Map([...(receiver?.fields ?? []), ...(args[0]?.fields ?? [])]),
  items: receiver?.items,
  present: true,
});

/** A schema keeps its `fields`, its `element` and, as `items`, its later steps, for parsing to go through. */
export const SCHEMA_BEHAVIOURS: [string, Behaviour][] = [
  [`${LIBRARY}.{object,strictObject,looseObject,extend,merge,keys,shape}`, { result: withFields }],
  [
    `${LIBRARY}.{array,items,of}`,
    { result: ({ receiver, args }) => ({ element: args[0] ?? receiver, present: true }) },
  ],
  ["zod*.{intersection,union,discriminatedUnion,and,or,record,tuple}", { result: () => ({ present: true }) }],
  [
    `${LIBRARY}.{strict,strip,passthrough,partial,pick,omit,unknown,${LOOSE_STEPS.replaceAll("|", ",")}}`,
    { result: ({ receiver }) => receiver ?? UNKNOWN, when: isComposite },
  ],
  ["{zod,zod/v4,zod.z,zod/v4.z}.transform", { result: ({ args }) => withStep(ANYTHING, "transform", args[0]) }],
  ...["refine", "superRefine", "transform", "pipe"].map((step): [string, Behaviour] => [
    `zod*.${step}`,
    { result: ({ receiver = UNKNOWN, args }) => withStep(receiver, step, args[0]) },
  ]),
  ["zod*.preprocess", { result: ({ args }) => withStep(withStep(ANYTHING, "transform", args[0]), "pipe", args[1]) }],
  [`${ISSUES}.{addIssue,issues.push}`, { exits: true }],
  [`${LIBRARY}.{parse,parseAsync,validateAsync,validateSync} yup*.validate`, { result: parsedOrThrown }],
  ["zod*.{safeParse,safeParseAsync} {joi,@hapi/joi}*.validate", { result: outcome }],
  ["@hono/zod-validator.zValidator", { result: ({ args: [target, schema] }) => record({ [shapeOf(target)]: schema }) }],
  // TypeBox builds JSON Schema.
  [`${TYPEBOX}.Object`, { result: ({ args }) => record({ properties: args[0] }) }],
  [`${TYPEBOX}.{Integer,Number,Boolean,Literal,Enum}`, { result: () => record({ enum: UNKNOWN }) }],
  [
    `${TYPEBOX}.Union`,
    { result: ({ args }) => (args[0]?.items?.every(isNarrowJson) ? record({ enum: UNKNOWN }) : UNKNOWN) },
  ],
  [`${TYPEBOX}.{String,Optional}`, { wraps: true }],
];

function isNarrowJson({ fields }: Value): boolean {
  return (
    /^(integer|number|boolean)$/.test(shapeOf(fields?.get("type"))) ||
    /^(uuid|date|date-time|ipv[46]|hostname)$/.test(shapeOf(fields?.get("format"))) ||
    ["enum", "pattern"].some((key) => fields?.has(key))
  );
}

function checksFrom(id: string, output: Value): Check[] {
  if (output.element) return checksFrom(id, output.element);
  return output.fields
    ? [...output.fields].flatMap(([key, field]) => checksFrom(`${id}.${key}`, field))
    : [lostIn(output, id)];
}

/** A check for each part of the input `id` that a schema narrows, found by passing it a stand-in. */
function schemaChecks(id: string, schema: Value, call: Caller): Check[] {
  const standIn = { ...newTaint(id, INPUT, { file: "", line: 0, note: "" }), standIn: true };
  return checksFrom(id, parse(schema, { taints: [standIn] }, call).value);
}

/** Hono hands a handler only what a validator passed, so all but a Zod schema's free text is taken for narrow. */
function honoChecks({ args }: CallSite, call: Caller): Check[] {
  const validators = args.filter(({ name }) => name?.endsWith("zValidator()"));
  const id = "request.valid()";
  return validators.length > 0 ? validators.flatMap((each) => schemaChecks(id, each, call)) : [{ id, clears: INPUT }];
}

function fastifyChecks({ args }: CallSite, call: Caller): Check[] {
  const schemas = args.find(({ fields }) => fields?.has("schema"))?.fields?.get("schema")?.fields;
  return Object.entries(PARTS).flatMap(([part, id]) => {
    const schema = schemas?.get(part);
    if (schema?.name?.startsWith("zod")) return schemaChecks(id, schema, call);
    return [...(schema?.fields?.get("properties")?.fields ?? [])]
      .filter(([, field]) => isNarrowJson(field))
      .map(([key]) => ({ id: `${id}.${key}`, clears: INPUT }));
  });
}

/** express-validator's `param("id").isInt()`. */
function chainChecks(node: Ir, isNarrowed = false): Check[] {
  if (node.kind !== "call") return node.kind === "list" ? node.items.flatMap((item) => chainChecks(item)) : [];
  if (node.callee.kind === "member")
    return chainChecks(node.callee.object, isNarrowed || NARROWING_STEP.test(node.callee.name));
  const [field] = node.args;
  return isNarrowed && field?.kind === "literal"
    ? Object.values(PARTS).map((id) => ({ id: `${id}.${field.value}`, clears: INPUT }))
    : [];
}

/** What the validation in front of a route's handler makes sure of. */
export function routeChecks(route: CallSite, call: Caller): Check[] {
  const middleware = childrenOf(route.node)
    .slice(1)
    .filter(({ kind }) => kind !== "function");
  // Whatever its schema, a validator refuses an object where text belongs.
  const isValidated = middleware.some(
    (node) =>
      node.kind !== "member" && wordsIn(node).some((word) => /valid|celebrate|schema|^is(String|Email)$/i.test(word)),
  );
  const typed = isValidated
    ? [
        { id: "request", clears: NEEDS_OBJECT },
        { id: "maybeRequest", clears: NEEDS_OBJECT },
      ]
    : [];
  return [
    ...typed,
    ...honoChecks(route, call),
    ...fastifyChecks(route, call),
    ...middleware.flatMap((node) => chainChecks(node)),
  ];
}
