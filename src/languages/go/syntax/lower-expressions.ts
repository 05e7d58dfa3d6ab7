import { type Entry, type Ir, literal, member, opaque, operator } from "../../../analysis/ir.ts";
import { type Lowerer, type Lowerings, type PlainNode, unescaped } from "../../syntax/plain-tree.ts";
import { lowerBinary, lowerFirstChild, lowerName, lowerNumber } from "../../syntax/shared-lowerings.ts";

export interface GoState {
  reassigned: Set<string>;
}

export type Lower = Lowerer<GoState>;

function lowerComposite(body: PlainNode | undefined, type: PlainNode | undefined, lower: Lower): Ir {
  const elements = body?.children ?? [];
  const isList =
    /^(slice|array|implicit)/.test(type?.type ?? "") || elements.some((each) => each.type !== "keyed_element");
  if (isList) return { kind: "list", items: lower.each(elements) };
  const entries = elements.map(({ children: [key, value], line }): Entry => {
    const isField = type?.type !== "map_type" && key?.children[0]?.type === "identifier";
    return { key: isField ? literal(key.text) : lower(key), value: lower(value), line };
  });
  return { kind: "record", entries, type: type && type.type !== "map_type" ? lower(type) : undefined };
}

const lowerOperand = (node: PlainNode, lower: Lower): Ir => lower(node.get("operand"));

export const EXPRESSIONS: Lowerings<GoState> = {
  identifier: lowerName,
  type_identifier: lowerName,
  package_identifier: lowerName,
  int_literal: lowerNumber,
  float_literal: lowerNumber,
  true: () => literal(true),
  false: () => literal(false),
  nil: () => literal(null),
  interpreted_string_literal: ({ text }) => literal(unescaped(text.slice(1, -1))),
  rune_literal: ({ text }) => literal(unescaped(text.slice(1, -1))),
  raw_string_literal: ({ text }) => literal(text.slice(1, -1).replaceAll("\r", "")),
  selector_expression: (node, lower) => member(lowerOperand(node, lower), node.get("field")?.text ?? "", node.endLine),
  qualified_type: (node, lower) => member(lower(node.get("package")), node.get("name")?.text ?? "", node.line),
  index_expression: (node, lower) => ({
    kind: "index",
    object: lowerOperand(node, lower),
    key: lower(node.get("index")),
    line: node.line,
  }),
  slice_expression: (node, lower) => operator("slice", lowerOperand(node, lower), opaque(), opaque()),
  call_expression: (node, lower) => ({
    kind: "call",
    callee: lower(node.get("function")),
    args: lower.each(node.get("arguments")?.children),
    line: node.get("function")?.endLine ?? node.line,
    end: node.endLine,
  }),
  variadic_argument: (node, lower) => ({ kind: "spread", value: lower(node.children[0]) }),
  binary_expression: lowerBinary,
  unary_expression: (node, lower) =>
    node.tokens === "!"
      ? operator("not", lowerOperand(node, lower))
      : node.tokens === "-"
        ? operator("-", literal(0), lowerOperand(node, lower))
        : lowerOperand(node, lower),
  type_conversion_expression: lowerOperand,
  type_assertion_expression: lowerOperand,
  composite_literal: (node, lower) => lowerComposite(node.get("body"), node.get("type"), lower),
  literal_value: (node, lower) => lowerComposite(node, undefined, lower),
  literal_element: lowerFirstChild,
  parenthesized_expression: lowerFirstChild,
  pointer_type: lowerFirstChild,
  generic_type: lowerFirstChild,
};
