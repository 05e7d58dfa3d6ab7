// A value with no traced source carries no checks, so whether it was validated is read off the code around it.
import { oncePer } from "../../git/once-per.ts";
import { childrenOf, dottedName, type FunctionIr, type Ir, lastSegment } from "../ir.ts";

/** Tests of what a text consists of, unlike those of its type or its presence. */
const TESTS_TEXT = /^(test|(full)?match(es)?|MatchString|is_?(nan|finite|integer|digit|alnum|numeric|ip\w{0,2}))$/i;

function nodesIn(root: Ir): Ir[] {
  const nodes = [root];
  for (const node of nodes) if (node.kind !== "function") for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

const isPlace = ({ kind }: Ir): boolean => kind === "name" || kind === "member";
const leaves = (body: Ir): boolean =>
  body.kind === "sequence" ? body.body.some(leaves) : body.kind === "return" || body.kind === "jump";

function subjectsOf(node: Ir): string[] {
  if (node.kind !== "call" || !TESTS_TEXT.test(lastSegment(dottedName(node.callee)))) return [];
  const receiver = node.callee.kind === "member" ? [node.callee.object] : [];
  return [...receiver, ...node.args].filter(isPlace).map(dottedName);
}

const mentions = (root: Ir, names: Set<string>): boolean =>
  nodesIn(root).some((node) => isPlace(node) && names.has(dottedName(node)));

/** What the function tests before it goes on, and the variables that it makes of those. */
const testedIn = oncePer(({ body }: FunctionIr): Set<string> => {
  const nodes = nodesIn(body);
  const guards = nodes.flatMap((node) => (node.kind === "if" ? node.arms.filter((arm) => leaves(arm.body)) : []));
  const names = new Set(guards.flatMap(({ test }) => nodesIn(test).flatMap(subjectsOf)));
  for (const node of names.size > 0 ? nodes : [])
    if (node.kind === "assign" && node.target.kind === "name" && mentions(node.value, names))
      names.add(node.target.name);
  return names;
});

/** Whether `use` is given something that `fn` refuses unless it has a certain form. */
export function usesTested(fn: FunctionIr, use: Ir): boolean {
  const names = testedIn(fn);
  return names.size > 0 && mentions(use, names);
}
