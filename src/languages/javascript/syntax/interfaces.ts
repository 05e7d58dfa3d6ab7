import { type Ir, opaque } from "../../../analysis/ir.ts";
import type { PlainNode } from "../../syntax/plain-tree.ts";
import { declare, type Lower } from "./lower-expressions.ts";

const isMethod = (node: PlainNode): boolean =>
  node.type === "method_signature" || node.get("type")?.children[0]?.type === "function_type";

/** An interface that has methods, or may inherit some, is a contract. One that only lists data says nothing of a flow. */
export function lowerInterface(node: PlainNode, lower: Lower): Ir {
  const name = node.get("name")?.text ?? "";
  const bases = lower.each(node.ofType("extends_type_clause")[0]?.children);
  const isContract = bases.length > 0 || node.get("body")?.children.some(isMethod);
  // A type and a value may share a name, and it is the value that code uses.
  if (!isContract || lower.state.values.has(name)) return opaque();
  return declare(name, { kind: "class", name, bases, members: [], contract: {}, line: node.line }, node.line);
}

/** The class that a class extends, and then the interfaces that it implements. */
export function basesOf(node: PlainNode, lower: Lower): Ir[] {
  return (node.ofType("class_heritage")[0]?.children ?? []).flatMap((clause) =>
    clause.type === "implements_clause" ? lower.each(clause.children) : lower(clause.get("value") ?? clause),
  );
}
