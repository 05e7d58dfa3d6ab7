// What a repository's own middleware, wrappers and decorators make sure of before they let a handler run.
import type { Ir } from "../ir.ts";
import { seeded } from "./bodies.ts";
import { callerAt, callHanded } from "./callers.ts";
import { evaluateIn } from "./classes.ts";
import { entryPoint, seedsOf } from "./entry-points.ts";
import { Sheet } from "./sheet.ts";
import { type Handover, NEXT, newFrame, type Run } from "./state.ts";
import { type Check, commonChecks } from "./taint.ts";
import type { CallSite, Closure, Value } from "./value.ts";
import { shapeOf } from "./values.ts";
import { apart } from "./work.ts";

/** Runs `attempt` with a stand-in for the handler, and gives each call that the stand-in gets. It reports nothing. */
function handovers(run: Run, closure: Closure, attempt: () => void): Handover[] {
  const sheet = new Sheet();
  const frame = { ...newFrame(run.frame.module, { cells: new Map(), sheet, parent: run.frame.scope }), closure };
  return apart(run, sheet, frame, () => {
    [run.handovers, run.hasInput] = [[], true];
    attempt();
    return run.handovers;
  });
}

const checksOfAll = (calls: Handover[]): Check[] =>
  calls.length > 0 ? calls.map(({ checks }) => checks).reduce(commonChecks) : [];

const NEXT_NAME = /^(next|h|handler)$/;

/** Calls a function with the framework's objects that it asks for. Its third parameter is the next handler. */
function serve(run: Run, site: CallSite, callee: Value): Value | undefined {
  const { closure } = callee;
  if (!closure) return undefined;
  const seeds = seedsOf(run, entryPoint(run, closure, site));
  const args = closure.fn.parameters.map((parameter, at) => {
    const seed = seeds[at];
    if (NEXT_NAME.test(parameter.name) || at === 2) return { name: NEXT };
    return typeof seed === "object" && "name" in seed ? { name: seed.name } : seeded(run, closure, parameter);
  });
  return callHanded(run, site, { callee, args });
}

/** What holds of the request once the argument of a route at `node` has handed it on. */
export function middlewareChecks(run: Run, site: CallSite, node: Ir | undefined, value: Value): Check[] {
  const { closure, wrapped } = value;
  if (!closure || value.choices) return [];
  let wraps = Boolean(wrapped);
  // Middleware may be handed the next handler first, and give the function that serves the request.
  const serveFully = (callee: Value): void => {
    const made = serve(run, site, callee);
    if (!made?.closure || run.handovers?.length) return;
    wraps = true;
    serve(run, site, made);
  };
  const calls = handovers(run, closure, () => {
    // A factory is called again, so that what it makes sees the schema or the role that it was given.
    const factory = node?.kind === "call" ? run.evaluate(node.callee) : undefined;
    if (node?.kind !== "call" || !factory?.closure) return serveFully(value);
    const args = node.args.map((arg, at) => (at === 0 && wrapped ? { name: NEXT } : run.evaluate(arg)));
    serveFully(callerAt(run, site)(factory, args));
  });
  // Middleware that hands `next` an error ends the request.
  return checksOfAll(wraps ? calls : calls.filter(({ args }) => args.length === 0));
}

/** A router carries its middleware's checks as marks: the hazards, the start of the routes that it covers, and the input. */
const CHECKED = /^checked (\d+) (\S*) (.+)$/;

export function withMiddleware(run: Run, site: CallSite, router: Value): Value {
  const { args, node } = site;
  const start = args[0]?.closure ? "" : args[0]?.constant;
  if (typeof start !== "string" || run.handovers || node.kind !== "call") return router;
  const checks = args.flatMap((value, at) => middlewareChecks(run, site, node.args[at], value));
  const marks = checks.flatMap(({ id, clears, doubt }) => (doubt ? [] : `checked ${clears} ${start} ${id}`));
  return marks.length > 0 ? { ...router, marks: [...(router.marks ?? []), ...marks] } : router;
}

/** What the middleware that a router was given earlier makes sure of, for a route that is added to it. */
export function checksBefore({ receiver, args }: CallSite): Check[] {
  return (receiver?.marks ?? []).flatMap((mark) => {
    const [, clears, start = "", id] = CHECKED.exec(mark) ?? [];
    return id && shapeOf(args[0]).startsWith(start) ? { id, clears: Number(clears) } : [];
  });
}

/** What a handler's own decorators check, and the keywords that they add. `given` is what the framework passes. */
export function decoratorEffects(run: Run, closure: Closure, given: Map<string, Value>): Omit<Handover, "args"> {
  const [checks, keywords] = [[] as Check[], new Map<string, Value>()];
  for (const node of closure.fn.decorators ?? []) {
    const decorator = evaluateIn(run, closure, node.kind === "call" ? node.callee : node);
    if (!decorator.closure) continue;
    const site = { name: "", args: [], node, line: closure.fn.line, end: closure.fn.line };
    const calls = handovers(run, closure, () => {
      const call = callerAt(run, site);
      const made =
        node.kind === "call"
          ? call(
              decorator,
              node.args.map((arg) => evaluateIn(run, closure, arg)),
            )
          : decorator;
      const wrapper = call(made, [{ name: NEXT }]);
      if (wrapper.closure) callHanded(run, site, { callee: wrapper, args: [], keywords: given });
    });
    checks.push(...checksOfAll(calls));
    for (const [name, value] of calls.flatMap((each) => [...(each.keywords ?? [])]))
      if (!given.has(name)) keywords.set(name, value);
  }
  return { checks, keywords };
}
