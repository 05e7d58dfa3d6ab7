import {
  assign,
  type Call,
  either,
  type Ir,
  literal,
  member,
  opaque,
  operator,
  sequence,
  variable,
} from "../../../analysis/ir.ts";
import type { PlainNode } from "../../syntax/plain-tree.ts";
import { plainType, zeroValue } from "./lower-types.ts";
import { type Lower, pointee, TYPE_ARGUMENT, typed } from "./state.ts";

export const BUFFER_TYPES = /^(strings\.Builder|bytes\.Buffer)$/;

const callAt = (node: PlainNode, callee: Ir, args: Ir[]): Call => ({
  kind: "call",
  callee,
  args,
  line: node.get("function")?.endLine ?? node.line,
  end: node.endLine,
});

/** The grammar cannot tell `decode[User](r)` from `handlers[kind](r)`, so unless the key is a variable it is both. */
function lowerIndexed(operand: PlainNode | undefined, key: PlainNode | undefined, lower: Lower): Ir {
  const item: Ir = { kind: "index", object: lower(operand), key: lower(key), line: key?.line ?? 0 };
  const [root = ""] = key?.text.split(/[.([]/, 1) ?? [];
  const isValue = lower.state.locals?.types.has(root) || /^["`\d]/.test(root);
  return isValue || !/identifier$|^(selector_expression|qualified_type)$/.test(operand?.type ?? "")
    ? item
    : either(lower(operand), item);
}

function lowerCallee(callee: PlainNode | undefined, typeArguments: PlainNode | undefined, lower: Lower): Ir {
  if (typeArguments) return lowerIndexed(callee, typeArguments.children[0], lower);
  if (callee?.type === "index_expression") return lowerIndexed(callee.get("operand"), callee.get("index"), lower);
  if (callee?.type === "generic_type") return lowerCallee(callee.get("type"), callee.get("type_arguments"), lower);
  return lower(callee);
}

/** `decode[Form](r)` tells the function what to make, and so whose methods it calls. */
function withTypeArgument(
  call: Call,
  callee: PlainNode | undefined,
  listed: PlainNode | undefined,
  lower: Lower,
): Call {
  const type = (listed ?? callee?.get("type_arguments"))?.children[0] ?? callee?.get("index");
  const isType = type && /^\*?(\w+\.)?[A-Za-z]\w*$/.test(type.text) && !lower.state.locals?.types.has(type.text);
  return isType ? { ...call, keywords: [[TYPE_ARGUMENT, lower(type)]] } : call;
}

export function lowerConversion(node: PlainNode, lower: Lower): Ir {
  const [type, operand] = [node.get("type"), lower(node.get("operand"))];
  if (type?.type !== "generic_type") return operand;
  return withTypeArgument(callAt(node, lowerCallee(type, undefined, lower), [operand]), type, undefined, lower);
}

/** `fmt.Fprintf(&text, ...)` is `text.WriteString(fmt.Sprintf(...))`. */
function lowerPrint(node: PlainNode, callee: PlainNode, [target, ...rest]: PlainNode[], lower: Lower): Ir | undefined {
  const declared = plainType(lower.state.locals?.types.get(target?.text ?? ""));
  if (!pointee(target) && !BUFFER_TYPES.test(declared?.text ?? "")) return undefined;
  const printer = member(lower(callee.get("operand")), callee.text.endsWith("f") ? "Sprintf" : "Sprint", node.line);
  return callAt(node, member(lower(target), "WriteString", node.line), [callAt(node, printer, lower.each(rest))]);
}

/** `row.Scan(&a, &b)` fills many places. The rules give their values as results that follow the call's own. */
function lowerScan(call: Call, args: PlainNode[], lower: Lower): Ir {
  const results = variable(lower.temporary());
  const resultAt = (position: number): Ir => operator("result", results, literal(position));
  const fills = args.flatMap((arg, at) => {
    const place = pointee(arg);
    return place ? assign(lower(place), either(lower(place), resultAt(at + 1)), arg.line) : [];
  });
  return sequence([assign(results, call, call.line, "block"), ...fills, resultAt(0)]);
}

export function lowerCall(node: PlainNode, lower: Lower): Ir {
  const [callee, args] = [node.get("function"), node.get("arguments")?.children ?? []];
  const name = callee?.type === "identifier" ? callee.text : undefined;
  const [first, second] = args;
  if (name === "new" && args.length === 1) return typed(opaque(lower(first)), lower(first), node.line, lower);
  if (name === "make") return zeroValue(first, !second || second.text === "0", lower);
  if (name && first && args.length === 1 && lower.state.types.has(name))
    return typed(lower(first), variable(name), node.line, lower);

  const method = callee?.type === "selector_expression" ? callee.get("field")?.text : undefined;
  const printed = callee && method?.startsWith("Fprint") ? lowerPrint(node, callee, args, lower) : undefined;
  if (printed) return printed;
  const call = callAt(node, lowerCallee(callee, node.get("type_arguments"), lower), lower.each(args));
  return method === "Scan"
    ? lowerScan(call, args, lower)
    : withTypeArgument(call, callee, node.get("type_arguments"), lower);
}
