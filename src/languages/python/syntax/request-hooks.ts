import { choice, dottedName, type FunctionIr, type Ir, sequence, variable } from "../../../analysis/ir.ts";

const HOOK = /^(.+)\.before_(app_)?request$/;
const ROUTE = /^(.+)\.(route|get|post|put|patch|delete)$/;

const ownersOf = ({ decorators = [] }: FunctionIr, pattern: RegExp): string[] =>
  decorators.flatMap((decorator) => pattern.exec(dottedName(decorator))?.[1] ?? []);

/** Flask runs `before_request` first, and answers with what it returns. So each route of that object begins with it. */
export function runHooksFirst(statements: Ir[]): void {
  const functions = statements.flatMap((node) =>
    node.kind === "assign" && node.value.kind === "function" ? node.value : [],
  );
  for (const hook of functions) {
    const [owner] = ownersOf(hook, HOOK);
    if (!owner) continue;
    for (const route of functions.filter((fn) => ownersOf(fn, ROUTE).includes(owner))) {
      const { line } = route;
      // A call that is handed the request is followed with its checks.
      const call: Ir = { kind: "call", callee: variable(hook.name), args: [variable("request")], line, end: line };
      route.body = sequence([choice(call, { kind: "return", line }), route.body]);
    }
  }
}
