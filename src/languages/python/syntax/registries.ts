// A table that a decorator fills is empty where it is declared, and its entries may be in any file. So a call to an
// entry is lowered to an event under the table's name, which each function with that decorator hears.
import { childrenOf, dottedName, type FunctionIr, type Ir, lastSegment, variable } from "../../../analysis/ir.ts";
import { oncePer } from "../../../git/once-per.ts";

function nodesIn(node: Ir, found: Ir[] = []): Ir[] {
  found.push(node);
  if (node.kind !== "function") for (const child of childrenOf(node)) nodesIn(child, found);
  return found;
}

function keeperOf(node: Ir, name: string): Ir | undefined {
  const isIt = (value: Ir | undefined): boolean => value?.kind === "name" && value.name === name;
  if (node.kind === "assign") return node.target.kind === "index" && isIt(node.value) ? node.target.object : undefined;
  if (node.kind !== "call" || node.callee.kind !== "member") return undefined;
  return /^(append|add|setdefault)$/.test(node.callee.name) && isIt(node.args.at(-1)) ? node.callee.object : undefined;
}

const isSmall = ({ body }: FunctionIr): boolean => body.kind === "sequence" && body.body.length <= 8;

/** The table in which a decorator, or the one that it makes, keeps the function that it then returns. */
export const registryOf = oncePer((fn: FunctionIr): string | undefined => {
  if (!isSmall(fn)) return undefined;
  const [nodes, name = ""] = [nodesIn(fn.body), fn.parameters[0]?.name];
  const returned = nodes.flatMap((node) =>
    node.kind === "return" && node.value?.kind === "name" ? node.value.name : [],
  );
  const keeper = returned.includes(name) ? nodes.map((node) => keeperOf(node, name)).find(Boolean) : undefined;
  if (keeper) return lastSegment(dottedName(keeper)) || undefined;
  const inner = nodes.find((node): node is FunctionIr => node.kind === "function" && returned.includes(node.name));
  return inner && registryOf(inner);
});

const isEmpty = (node: Ir): boolean =>
  (node.kind === "record" || node.kind === "list" || (node.kind === "call" && /dict$/i.test(dottedName(node)))) &&
  childrenOf(node).length === (node.kind === "call" ? 1 : 0);

function filled(table: Ir, name: string, line: number): Ir {
  const args: Ir[] = [
    { kind: "literal", value: name },
    { kind: "spread", value: variable("%arguments") },
  ];
  const body: Ir = { kind: "call", callee: variable("%registry"), args, line, end: line };
  const entry: Ir = {
    kind: "function",
    name: "",
    parameters: [{ name: "%arguments", rest: "positional" }],
    body,
    line,
  };
  return table.kind === "list"
    ? { kind: "list", items: [entry] }
    : { kind: "record", entries: [{ key: variable("%key"), value: entry, line }] };
}

/** Gives each such table of a file an entry that stands for all. */
export function fillRegistries(body: Ir[]): void {
  const top = body.flatMap((node) => nodesIn(node));
  const functions = top.filter((node) => node.kind === "function");
  const names = new Set(functions.flatMap((fn) => registryOf(fn) ?? []));
  if (names.size === 0) return;
  for (const node of [...top, ...functions.filter(({ self }) => self).flatMap((fn) => nodesIn(fn.body))]) {
    const holders = node.kind === "class" ? node.members : node.kind === "assign" ? [node] : [];
    for (const holder of holders) {
      const name = "name" in holder ? holder.name : lastSegment(dottedName(holder.target));
      if (names.has(name) && isEmpty(holder.value) && "line" in node)
        holder.value = filled(holder.value, name, node.line ?? 1);
    }
  }
}
