import { assign, dottedName, type Ir, member, variable } from "../../../analysis/ir.ts";
import type { Lowerings, PlainNode } from "../../syntax/plain-tree.ts";
import { lowerFirstChild, lowerName } from "../../syntax/shared-lowerings.ts";
import type { Context, Lower } from "./scope.ts";

/** Types whose values cannot carry an injection. */
export const HARMLESS_TYPES =
  /^(int|long|short|double|float|boolean|Integer|Long|Short|Double|Float|Boolean|Number|Big(Decimal|Integer)|UUID|ObjectId|(Local|Offset|Zoned)(Date|Time|DateTime)|Instant|Date|Timestamp|Duration|Year(Month)?)$/;

const NO_TYPE = /^(var|void|Object|[A-Z]\d?)$/;
const PLAIN_TYPES = /^(String|CharSequence|List|Map|Set|Collection|Iterable|char|byte)$|\[\]$/;

/** Nothing for a type that says nothing of its value. */
export const typeOf = (node: PlainNode | undefined, lower: Lower): Ir | undefined =>
  node && !NO_TYPE.test(node.text) ? lower(node) : undefined;

/** The engine knows text and collections by their contents, and every other object by its type. */
export const ifTelling = (type: Ir | undefined): Ir | undefined =>
  type && !PLAIN_TYPES.test(dottedName(type)) ? type : undefined;

export const withType = (value: Ir, type: Ir | undefined, line: number): Ir =>
  ifTelling(type) && value.kind !== "literal" ? assign(variable("%typed"), value, line, "block", type) : value;

export const TYPES: Lowerings<Context> = {
  type_identifier: lowerName,
  integral_type: lowerName,
  floating_point_type: lowerName,
  boolean_type: lowerName,
  annotated_type: (node, lower) => lower(node.children.at(-1)),
  // A list of numbers is as harmless as one number.
  generic_type: (node, lower) => {
    const held = /^(?:List|Set|Collection|Optional)<(\w+)>$/.exec(node.text)?.[1] ?? "";
    if (HARMLESS_TYPES.test(held)) return variable(held);
    const [, name, item = ""] = /^(List|Set|Collection|Map)<(?:[\w.<>?]{1,80}, ?)?(\w+)[<>]/.exec(node.text) ?? [];
    const isTelling = name && !PLAIN_TYPES.test(item) && !NO_TYPE.test(item);
    return isTelling ? { kind: "name", name, of: variable(item) } : lowerFirstChild(node, lower);
  },
  array_type: (node, lower) => {
    const held = dottedName(lower(node.get("element")));
    return variable(HARMLESS_TYPES.test(held) ? held : `${held}[]`);
  },
  // A package is dropped and an outer class is kept: `Map.Entry`.
  scoped_type_identifier: (node, lower) => {
    const [outer, name] = [lowerFirstChild(node, lower), node.children.at(-1)?.text ?? ""];
    return /^[A-Z]/.test(dottedName(outer)) ? member(outer, name, node.line) : variable(name);
  },
  class_literal: lowerFirstChild,
};
