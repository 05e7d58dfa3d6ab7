// Input that an exception carries, to a handler in the same function or in a caller.
import type { Frame, Run } from "./state.ts";
import { assumed, type Taint, unite } from "./taint.ts";
import type { Value } from "./value.ts";
import { afterChecks, taintsIn, UNKNOWN } from "./values.ts";

interface Thrown {
  /** What leaves the function, and then what each open `try` has been thrown. */
  levels: (Taint[] | undefined)[];
  caught?: Taint[];
}

const thrown = new WeakMap<Frame, Thrown>();

function thrownIn(frame: Frame): Thrown {
  const state = thrown.get(frame) ?? { levels: [undefined] };
  thrown.set(frame, state);
  return state;
}

/** An exit tells of the exception after all that it tells of the parameters. */
export function withThrown(frame: Frame, written: (Value | undefined)[]): (Value | undefined)[] {
  const taints = thrown.get(frame)?.levels[0];
  return taints ? [...written.slice(0, frame.watched.length), { taints }] : written;
}

export function raise({ frame, checks }: Run, error: Value): Value {
  const carried = taintsIn(afterChecks(error, checks)).filter(({ kind }) => kind !== "library" && kind !== "stored");
  if (carried.length === 0) return UNKNOWN;
  const { levels } = thrownIn(frame);
  levels.push(unite(levels.pop(), carried));
  if (frame.exit) frame.exit = { ...frame.exit, written: withThrown(frame, frame.exit.written) };
  return UNKNOWN;
}

/** Runs the body of a `try` that has handlers. */
export function catching<Result>({ frame }: Run, body: () => Result): Result {
  const state = thrownIn(frame);
  state.levels.push(undefined);
  const result = body();
  state.caught = state.levels.pop();
  return result;
}

/** The exception that a handler is given. Its type is not compared with the handler's, so the step is assumed. */
export function caught({ frame }: Run, line: number): Value {
  const taints = thrown.get(frame)?.caught;
  if (!taints) return UNKNOWN;
  const step = { file: frame.module.path, line, note: "is taken to be in the exception that is caught here" };
  const text = { taints: assumed(taints, step).map((taint) => ({ ...taint, sealed: true, whole: false })) };
  return { ...text, fields: new Map(Object.entries({ message: text, stack: text, args: { items: [text] } })) };
}
