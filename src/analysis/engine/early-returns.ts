// A path that returns takes its writes with it, but those of a callback to its caller's variables last.
import { branch, outcomeSince } from "./paths.ts";
import type { Outcome, Run } from "./state.ts";
import type { Closure } from "./value.ts";

const MAX_RETURNS = 8;
const watched = new WeakMap<Closure, { sheet: Run["sheet"]; mark: number; outcomes: Outcome[] }>();

export function noteReturn(run: Run): void {
  const watch = run.frame.closure && watched.get(run.frame.closure);
  if (watch?.sheet === run.sheet && watch.outcomes.length < MAX_RETURNS)
    watch.outcomes.push(outcomeSince(run, watch.mark));
}

/** What each way out of the callback leaves, when `call` runs it. */
export function outcomesOf(run: Run, callback: Closure, call: () => void): Outcome[] {
  const [{ sheet, journal }, outer] = [run, watched.get(callback)];
  const outcomes: Outcome[] = [];
  watched.set(callback, { sheet, mark: journal.length, outcomes });
  const last = branch(run, call);
  if (outer) watched.set(callback, outer);
  else watched.delete(callback);
  return [last, ...outcomes];
}
