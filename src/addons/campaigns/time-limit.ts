import type { TaskContext } from "./ports.ts";

/** A timer counts no further than this. */
const LONGEST_MS = 2 ** 31 - 1;

export interface TimeLimit {
  /** Its signal also aborts when the time is up. */
  context: TaskContext;
  isUp(): boolean;
  /** In seconds. */
  elapsed(): number;
}

export function timeLimited(context: TaskContext, seconds: number): TimeLimit {
  const start = performance.now();
  const timeout = AbortSignal.timeout(Math.min(Math.max(Math.ceil(seconds * 1000), 0), LONGEST_MS));
  return {
    context: { ...context, signal: AbortSignal.any([context.signal, timeout]) },
    isUp: () => timeout.aborted && !context.signal.aborted,
    elapsed: () => Math.ceil(performance.now() - start) / 1000,
  };
}
