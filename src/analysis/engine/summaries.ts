import { createHash } from "node:crypto";
import { reachesOf, type Sheet } from "./sheet.ts";
import { type Memo, NO_EXIT, type Run, type Summary } from "./state.ts";
import type { Taint } from "./taint.ts";
import type { Class, Closure, Value } from "./value.ts";
import { taintsIn } from "./values.ts";
import { newMemo } from "./work.ts";

export function summaryMemo(run: Run, closure: Closure, key: string): Memo<Summary> {
  const memos = run.summaries.get(closure) ?? new Map<string, Memo<Summary>>();
  const memo = memos.get(key) ?? newMemo<Summary>({ exit: NO_EXIT, pending: [] });
  run.summaries.set(closure, memos.set(key, memo));
  return memo;
}

/** How much a function does with input: which inputs reach its result, its arguments and each target. */
export function weightOf({ exit }: Summary, sheet: Sheet): number {
  const source = ({ origin, live }: Taint): string => `${origin.file} ${origin.line} ${live}`;
  const left = [exit?.value, ...(exit?.written ?? [])].flatMap((value, at) =>
    taintsIn(value).map((taint) => `${at} ${source(taint)}`),
  );
  const reached = reachesOf(sheet).flatMap(({ target, taint }) =>
    taint?.origin.isPlaceholder ? `${target.key} ${taint.origin.line}` : [],
  );
  return new Set([...left, ...reached]).size;
}

const MAX_NODES = 400;

/**
 * A digest of what a function returns when it is given no input, which is all that its callers then learn of it.
 * There is none for a result that is large, holds input, or holds a function whose variables no digest shows.
 */
export function resultDigest(result: Value): string | undefined {
  let [nodes, isPlain] = [0, taintsIn(result).length === 0];
  const text = JSON.stringify(result, (key, part: unknown) => {
    isPlain &&= ++nodes < MAX_NODES;
    if (!part || !isPlain) return isPlain ? part : undefined;
    if (part instanceof Map) return [...part].map(([name, value]) => ({ name, value }));
    if (!/^(closure|wrapped|class|instanceOf)$/.test(key)) return part;
    const made = part as Closure | Class;
    isPlain &&= made.scope === made.module.scope;
    return "key" in made ? made.key : `${made.module.path} ${made.node.name}`;
  });
  return isPlain ? createHash("sha1").update(text).digest("base64").slice(0, 10) : undefined;
}
