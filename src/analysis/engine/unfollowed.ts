import type { LineRange } from "../../git/diff.ts";
import { append } from "../../git/folders.ts";
import { oncePer } from "../../git/once-per.ts";
import { block, type FunctionIr, type Ir, type Program } from "../ir.ts";
import { nodesIn } from "../ir-search.ts";
import type { Cut } from "./sheet.ts";
import { ask, programOf, type Run } from "./state.ts";

const nameOf = (node: Ir): string | undefined =>
  node.kind === "name" || node.kind === "member" || node.kind === "import" ? node.name : undefined;

function spanOf(fn: FunctionIr): LineRange {
  const lastOf = (node: Ir): number => ("end" in node ? node.end : "line" in node ? (node.line ?? 0) : 0);
  return { start: fn.line, end: nodesIn(fn).reduce((last, node) => Math.max(last, lastOf(node)), fn.line) };
}

/** A file's functions, under their own names and those that they are assigned to or imported by. */
const functionsByName = oncePer(({ body }: Program): Map<string, FunctionIr[]> => {
  const byName = new Map<string, FunctionIr[]>();
  for (const node of nodesIn(block(body))) {
    if (node.kind === "function") append(byName, node.name, node);
    else if (node.kind === "assign" && node.value.kind === "function")
      append(byName, nameOf(node.target) ?? "", node.value);
  }
  return byName;
});

/**
 * By file, the functions on a flow that ran into a limit: those that led there, and all that the call which was not
 * followed may go on to, told by name.
 */
export function functionsLeftOut(run: Run, cuts: Cut[]): Map<string, LineRange[]> {
  const related = (path: string): string[] => ask(run, "related", path);
  const ahead = new Map(cuts.map(({ callee }) => [callee.fn, callee.path]));
  for (const [fn, path] of ahead) {
    const names = new Set(nodesIn(fn).flatMap((node) => nameOf(node) ?? []));
    // Two steps, for a module that only passes names on.
    for (const other of new Set(related(path).flatMap(related))) {
      const program = programOf(run, other);
      for (const name of program ? names : [])
        for (const next of functionsByName(program as Program).get(name) ?? []) ahead.set(next, other);
    }
  }
  const behind = cuts.flatMap(({ callers }) => callers.map(({ fn, path }) => [fn, path] as const));
  const spans = new Map<string, LineRange[]>();
  for (const [fn, path] of new Map([...behind, ...ahead])) append(spans, path, spanOf(fn));
  for (const { path, line } of cuts) append(spans, path, { start: line, end: line });
  return spans;
}
