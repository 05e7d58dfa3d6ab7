import type { Parameter } from "../ir.ts";
import { leave } from "./control.ts";
import { analysePending, generalSummary, ownSelf, seeded } from "./entries.ts";
import { evaluate } from "./evaluate.ts";
import { asUrlCheck } from "./guards.ts";
import { type Cell, EMPTY_SUMMARY, type Frame, newFrame, type Run, type Summary } from "./state.ts";
import { stepped } from "./taint.ts";
import { type Closure, HOLE, isContainer, mapTaints, shapeOf, taintsIn, UNKNOWN, type Value } from "./values.ts";

/** How many calls deep input is followed. */
const MAX_CALL_DEPTH = 16;
const MAX_STACK = 48;
const MAX_SIGNATURE_DEPTH = 2;

export interface Invocation {
  args: Value[];
  keywords?: ReadonlyMap<string, Value>;
  self?: Value;
  line: number;
  constructs?: boolean;
  /** A parameter with no argument is unknown, not its default. */
  unknownRest?: boolean;
}

export function frameFor(closure: Closure, entry: Frame["entry"], depth: number): Frame {
  return { ...newFrame(closure.module, { cells: new Map(), parent: closure.scope }, entry, depth), closure };
}

/** Runs the body of the current frame's function. An absent value is the parameter's default. */
export function runBody(run: Run, self: Value | undefined, values: (Value | undefined)[]): Summary | undefined {
  const { frame } = run;
  const { fn } = frame.closure as Closure;
  const declare = (name: string, value: Value): Cell => {
    const cell = { value };
    frame.scope.cells.set(name, cell);
    return cell;
  };
  frame.watched.push(fn.self ? declare(fn.self, self ?? UNKNOWN) : undefined);
  for (const [at, { name, fallback }] of fn.parameters.entries()) {
    frame.watched.push(declare(name, values[at] ?? (fallback ? evaluate(run, fallback) : UNKNOWN)));
  }
  run.running.push(frame.closure as Closure);
  evaluate(run, fn.body);
  run.running.pop();
  if (!run.dead) leave(run, { constant: null, soft: true });
  run.dead = false;
  return frame.exit;
}

function argumentFor(parameters: Parameter[], at: number, { args, keywords }: Invocation): Value | undefined {
  const { name, rest } = parameters[at] as Parameter;
  if (rest === "positional") return { items: args.slice(at) };
  if (rest === "keywords") {
    const others = [...(keywords ?? [])].filter(
      ([key]) => key !== "**" && !parameters.some((each) => each.name === key),
    );
    const spread = keywords?.get("**");
    return { ...spread, fields: new Map([...(spread?.fields ?? []), ...others]) };
  }
  const spread = keywords?.get("**");
  const isAfterRest = parameters.slice(0, at).some((each) => each.rest);
  return (
    keywords?.get(name) ??
    (isAfterRest ? undefined : args[at]) ??
    (spread && (spread.fields?.get(name) ?? { taints: spread.taints }))
  );
}

function carriesInput(run: Run, value: Value | undefined, depth = 0): boolean {
  if (!value) return false;
  if (taintsIn(value).length > 0 || run.model.frameworkObjects.test(value.name ?? "")) return true;
  return (
    depth === 0 &&
    (value.fields?.size ?? 0) < 32 &&
    [...(value.fields?.values() ?? [])].some((field) => carriesInput(run, field, 1))
  );
}

function isOfUnknownOrigin(value: Value | undefined): boolean {
  return (
    shapeOf(value).includes(HOLE) &&
    taintsIn(value).length === 0 &&
    !/(db|conn\w{0,60}|cursor|pool)(\(\))?$/i.test(value?.name ?? "")
  );
}

function signature(value: Value | undefined, depth = 0): string {
  if (!value) return "";
  const taints = (depth < MAX_SIGNATURE_DEPTH ? value.taints : taintsIn(value))?.map(
    ({ id, live, origin }) => `${id}@${origin.line}:${live}`,
  );
  const own = [
    value.name,
    shapeOf(value).slice(0, 80),
    taints,
    value.marks,
    value.closure?.fn.line,
    value.instanceOf?.node.name,
  ].join("|");
  if (!isContainer(value) || depth >= MAX_SIGNATURE_DEPTH) return own;
  const entries = [...(value.fields ?? []), ...(value.items?.entries() ?? []), ["", value.element] as const];
  const telling = entries.length > 16 ? entries.filter(([, part]) => taintsIn(part).length > 0) : entries;
  return `${own}{${telling.map(([key, part]) => `${key}=${signature(part, depth + 1)}`)}}`;
}

/** Runs a function on the current path, with these arguments. */
export function runWith(run: Run, closure: Closure, call: Invocation): Summary | undefined {
  const { fn } = closure;
  const { frame: caller, checks } = run;
  const note = `passed to ${fn.name || "a callback"}`;
  const passed = (value: Value): Value =>
    mapTaints(value, (taints) => stepped(taints, caller.module.path, call.line, note));
  run.frame = frameFor(closure, caller.entry, caller.depth + 1);
  run.frame.conditions = caller.conditions;
  run.stack++;
  const values = fn.parameters.map((parameter, at) => {
    const value = argumentFor(fn.parameters, at, call);
    if (!value) return call.unknownRest ? seeded(run, closure, parameter) : undefined;
    return seeded(run, closure, parameter, passed(value));
  });
  const summary = runBody(run, call.self ?? ownSelf(run, closure), values);
  if ([call.self, ...values].some((value) => carriesInput(run, value))) analysePending(run, run.frame.pending);
  else if (call.constructs) caller.pending.push(...run.frame.pending.filter(({ registration }) => registration));
  run.stack--;
  [run.frame, run.checks] = [caller, checks];
  return summary;
}

function noteCut(run: Run, callee: Closure, { line }: Invocation): void {
  const { running, frame } = run;
  // Callbacks that go round in a circle reach the limit too, and leave out only what has been seen.
  const isCircling = new Set(running.map(({ fn }) => fn)).size * 2 <= running.length;
  if (isCircling && run.followed.has(callee.fn)) return;
  const key = [frame.entry.path, frame.entry.fn?.line, callee.module.path, callee.fn.line].join("\0");
  if (!run.cuts.has(key)) run.cuts.set(key, { path: frame.module.path, line, callee, callers: [...running] });
}

/**
 * What a call to a function of the repository does; undefined if it never returns. A call that carries no input
 * shares the function's one general summary; any other is summarised once for each way that input enters it.
 */
export function invoke(run: Run, closure: Closure, call: Invocation): Summary | undefined {
  run.used.add(closure.fn);
  const values = [call.self, ...call.args, ...(call.keywords?.values() ?? [])];
  if (values.slice(1).some(isOfUnknownOrigin)) run.fedUnknown.add(closure.fn);
  const hasInput = values.some((value) => carriesInput(run, value));
  // A nested function may read input from the variables around it.
  const isLocal =
    run.hasInput &&
    closure.scope !== closure.module.scope &&
    (closure.scope.home ?? closure.scope) === (run.frame.scope.home ?? run.frame.scope);
  if (run.stack > MAX_STACK || run.frame.depth >= MAX_CALL_DEPTH || Math.min(run.budget, run.allowance) < 0) {
    if (hasInput) noteCut(run, closure, call);
    return EMPTY_SUMMARY;
  }
  if (!hasInput && !call.constructs && !isLocal) return { ...generalSummary(run, closure), written: [], checks: [] };

  const summaries = run.specific.get(closure) ?? new Map<string, Summary | null>();
  run.specific.set(closure, summaries);
  const key = `${values.map((value) => signature(value))};${[...(call.keywords?.keys() ?? [])]};${run.checks.map(({ id, clears }) => id + clears)}`;
  // Recursion is followed one level: enough to see what a function does to its own results.
  const isRecursing = [...summaries.values()].filter((summary) => summary === null).length >= 2;
  if (isRecursing || summaries.get(key) === null) return EMPTY_SUMMARY;
  const known = isLocal ? undefined : summaries.get(key);
  if (known) return known;
  summaries.set(key, null);
  if (hasInput) run.followed.add(closure.fn);
  const { hostReads } = run;
  const summary = runWith(run, closure, call);
  if (summary && run.hostReads > hostReads) Object.assign(summary, asUrlCheck(closure.fn, summary, values));
  if (summary) summaries.set(key, summary);
  else summaries.delete(key);
  return summary;
}
