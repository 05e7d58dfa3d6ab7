import { mentions, option, wordsIn } from "../../../analysis/conditions.ts";
import type { Caller } from "../../../analysis/engine/model.ts";
import { type Check, hazards, INPUT, newTaint } from "../../../analysis/engine/taint.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { shapeOf, taintsIn } from "../../../analysis/engine/values.ts";
import { childrenOf, type Ir } from "../../../analysis/ir.ts";
import { routePatternChecks } from "../../route-patterns.ts";
import { lostIn, parse } from "./parsing.ts";
import { isNarrowJson, objectSchema } from "./schemas.ts";

const NARROWING_STEP =
  /^(is(Int|Float|Numeric|Decimal|Boolean|UUID|In|Alpha|Alphanumeric|MongoId|IP|FQDN|ISO8601)|to(Int|Float|Boolean)|matches)$/;
const NEEDS_OBJECT = hazards("nosql", "prototype");
const ROUTE_PARAMETERS = ["request.params", "maybeRequest.params", "context.params", "request.param()"];
const PARTS = { params: "request.params", query: "request.query", querystring: "request.query", body: "request.body" };

function checksFrom(id: string, output: Value): Check[] {
  const isList = output.element && !output.taints && !output.items?.length && taintsIn(output.keys).length === 0;
  if (isList) return checksFrom(id, output.element as Value);
  const parts = [...(output.fields ?? [])].flatMap(([key, field]) => checksFrom(`${id}.${key}`, field));
  return [lostIn(output, id), ...parts];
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

/** A tRPC procedure, and a tool that a model may call, are handed what their schema has passed. */
function argumentChecks(route: CallSite, call: Caller): Check[] {
  const own = route.receiver?.fields?.get("schema");
  if (own) return schemaChecks("procedure.input", own, call);
  if (!/\.(tool|registerTool)$/.test(route.name)) return [];
  const given = option(route, "inputSchema") ?? option(route, "schema") ?? route.args.find(({ fields }) => fields);
  return given ? schemaChecks("toolCall.arguments", given.name ? given : objectSchema(given), call) : [];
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
  // Whatever its schema, a validator refuses an object where text belongs. One that can be read must at least try.
  const isValidator = (node: Ir): boolean => {
    const { closure } = (route.node.kind === "call" && route.args[route.node.args.indexOf(node)]) || {};
    if (closure)
      return mentions(
        closure.fn,
        /\b(validate|validateAsync|validationResult|parse|parseAsync|safeParse|safeParseAsync)\b/,
      );
    return (
      node.kind !== "member" &&
      wordsIn(node).some((word) => /^valid|Valid|celebrate|[sS]chema|^is(String|Email)$/.test(word))
    );
  };
  const isValidated = middleware.filter((node) => node !== childrenOf(route.node).at(-1)).some(isValidator);
  const typed = isValidated
    ? [
        { id: "request", clears: NEEDS_OBJECT },
        { id: "maybeRequest", clears: NEEDS_OBJECT },
      ]
    : [];
  return [
    ...typed,
    ...routePatternChecks(shapeOf(route.args[0]), ROUTE_PARAMETERS),
    ...honoChecks(route, call),
    ...fastifyChecks(route, call),
    ...argumentChecks(route, call),
    ...middleware.flatMap((node) => chainChecks(node)),
  ];
}
