import { digestOf } from "./digests.ts";
import { type Result, reachesOf, type Sheet } from "./sheet.ts";
import { type Memo, NO_EXIT, type Run, type Summary } from "./state.ts";
import type { Taint } from "./taint.ts";
import type { Class, Closure, Value } from "./value.ts";
import { taintsIn } from "./values.ts";
import { renewed } from "./work.ts";

export function summaryMemo(run: Run, closure: Closure, key: string): Memo<Summary> {
  const memos = run.summaries.get(closure) ?? new Map<string, Memo<Summary>>();
  const memo = renewed(memos.get(key), { exit: NO_EXIT, pending: [] });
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

/** There is none for a value that is large, holds input, or holds a function whose variables no digest shows. */
export function resultOf(value: Value, { sinkDistance }: Sheet): Result | undefined {
  let [nodes, isPlain] = [0, taintsIn(value).length === 0];
  const modules = new Set<Sheet>();
  const text = JSON.stringify(value, (key, part: unknown) => {
    if (part === undefined || key === "ifTrue" || key === "ifFalse")
      isPlain &&= !(part as unknown[] | undefined)?.length;
    else isPlain &&= ++nodes < MAX_NODES;
    if (!part || !isPlain) return isPlain ? part : undefined;
    if (part instanceof Map) return [...part].map(([name, field]) => ({ name, field }));
    if (!/^(closure|wrapped|class|instanceOf)$/.test(key)) return part;
    const made = part as Closure | Class;
    isPlain &&= made.scope === made.module.scope;
    modules.add(made.module.scope.sheet);
    return "key" in made ? made.key : `${made.module.path} ${made.node.name}`;
  });
  return isPlain ? { digest: digestOf(text + sinkDistance), modules: [...modules] } : undefined;
}
