import { type Call, childrenOf, dottedName, type Ir, lastSegment } from "./ir.ts";

/** `node` and all that is inside it, outermost first. */
export function nodesIn(node: Ir, enters: (inner: Ir) => boolean = () => true): Ir[] {
  const nodes = [node];
  for (const each of nodes)
    if (each.kind !== "name" && each.kind !== "literal")
      for (const child of childrenOf(each)) if (enters(child)) nodes.push(child);
  return nodes;
}

/** Stops at the first node that passes `test`. */
export const someNode = (node: Ir, test: (part: Ir) => boolean): boolean =>
  test(node) || childrenOf(node).some((child) => someNode(child, test));

export const callsIn = (node: Ir): Call[] => nodesIn(node).filter((each) => each.kind === "call");

export const textOf = (node: Ir | undefined): string | undefined =>
  node?.kind === "literal" && typeof node.value === "string" ? node.value : undefined;

export const stringsIn = (node: Ir | undefined): string[] =>
  node ? nodesIn(node).flatMap((each) => textOf(each) ?? []) : [];

/** `c` of `a.b.c`, and of a call to it. */
export function lastName(node: Ir | undefined): string {
  if (node?.kind === "call") return lastName(node.callee);
  return node?.kind === "name" || node?.kind === "member" ? node.name : lastSegment(dottedName(node));
}
