import {
  assign,
  type Entry,
  either,
  type Ir,
  literal,
  member,
  opaque,
  operator,
  variable,
} from "../../../analysis/ir.ts";
import { type Lowerings, type PlainNode, unescaped } from "../../syntax/plain-tree.ts";
import { lowerBinary, lowerFirstChild, lowerName, lowerNumber } from "../../syntax/shared-lowerings.ts";
import { BUFFER_TYPES, lowerCall, lowerConversion } from "./lower-calls.ts";
import { orSent } from "./lower-channels.ts";
import { elementType, isNamed, plainType, zeroValue } from "./lower-types.ts";
import { type GoState, type Lower, typed } from "./state.ts";

const DRAWS_NUMBER = /\.(Int|Intn|IntN|Int[36][1-4][nN]?|Uint32|Uint64)\(/;

/** A value that is about to be kept. Once asserted to be a string, it can no longer be an object. */
export function lowerKept(node: PlainNode | undefined, lower: Lower): Ir {
  const isText = node?.type === "type_assertion_expression" && node.get("type")?.text === "string";
  return isText ? { kind: "text", parts: [lower(node)] } : lower(node);
}

/** An element of a literal may leave out its type. */
function lowerElement(element: PlainNode | undefined, type: PlainNode | undefined, lower: Lower): Ir {
  const value = element?.type === "literal_element" ? element.children[0] : element;
  return value?.type === "literal_value" ? lowerComposite(value, plainType(type), lower) : lowerKept(value, lower);
}

function fieldNames(struct: PlainNode): string[] {
  return (struct.children[0]?.children ?? []).flatMap((field) => {
    const names = field.all("name").map(({ text }) => text);
    return names.length > 0 ? names : (field.get("type")?.text.split(".").slice(-1) ?? []);
  });
}

function lowerUnkeyed(body: PlainNode, type: PlainNode | undefined, defined: PlainNode | undefined, lower: Lower): Ir {
  const values = body.children.map((each) => lowerElement(each, elementType(defined), lower));
  if (defined?.type !== "struct_type") return { kind: "list", items: values };
  const names = fieldNames(defined);
  const entries = values.map((value, at) => ({ key: literal(names[at] ?? at), value, line: body.line }));
  return { kind: "record", entries, type: lower(type) };
}

/** The maps in which query builders take conditions. Nothing in a file that uses one says that it is no struct. */
const CONDITION_MAPS = /^(sq|squirrel|builder)\.(Eq|NotEq|Neq|Like|ILike|NotLike|[GL]t(e|OrEq)?)$/;

function lowerComposite(body: PlainNode | undefined, type: PlainNode | undefined, lower: Lower): Ir {
  const elements = body?.children ?? [];
  const defined = lower.state.types.get(plainType(type)?.text ?? "") ?? type;
  if (type && elements.length === 0) {
    if (BUFFER_TYPES.test(type.text)) return typed(opaque(), lower(type), type.line, lower);
    if (/^(slice|map)_type$/.test(type.type) && type.text !== "[]byte") return zeroValue(type, true, lower);
  }
  const isList = /^(slice|array|implicit)/.test(type?.type ?? "");
  if (body && (isList || elements.some((each) => each.type !== "keyed_element")))
    return lowerUnkeyed(body, type, defined, lower);
  const entries = elements.map(({ children: [key, value], line }): Entry => {
    const isField =
      defined?.type !== "map_type" && !CONDITION_MAPS.test(type?.text ?? "") && key?.children[0]?.type === "identifier";
    return {
      key: isField ? literal(key.text) : lower(key),
      value: lowerElement(value, elementType(defined), lower),
      line,
    };
  });
  return { kind: "record", entries, type: type && type.type !== "map_type" ? lower(type) : undefined };
}

const lowerOperand = (node: PlainNode, lower: Lower): Ir => lower(node.get("operand"));

/** `&Store{db, log}` is a struct of another file, whose fields a constructor's call fills in their order. */
function lowerAddress(operand: PlainNode | undefined, lower: Lower): Ir {
  const [type, elements] = [operand?.get("type"), operand?.get("body")?.children ?? []];
  const isInOrder = operand?.type === "composite_literal" && elements[0]?.type === "literal_element";
  return isInOrder && type?.type === "type_identifier" && !lower.state.types.has(type.text)
    ? { kind: "call", callee: lower(type), args: lower.each(elements), line: operand.line, end: operand.endLine }
    : lower(operand);
}

function lowerUnary(node: PlainNode, lower: Lower): Ir {
  const operand = node.get("operand");
  switch (node.tokens) {
    case "!":
      return operator("not", lower(operand));
    case "-":
      return operator("-", literal(0), lower(operand));
    case "<-":
      return orSent(operator("element", lower(operand)), operand, lower);
    case "&":
      return lowerAddress(operand, lower);
    default:
      return lower(operand);
  }
}

function lowerIndex(node: PlainNode, lower: Lower): Ir {
  const [object, key, { line }] = [lowerOperand(node, lower), node.get("index"), node];
  if (!key || !/^(call|binary)_expression$/.test(key.type) || !DRAWS_NUMBER.test(key.text.slice(0, 200)))
    return { kind: "index", object, key: lower(key), line };
  // A letter that a guessable number picks is as guessable.
  const drawn = variable(lower.temporary());
  const item: Ir = { kind: "index", object, key: assign(drawn, lower(key), line, "block"), line };
  return object.kind === "literal" || /char|letter|alpha|digit|rune/i.test(node.get("operand")?.text ?? "")
    ? { kind: "text", parts: [item, operator("number", drawn)] }
    : item;
}

/** `value.(Type)`. A library's type takes the place of the name that the value had, as in `c.MustGet("db").(*sql.DB)`. */
export function asserted(value: Ir, type: PlainNode | undefined, lower: Lower): Ir {
  if (!isNamed(type)) return value;
  return plainType(type)?.type === "qualified_type"
    ? either(typed(opaque(), lower(type), type.line, lower), value)
    : typed(value, lower(type), type.line, lower);
}

export const EXPRESSIONS: Lowerings<GoState> = {
  identifier: lowerName,
  int_literal: lowerNumber,
  float_literal: lowerNumber,
  true: () => literal(true),
  false: () => literal(false),
  nil: () => literal(null),
  interpreted_string_literal: ({ text }) => literal(unescaped(text.slice(1, -1))),
  rune_literal: ({ text }) => literal(unescaped(text.slice(1, -1))),
  raw_string_literal: ({ text }) => literal(text.slice(1, -1).replaceAll("\r", "")),
  selector_expression: (node, lower) => member(lowerOperand(node, lower), node.get("field")?.text ?? "", node.endLine),
  index_expression: lowerIndex,
  slice_expression: (node, lower) => operator("slice", lowerOperand(node, lower), opaque(), opaque()),
  call_expression: lowerCall,
  variadic_argument: (node, lower) => ({ kind: "spread", value: lower(node.children[0]) }),
  binary_expression: lowerBinary,
  unary_expression: lowerUnary,
  type_conversion_expression: lowerConversion,
  type_instantiation_expression: lowerFirstChild,
  type_assertion_expression: (node, lower) => asserted(lowerOperand(node, lower), node.get("type"), lower),
  composite_literal: (node, lower) => lowerComposite(node.get("body"), node.get("type"), lower),
  literal_value: (node, lower) => lowerComposite(node, undefined, lower),
  literal_element: lowerFirstChild,
  parenthesized_expression: lowerFirstChild,
};
