import { childrenOf, type Ir } from "../../../languages/ir.ts";
import { wordsIn } from "../conditions.ts";
import type { Behaviour, Site } from "../engine/model.ts";
import { type Check, cleared, hazards, INPUT, partOf } from "../engine/taint.ts";
import { HARMLESS, shapeOf, taintsIn, UNKNOWN, type Value } from "../engine/values.ts";

const LIBRARY = "{zod,joi,@hapi/joi,yup}*";
const TYPEBOX = "{@sinclair/typebox,typebox,@fastify/type-provider-typebox}*";
/** Steps that say nothing of which characters a text may hold. Any other step is taken to narrow it. */
const LOOSE_STEPS =
  "min|max|length|trim|optional|nullable|nullish|nonempty|default|catch|describe|meta|openapi|url|uri|toLowerCase|toUpperCase|lowercase|required|allow|label|messages";
const FREE_TEXT = new RegExp(`\\.(string|url|any|unknown)\\(\\)(\\.(${LOOSE_STEPS})\\(\\))*$`);
const NARROWING_STEP =
  /^(is(Int|Float|Numeric|Decimal|Boolean|UUID|In|Alpha|Alphanumeric|MongoId|IP|FQDN|ISO8601)|to(Int|Float|Boolean)|matches)$/;
const NEEDS_OBJECT = hazards("nosql", "prototype");
const PARTS = { params: "request.params", query: "request.query", querystring: "request.query", body: "request.body" };

const record = (entries: Record<string, Value | undefined>): Value => ({
  fields: new Map(Object.entries(entries).map(([key, value]) => [key, value ?? UNKNOWN])),
});

/** What a schema lets through: free text is still input, and anything narrower is not. */
function parsed(schema: Value | undefined, input: Value = UNKNOWN): Value {
  if (schema?.element) return { items: [], element: parsed(schema.element, input) };
  if (!schema?.fields) return FREE_TEXT.test(schema?.name ?? "") ? { taints: asText(input) } : HARMLESS;
  const part = (key: string): Value => input.fields?.get(key) ?? { taints: partOf(input.taints, key) };
  return { fields: new Map([...schema.fields].map(([key, field]) => [key, parsed(field, part(key))])) };
}

const asText = (input: Value): Value["taints"] =>
  cleared(taintsIn(input), hazards("nosql"))?.map((taint) => ({ ...taint, whole: false }));
const checked = ({ receiver, args }: Site): Value => parsed(receiver, args[0]);
/** What holds of the input itself once the schema has passed it. */
const whenValid = ({ receiver = UNKNOWN, args }: Site): Check[] =>
  (args[0]?.taints ?? []).flatMap(({ id }) => [{ id, clears: hazards("nosql") }, ...schemaChecks(id, receiver)]);
const isComposite = ({ receiver }: Site): boolean => Boolean(receiver?.fields ?? receiver?.element);
const withFields = ({ receiver, args }: Site): Value => ({
  fields: new Map([...(receiver?.fields ?? []), ...(args[0]?.fields ?? [])]),
  present: true,
});

/** A schema keeps its fields and its items, so that parsing can tell which of them are free text. */
export const SCHEMA_BEHAVIOURS: [string, Behaviour][] = [
  [`${LIBRARY}.{object,strictObject,looseObject,extend,merge,keys,shape}`, { result: withFields }],
  [`${LIBRARY}.{array,items,of}`, { result: ({ receiver, args }) => ({ element: args[0] ?? receiver }) }],
  [
    `${LIBRARY}.{strict,strip,passthrough,partial,pick,omit,refine,superRefine,unknown,${LOOSE_STEPS.replaceAll("|", ",")}}`,
    { result: ({ receiver }) => receiver ?? UNKNOWN, when: isComposite },
  ],
  [`${LIBRARY}.{parse,parseAsync,validateAsync,validateSync} yup*.validate`, { result: checked, ensures: whenValid }],
  [
    "zod*.{safeParse,safeParseAsync}",
    {
      result: (site) =>
        record({ data: checked(site), success: { ifTrue: whenValid(site) }, error: { ifFalse: whenValid(site) } }),
    },
  ],
  [
    "{joi,@hapi/joi}*.validate",
    { result: (site) => record({ value: checked(site), error: { ifFalse: whenValid(site) } }) },
  ],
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

/** A check for each part of the input `id` that a schema narrows. */
function schemaChecks(id: string, schema: Value): Check[] {
  if (schema.element) return schemaChecks(id, schema.element);
  if (schema.fields) return [...schema.fields].flatMap(([key, field]) => schemaChecks(`${id}.${key}`, field));
  return FREE_TEXT.test(schema.name ?? "") ? [] : [{ id, clears: INPUT }];
}

/** Hono hands a handler only what a validator passed, so all but a Zod schema's free text is taken for narrow. */
function honoChecks({ args }: Site): Check[] {
  const validators = args.filter(({ name }) => name?.endsWith("zValidator()"));
  const id = "request.valid()";
  return validators.length > 0 ? validators.flatMap((each) => schemaChecks(id, each)) : [{ id, clears: INPUT }];
}

function fastifyChecks({ args }: Site): Check[] {
  const schemas = args.find(({ fields }) => fields?.has("schema"))?.fields?.get("schema")?.fields;
  return Object.entries(PARTS).flatMap(([part, id]) => {
    const schema = schemas?.get(part);
    if (schema?.name?.startsWith("zod")) return schemaChecks(id, schema);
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
export function routeChecks(route: Site): Check[] {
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
  return [...typed, ...honoChecks(route), ...fastifyChecks(route), ...middleware.flatMap((node) => chainChecks(node))];
}
