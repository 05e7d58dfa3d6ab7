import { childrenOf, type FunctionIr, type Ir } from "../../../analysis/ir.ts";
import type { LineRange } from "../../../git/diff.ts";
import { append } from "../../../git/folders.ts";
import { oncePerText } from "../../../languages/memo.ts";
import type { TreeScan } from "./flows.ts";

function nodesIn(roots: Ir[]): Ir[] {
  const nodes = [...roots];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes;
}

const nameOf = (node: Ir): string | undefined =>
  node.kind === "name" || node.kind === "member" || node.kind === "import" ? node.name : undefined;

function spanOf(fn: FunctionIr): LineRange {
  const lastOf = (node: Ir): number => ("end" in node ? node.end : "line" in node ? node.line : 0);
  return { start: fn.line, end: nodesIn([fn]).reduce((last, node) => Math.max(last, lastOf(node)), fn.line) };
}

/** A file's functions, under their own names and those that they are assigned to or imported by. */
function functionsByName(body: Ir[]): Map<string, FunctionIr[]> {
  const byName = new Map<string, FunctionIr[]>();
  for (const node of nodesIn(body)) {
    if (node.kind === "function") append(byName, node.name, node);
    else if (node.kind === "assign" && node.value.kind === "function")
      append(byName, nameOf(node.target) ?? "", node.value);
  }
  return byName;
}

/**
 * By file, the functions on a flow that ran into a limit: those that led there, and all that the call which was not
 * followed may go on to, told by name.
 */
export function functionsLeftOut({ cuts, codebase }: TreeScan): Map<string, LineRange[]> {
  const functionsOf = oncePerText((path) => functionsByName(codebase.program(path)?.body ?? []));
  // Two steps, for a module that only passes names on.
  const inSightOf = oncePerText((path) => [...new Set(codebase.related(path).flatMap(codebase.related))]);
  const ahead = new Map(cuts.map(({ callee }) => [callee.fn, callee.module.path]));
  for (const [fn, path] of ahead) {
    const names = new Set(nodesIn([fn]).flatMap((node) => nameOf(node) ?? []));
    for (const other of inSightOf(path)) {
      for (const name of names) for (const next of functionsOf(other).get(name) ?? []) ahead.set(next, other);
    }
  }
  const behind = cuts.flatMap(({ callers }) => callers.map(({ fn, module }) => [fn, module.path] as const));
  const spans = new Map<string, LineRange[]>();
  for (const [fn, path] of new Map([...behind, ...ahead])) append(spans, path, spanOf(fn));
  for (const { path, line } of cuts) append(spans, path, { start: line, end: line });
  return spans;
}
