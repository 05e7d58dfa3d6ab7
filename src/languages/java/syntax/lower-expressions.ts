import { assign, choice, type Ir, literal, member, operator, variable } from "../../../analysis/ir.ts";
import { type Lowerer, type Lowerings, type PlainNode, unescaped } from "../../syntax/plain-tree.ts";
import { lowerBinary, lowerFirstChild, lowerIncrement, lowerName, lowerNumber } from "../../syntax/shared-lowerings.ts";

export type Lower = Lowerer<undefined>;

export const nameOf = (node: PlainNode): string => node.get("name")?.text ?? "";

const lowerList = (node: PlainNode, lower: Lower): Ir => ({ kind: "list", items: lower.each(node.children) });

export function call(callee: Ir, node: PlainNode, lower: Lower): Ir {
  const args = (node.get("arguments")?.children ?? []).map((each) =>
    lower(each.type === "element_value_pair" ? each.get("value") : each),
  );
  return { kind: "call", callee, args, line: node.get("name")?.line ?? node.line, end: node.endLine };
}

const lowerAnnotation = (node: PlainNode, lower: Lower): Ir =>
  call(variable(nameOf(node).replace(/^.*\./, "")), node, lower);

const isPackage = (node: PlainNode | undefined): boolean =>
  node !== undefined && node.end - node.start < 120 && /^(javax?|jakarta|org|com)(\.[a-z0-9]+)+$/.test(node.text);

export const EXPRESSIONS: Lowerings<undefined> = {
  identifier: lowerName,
  type_identifier: lowerName,
  integral_type: lowerName,
  floating_point_type: lowerName,
  boolean_type: lowerName,
  this: lowerName,
  super: lowerName,
  // A list of numbers is as harmless as one number.
  generic_type: (node, lower) => {
    const held = /^(?:List|Set|Collection|Optional)<(Integer|Long|Double|Boolean|UUID)>$/.exec(node.text)?.[1];
    return held ? variable(held) : lowerFirstChild(node, lower);
  },
  scoped_type_identifier: (node, lower) => lower(node.children.at(-1)),
  decimal_integer_literal: lowerNumber,
  true: () => literal(true),
  false: () => literal(false),
  null_literal: () => literal(null),
  string_literal: ({ text }) => literal(unescaped(text.replace(/^"("")?|"("")?$/g, ""))),
  character_literal: ({ text }) => literal(unescaped(text.slice(1, -1))),
  field_access: (node, lower) =>
    isPackage(node.get("object"))
      ? lower(node.get("field"))
      : member(lower(node.get("object")), node.get("field")?.text ?? "", node.line),
  array_access: (node, lower) => ({
    kind: "index",
    object: lower(node.get("array")),
    key: lower(node.get("index")),
    line: node.line,
  }),
  method_invocation: (node, lower) =>
    call(
      node.get("object") ? member(lower(node.get("object")), nameOf(node), node.line) : variable(nameOf(node)),
      node,
      lower,
    ),
  array_creation_expression: (node, lower) =>
    node.get("value") ? lower(node.get("value")) : { kind: "list", items: [] },
  array_initializer: lowerList,
  element_value_array_initializer: lowerList,
  binary_expression: lowerBinary,
  unary_expression: (node, lower) =>
    node.tokens === "!"
      ? operator("not", lower(node.get("operand")))
      : operator("-", literal(0), lower(node.get("operand"))),
  update_expression: lowerIncrement,
  ternary_expression: (node, lower) =>
    choice(lower(node.get("condition")), lower(node.get("consequence")), lower(node.get("alternative"))),
  cast_expression: (node, lower) => lower(node.get("value")),
  parenthesized_expression: lowerFirstChild,
  assignment_expression: (node, lower) => {
    const [target, value] = [lower(node.get("left")), lower(node.get("right"))];
    return assign(target, node.tokens === "=" ? value : operator(node.tokens.slice(0, -1), target, value), node.line);
  },

  annotation: lowerAnnotation,
  marker_annotation: lowerAnnotation,
};
