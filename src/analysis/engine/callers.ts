import { opaque } from "../ir.ts";
import type { Behaviour, Caller } from "./model.ts";
import { assume, branch, merge } from "./paths.ts";
import type { Run } from "./state.ts";
import type { CallSite, Value } from "./value.ts";
import { UNKNOWN } from "./values.ts";

type Handed = ReturnType<NonNullable<Behaviour["calls"]>>;

/** Calls a function that `site` was handed. However that ends, the caller goes on, and has checked nothing. */
export function callHanded(run: Run, { line, end }: CallSite, { callee, args, keywords }: Handed): Value {
  if (!callee) return UNKNOWN;
  const node = { kind: "call" as const, callee: opaque(), args: [], line, end };
  let result = UNKNOWN;
  const outcome = branch(run, () => {
    result = run.call(callee, { name: callee.name ?? "$", args, keywords, node, line, end }, node);
  });
  if (outcome.changes.size > 0) merge(run, [outcome, branch(run, () => {})]);
  else if (outcome.checks !== run.checks)
    assume(
      run,
      outcome.checks.filter(({ lasting }) => lasting),
    );
  return result;
}

export function callerAt(run: Run, site: CallSite): Caller {
  return (callee, args) => callHanded(run, site, { callee, args });
}
