import {
  assign,
  type Call,
  CONSTRUCTOR,
  choice,
  type Ir,
  literal,
  member,
  opaque,
  operator,
  sequence,
  variable,
} from "../../../analysis/ir.ts";
import { type Lowerings, type PlainNode, unescaped } from "../../syntax/plain-tree.ts";
import { lowerFirstChild, lowerIncrement, lowerName, lowerNumber } from "../../syntax/shared-lowerings.ts";
import { arithmeticName, lowerOperation } from "./lower-operators.ts";
import { HARMLESS_TYPES, ifTelling, typeOf, withType } from "./lower-types.ts";
import { type Context, declare, declaredType, type Lower, lowerBareName, nameOf, nearest, objectOf } from "./scope.ts";

const MESSAGE = /^(get(Localized)?Message|toString)$/;
/** `Type::name` does not say whether the method is static. These are called on their first argument. */
const INSTANCE_METHOD = /^((get|is|has|to)[A-Z]\w*|trim|strip\w*|length|size|name|stream|normalize|delete|mkdirs?)$/;
const HOLDS_STATICS = /(Utils?|Helpers?|Files|Paths|Objects|Arrays|Strings)$/;

const lowerList = (node: PlainNode, lower: Lower): Ir => ({ kind: "list", items: lower.each(node.children) });
const anyNumber = (): Ir => operator("number");

export function call(callee: Ir, node: PlainNode, lower: Lower): Call {
  const args = lower.each(node.get("arguments")?.children);
  return { kind: "call", callee, args, line: node.get("name")?.line ?? node.line, end: node.endLine };
}

/** An annotation's values are its arguments in the order written, and the named ones are its keywords as well. */
function lowerAnnotation(node: PlainNode, lower: Lower): Ir {
  const made = call(variable(nameOf(node).replace(/^.*\./, "")), node, lower);
  const keywords = (node.get("arguments")?.children ?? []).flatMap((each, at): [string, Ir][] =>
    each.type === "element_value_pair" ? [[each.get("key")?.text ?? "", made.args[at] as Ir]] : [],
  );
  return keywords.length > 0 ? { ...made, keywords } : made;
}

const isPackage = (node: PlainNode | undefined): boolean =>
  node !== undefined &&
  node.end - node.start < 120 &&
  /^(javax?|jakarta|org|com|io|net)(\.[a-z0-9]+)+$/.test(node.text);

function lowerField(node: PlainNode, lower: Lower): Ir {
  const [object, name = ""] = [node.get("object"), node.get("field")?.text];
  if (isPackage(object) && /^[A-Z]/.test(name)) return variable(name);
  const outer = name === "this" && nearest(lower, (scope) => scope.kind === "class" && scope.name === object?.text);
  return outer ? objectOf(lower, outer) : member(lowerTyped(object, lower), name, node.line);
}

/** An expression whose members are used, so that a cast around it says what they are. */
export function lowerTyped(node: PlainNode | undefined, lower: Lower): Ir {
  if (node?.type === "parenthesized_expression" && node.children[0]?.type === "cast_expression")
    return lowerTyped(node.children[0], lower);
  if (node?.type !== "cast_expression") return lower(node);
  return withType(lower(node.get("value")), typeOf(node.get("type"), lower), node.line);
}

/** Elsewhere, a cast matters if it names a variable's type or makes a number. */
function lowerCast(node: PlainNode, lower: Lower): Ir {
  const matters = node.get("value")?.type === "identifier" || HARMLESS_TYPES.test(node.get("type")?.text ?? "");
  return matters ? lowerTyped(node, lower) : lower(node.get("value"));
}

function lowerInvocation(node: PlainNode, lower: Lower): Ir {
  const [object, name, { line }] = [node.get("object"), nameOf(node), node];
  if (!object) return call(lowerBareName(lower, name, line, true), node, lower);
  const quoted = object.type === "identifier" && MESSAGE.test(name) && lower.state.caught.get(object.text);
  if (quoted) return { ...call(member(variable("Throwable"), "message", line), node, lower), args: quoted };
  return call(member(lowerTyped(object, lower), name, line), node, lower);
}

/** A method reference is the lambda that it stands for. */
function lowerReference(node: PlainNode, lower: Lower): Ir {
  const [owner, last, { line }] = [node.children[0], node.children.at(-1), node];
  const name = last !== owner && last?.type === "identifier" ? last.text : undefined;
  const type = /(?:^|\.)([A-Z][a-z]\w*)$/.exec(owner?.text.slice(-80) ?? "")?.[1];
  const isOwn = nearest(lower, (scope) => scope.name === type && scope.methods?.has(name ?? ""));
  const isOnArgument = name && type && !isOwn && !HOLDS_STATICS.test(type) && INSTANCE_METHOD.test(name);
  const object = isOnArgument ? variable("%object") : lower(owner);
  const args: Ir[] = [{ kind: "spread", value: variable("%arguments") }];
  const value: Ir = { kind: "call", callee: name ? member(object, name, line) : object, args, line, end: line };
  return {
    kind: "function",
    name: "",
    parameters: [
      ...(isOnArgument ? [{ name: "%object", type: lower(owner) }] : []),
      { name: "%arguments", rest: "positional" },
    ],
    body: { kind: "return", value, line },
    line,
  };
}

/** Declares the variables of a pattern that `subject` matches. */
export function bindings(pattern: PlainNode, subject: Ir, lower: Lower): Ir[] {
  const [first, last] = [pattern.children[0], pattern.children.at(-1)];
  if (pattern.type === "pattern") return first ? bindings(first, subject, lower) : [];
  if (pattern.type === "record_pattern")
    return (last?.children ?? []).flatMap((part) => bindings(part, operator("element", subject), lower));
  return last?.type === "identifier" ? [declare(lower, last.text, subject, pattern.line, typeOf(first, lower))] : [];
}

function lowerInstanceOf(node: PlainNode, lower: Lower): Ir {
  const [subject, pattern, { line }] = [lower(node.get("left")), node.get("pattern"), node];
  if (pattern)
    return sequence([
      declare(lower, "%matched", subject, line),
      ...bindings(pattern, variable("%matched"), lower),
      opaque(),
    ]);
  if (!node.get("name")) return opaque(subject);
  return sequence([declare(lower, nameOf(node), subject, line, typeOf(node.get("right"), lower)), opaque()]);
}

function lowerAssignment(node: PlainNode, lower: Lower): Ir {
  const [target, value] = [lower(node.get("left")), lower(node.get("right"))];
  const type = ifTelling(declaredType(lower, node.get("left")));
  const stored = node.tokens === "=" ? value : operator(arithmeticName(node.tokens.slice(0, -1)), target, value);
  return assign(target, stored, node.line, undefined, type);
}

export const EXPRESSIONS: Lowerings<Context> = {
  identifier: (node, lower) => lowerBareName(lower, node.text, node.line),
  this: lowerName,
  super: lowerName,
  decimal_integer_literal: lowerNumber,
  hex_integer_literal: lowerNumber,
  octal_integer_literal: anyNumber,
  binary_integer_literal: lowerNumber,
  decimal_floating_point_literal: anyNumber,
  true: () => literal(true),
  false: () => literal(false),
  null_literal: () => literal(null),
  string_literal: ({ text }) => literal(unescaped(text.replace(/^"("")?|"("")?$/g, ""))),
  character_literal: ({ text }) => literal(unescaped(text.slice(1, -1))),
  field_access: lowerField,
  array_access: (node, lower) => ({
    kind: "index",
    object: lower(node.get("array")),
    key: lower(node.get("index")),
    line: node.line,
  }),
  method_invocation: lowerInvocation,
  method_reference: lowerReference,
  explicit_constructor_invocation: (node, lower) =>
    call(member(lower(node.get("constructor")), CONSTRUCTOR, node.line), node, lower),
  array_creation_expression: (node, lower) =>
    node.get("value") ? lower(node.get("value")) : { kind: "list", items: [] },
  array_initializer: lowerList,
  element_value_array_initializer: lowerList,
  element_value_pair: (node, lower) => lower(node.get("value")),
  binary_expression: lowerOperation,
  unary_expression: (node, lower) =>
    node.tokens === "!"
      ? operator("not", lower(node.get("operand")))
      : operator("-", literal(0), lower(node.get("operand"))),
  update_expression: lowerIncrement,
  ternary_expression: (node, lower) =>
    choice(lower(node.get("condition")), lower(node.get("consequence")), lower(node.get("alternative"))),
  cast_expression: lowerCast,
  instanceof_expression: lowerInstanceOf,
  parenthesized_expression: lowerFirstChild,
  assignment_expression: lowerAssignment,

  annotation: lowerAnnotation,
  marker_annotation: lowerAnnotation,
};
