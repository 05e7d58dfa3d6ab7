import type { Site } from "../engine/model.ts";
import { cleared, hazards, partOf } from "../engine/taint.ts";
import { HARMLESS, taintsIn, UNKNOWN, type Value } from "../engine/values.ts";

const FREE_TEXT =
  /\.string\(\)(\.(min|max|trim|optional|nullable|nullish|nonempty|default|describe|url|toLowerCase)\(\))*$/;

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
