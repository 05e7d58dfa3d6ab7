import type { Shift } from "./ports.ts";

/** A timer counts no further than this. */
const LONGEST_MS = 2 ** 31 - 1;

export interface TimeLimit {
  /** Its signal also aborts when the time is up. */
  shift: Shift;
  isUp(): boolean;
  /** In seconds. */
  elapsed(): number;
}

export function timeLimited(shift: Shift, seconds: number): TimeLimit {
  const start = performance.now();
  const timeout = AbortSignal.timeout(Math.min(Math.max(Math.ceil(seconds * 1000), 0), LONGEST_MS));
  return {
    shift: { ...shift, signal: AbortSignal.any([shift.signal, timeout]) },
    isUp: () => timeout.aborted && !shift.signal.aborted,
    elapsed: () => Math.ceil(performance.now() - start) / 1000,
  };
}
