import { assign, type FunctionIr, opaque, operator, variable } from "../ir.ts";
import { callHanded } from "./callers.ts";
import { declare, read } from "./cells.ts";
import type { Run } from "./state.ts";
import type { CallSite, Value } from "./value.ts";
import { UNKNOWN } from "./values.ts";

const RESULT = "%result";

/** `new Promise(executor)` is, for our purposes, whatever the executor resolves it with. */
export function promised(run: Run, site: CallSite): Value {
  const { module } = run.frame;
  const scope = { cells: new Map(), sheet: run.sheet };
  const cell = declare(scope, RESULT, UNKNOWN);
  const kept = operator("or", opaque(), variable(RESULT), variable("%value"));
  const body = assign(variable(RESULT), kept, site.line);
  const fn: FunctionIr = { kind: "function", name: "resolve", parameters: [{ name: "%value" }], body, line: site.line };
  const closure = { fn, scope, module, top: -1, isNested: true, key: "" };
  callHanded(run, site, { callee: site.args[0], args: [{ closure }, UNKNOWN] });
  return read(run, cell);
}
