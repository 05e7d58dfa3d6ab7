import { Sheet } from "./sheet.ts";
import { type Frame, type Memo, newWork, type Run, type Work } from "./state.ts";

/** A circle of calls that still grows after this many rounds has long shown where its input goes. */
const MAX_ROUNDS = 8;

/** Runs `body` as work of its own, on which the work in hand then depends. */
export function apart<Result>(run: Run, sheet: Sheet, frame: Frame, body: () => Result): Result {
  const { journal, copies, checks, dead, repeats, reads, budget, hostReads, hasInput, hops, handovers } = run;
  const outer: Work = {
    sheet: run.sheet,
    frame: run.frame,
    journal,
    copies,
    checks,
    dead,
    repeats,
    reads,
    budget,
    hostReads,
    hasInput,
    hops,
    handovers,
  };
  run.sheet.uses.add(sheet);
  Object.assign(run, newWork(sheet, frame));
  const result = body();
  Object.assign(run, outer);
  return result;
}

/** The memo, if it still holds, or a new one. `result` is what its own callers are told while it is not done. */
export function renewed<Result>(memo: Memo<Result> | undefined, result: Result): Memo<Result> {
  return memo && !memo.sheet.isStale ? memo : { sheet: new Sheet(), result, index: 0, low: 0 };
}

/** For work that is not worth repeating when it turns out to need itself. */
export function once<Result>(run: Run, memo: Memo<Result>, frame: () => Frame, compute: () => Result): Result {
  run.sheet.uses.add(memo.sheet);
  if (!memo.state) {
    memo.state = "done";
    memo.result = apart(run, memo.sheet, frame(), compute);
  }
  return memo.result;
}

/**
 * Computes `memo` once, callees first. Functions that call each other are found as Tarjan's algorithm finds them, and
 * are all computed again until none of them, by `weigh`, does more with input than it did in the round before.
 */
export function solve<Result>(
  run: Run,
  memo: Memo<Result>,
  compute: () => Result,
  weigh: (result: Result) => number,
): Result {
  const caller = run.solving;
  run.sheet.uses.add(memo.sheet);
  if (memo.state) {
    if (memo.state !== "done" && caller) caller.low = Math.min(caller.low, memo.index);
    memo.wasRead ||= memo.state === "running";
    return memo.result;
  }

  const [mark, hadGrown] = [run.unfinished.length, run.hasGrown];
  for (let round = 1; ; round++) {
    Object.assign(memo, { state: "running", index: ++run.started, low: run.started, wasRead: false });
    [run.solving, run.hasGrown] = [memo, false];
    memo.result = compute();
    if (memo.wasRead) {
      const weight = weigh(memo.result);
      run.hasGrown ||= weight > (memo.weight ?? 0);
      memo.weight = Math.max(weight, memo.weight ?? 0);
    }
    if (memo.low < memo.index || !run.hasGrown || round === MAX_ROUNDS) break;
    for (const member of run.unfinished.splice(mark)) member.state = undefined;
  }
  run.solving = caller;

  if (memo.low < memo.index && caller) {
    memo.state = "provisional";
    run.unfinished.push(memo);
    caller.low = Math.min(caller.low, memo.low);
    run.hasGrown ||= hadGrown;
  } else {
    for (const member of [memo, ...run.unfinished.splice(mark)]) member.state = "done";
    run.hasGrown = hadGrown;
  }
  return memo.result;
}
