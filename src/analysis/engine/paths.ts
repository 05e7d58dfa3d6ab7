import { write } from "./cells.ts";
import { asFlag, withFlags } from "./implied.ts";
import type { Frame, Outcome, Run } from "./state.ts";
import { bothChecks, type Check, commonChecks } from "./taint.ts";
import type { Cell, Value } from "./value.ts";
import { afterChecks, join } from "./values.ts";

export function assume(run: Run, checks: Check[] | undefined): void {
  if (checks) run.checks = bothChecks(run.checks, checks);
}

export function outcomeSince(run: Run, mark: number): Outcome {
  const changes = new Map(run.journal.slice(mark).map(([cell]) => [cell, cell.value]));
  return { changes, checks: run.checks, dead: run.dead };
}

export function undo(run: Run, mark: number): void {
  for (const [cell, value] of run.journal.splice(mark).reverse()) cell.value = value;
}

/** Runs `path`, then takes back all that it did. The outcome holds the writes since `since`. */
export function branch(run: Run, path: () => void, since = run.journal.length): Outcome {
  const [mark, checks] = [run.journal.length, run.checks];
  path();
  const outcome = outcomeSince(run, since);
  undo(run, mark);
  [run.checks, run.dead] = [checks, false];
  return outcome;
}

/** Goes on from the meeting point of several paths. */
export function merge(run: Run, outcomes: Outcome[]): void {
  const live = outcomes.filter(({ dead }) => !dead);
  run.dead = live.length === 0;
  if (run.dead) return;
  const common = live.map(({ checks }) => checks).reduce(commonChecks);
  // What only some of the paths checked lives on in the variables that tell them apart.
  const leftBy = (checks: Check[]): ((value: Value) => Value) => {
    const addsNothing = bothChecks(common, checks) === common;
    return (value) => {
      const checked = afterChecks(value, checks);
      return addsNothing ? checked : asFlag(withFlags(checked, checks), checks);
    };
  };
  const merged = new Map<Cell, { value: Value; paths: number }>();
  for (const { changes, checks } of live) {
    if (changes.size === 0) continue;
    const left = leftBy(checks);
    for (const [cell, changed] of changes) {
      const [known, value] = [merged.get(cell), left(changed)];
      merged.set(cell, { value: known ? join(known.value, value) : value, paths: (known?.paths ?? 0) + 1 });
    }
  }
  for (const [cell, { value, paths }] of merged) {
    const untouched = paths < live.length ? live.filter(({ changes }) => !changes.has(cell)) : [];
    const before =
      untouched.length > 0 && leftBy(untouched.map(({ checks }) => checks).reduce(commonChecks))(cell.value);
    write(run, cell, before ? join(before, value) : value);
  }
  run.checks = common;
}

/** Runs `body` in `frame`, apart from the path that led here, and takes back what it wrote. */
export function isolated<Result>(run: Run, frame: Frame, body: () => Result): Result {
  const { frame: outer, checks, dead, journal } = run;
  const mark = journal.length;
  [run.frame, run.checks, run.dead] = [frame, [], false];
  const result = body();
  if (journal.length > mark) undo(run, mark);
  [run.frame, run.checks, run.dead] = [outer, checks, dead];
  return result;
}
