import { childrenOf, type Ir } from "../../../languages/ir.ts";
import { wordsIn } from "../conditions.ts";
import type { Site } from "../engine/model.ts";
import { type Check, cleared, hazards, INPUT, partOf } from "../engine/taint.ts";
import { HARMLESS, shapeOf, taintsIn, UNKNOWN, type Value } from "../engine/values.ts";

const FREE_TEXT =
  /\.string\(\)(\.(min|max|trim|optional|nullable|nullish|nonempty|default|describe|url|toLowerCase|required)\(\))*$/;
const NARROWING_STEP =
  /^(is(Int|Float|Numeric|Decimal|Boolean|UUID|In|Alpha|Alphanumeric|MongoId|IP|FQDN|ISO8601)|to(Int|Float|Boolean)|matches)$/;
const NEEDS_OBJECT = hazards("nosql", "prototype");
const PARTS = { params: "request.params", query: "request.query", querystring: "request.query", body: "request.body" };

function parsed(schema: Value | undefined, input: Value): Value {
  if (!schema?.fields)
    return FREE_TEXT.test(schema?.name ?? "") ? { taints: cleared(taintsIn(input), hazards("nosql")) } : HARMLESS;
  const part = (key: string): Value => input.fields?.get(key) ?? { taints: partOf(input.taints, key) };
  return { fields: new Map([...schema.fields].map(([key, field]) => [key, parsed(field, part(key))])) };
}

/** `z.object({...})` keeps its fields, so that `parse` can tell which of them are free text. */
export const zodObject = ({ args }: Site): Value => ({ fields: args[0]?.fields });

/** What Zod lets through: a plain string is still input, and anything narrower is not. */
export function zodParse({ name, receiver, args }: Site): Value {
  const data = parsed(receiver, args[0] ?? UNKNOWN);
  return name.includes("safeParse") ? { fields: new Map([["data", data]]) } : data;
}

/** Hono's `zValidator("json", schema)`, as the schema under its target's name. */
export const zodValidator = ({ args: [target, schema] }: Site): Value => ({
  fields: new Map([[shapeOf(target), schema ?? UNKNOWN]]),
});

/** Hono hands a handler only what a validator passed, so all but a Zod schema's free text is taken for narrow. */
function honoChecks({ args }: Site): Check[] {
  const targets = args
    .filter(({ name }) => name?.endsWith("zValidator()"))
    .flatMap(({ fields }) => [...(fields ?? [])]);
  if (targets.length === 0 || targets.some(([, schema]) => !schema.fields))
    return [{ id: "request.valid()", clears: INPUT }];
  return targets.flatMap(([target, schema]) =>
    [...(schema.fields ?? [])]
      .filter(([, field]) => !FREE_TEXT.test(field.name ?? ""))
      .map(([key]) => ({ id: `request.valid().${target}.${key}`, clears: INPUT })),
  );
}

function fastifyChecks({ args }: Site): Check[] {
  const schema = args.find(({ fields }) => fields?.has("schema"))?.fields?.get("schema")?.fields;
  const isNarrow = ({ fields }: Value): boolean =>
    /^(integer|number|boolean)$/.test(shapeOf(fields?.get("type"))) ||
    ["enum", "pattern"].some((key) => fields?.has(key));
  return Object.entries(PARTS).flatMap(([part, id]) =>
    [...(schema?.get(part)?.fields?.get("properties")?.fields ?? [])]
      .filter(([, field]) => isNarrow(field))
      .map(([key]) => ({ id: `${id}.${key}`, clears: INPUT })),
  );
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
