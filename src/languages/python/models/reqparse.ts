import { option } from "../../../analysis/conditions.ts";
import type { Behaviour, Caller, CallSite } from "../../../analysis/engine/model.ts";
import { partOf } from "../../../analysis/engine/taint.ts";
import { HARMLESS, shapeOf, UNKNOWN, type Value } from "../../../analysis/engine/values.ts";

const PARSER = "flask_{restful,restx,restplus}*";
export const PARSED_ARGUMENTS = "request.parse_args";

/** The mark that an argument leaves on its parser: `text NAME` or `narrow NAME`. */
function declared(site: CallSite): string {
  const type = option(site, "type");
  const isText = !option(site, "choices") && (!type || /^(str|list|dict)$|FileStorage$/.test(type.name ?? ""));
  return `${isText ? "text" : "narrow"} ${shapeOf(option(site, "dest") ?? site.args[0])}`;
}

function parsed({ receiver }: CallSite, call: Caller): Value {
  const { taints } = call({ name: PARSED_ARGUMENTS }, []);
  const fields = new Map<string, Value>();
  for (const [kind, name = ""] of (receiver?.marks ?? []).map((mark) => mark.split(" ")))
    fields.set(name, kind === "text" ? { taints: partOf(taints, name) } : HARMLESS);
  return { fields };
}

/** Flask-RESTful's request parser: an argument is input unless its type or its choices narrow it. */
export const REQPARSE_BEHAVIOURS: [string, Behaviour][] = [
  [`${PARSER}.{add_argument,replace_argument}`, { marks: declared }],
  [`${PARSER}.copy`, { result: ({ receiver }) => receiver ?? UNKNOWN }],
  [`${PARSER}.parse_args`, { result: parsed }],
];
