// A deep merge or a set by path that refuses no key is a hole in waiting, though no input is traced to it.

import { oncePer } from "../../git/once-per.ts";
import { dottedName, type FunctionIr, type Ir, lastSegment } from "../ir.ts";
import { someNode } from "../ir-search.ts";
import { frameFor } from "./bodies.ts";
import { generalSummary } from "./entries.ts";
import { spelledOut } from "./exports.ts";
import { reachesOf, record, Sheet } from "./sheet.ts";
import { newInput } from "./sources.ts";
import { functionId, isSpent, type Run } from "./state.ts";
import { hazards, INPUT } from "./taint.ts";
import type { Closure, Module, Pending } from "./value.ts";
import { apart } from "./work.ts";

const MAX_NESTING = 2;
/** Such a helper is short, and a long function is costly to try. */
const MAX_NODES = 500;
const NAMED_FOR_IT = /merge|extend|assign|mixin|defaults|deep|unflatten|set.{0,10}(path|nested|prop|in$|value)/i;

const isByKey = (node: Ir): boolean => node.kind === "index" && node.key.kind !== "literal";

/** `node = node[key]`, however it is dressed. */
const stepsDown = (node: Ir): boolean =>
  node.kind === "assign" &&
  node.target.kind === "name" &&
  someNode(
    node.value,
    (part) => part.kind === "index" && isByKey(part) && dottedName(part.object) === dottedName(node.target),
  );

function goesDeep({ name, body }: FunctionIr): boolean {
  const recurses = (node: Ir): boolean => node.kind === "call" && lastSegment(dottedName(node.callee)) === name;
  return NAMED_FOR_IT.test(name) || someNode(body, (node) => stepsDown(node) || (name !== "" && recurses(node)));
}

const isDeepWriter = oncePer((fn: FunctionIr): boolean => {
  let nodes = 0;
  const isSmall = fn.parameters.length > 0 && !someNode(fn.body, () => ++nodes > MAX_NODES);
  return isSmall && someNode(fn.body, (node) => node.kind === "assign" && isByKey(node.target)) && goesDeep(fn);
});

const holdsDeepWriter = oncePer((fn: FunctionIr): boolean =>
  someNode(fn.body, (node) => node.kind === "function" && isDeepWriter(node)),
);

function tryOut(run: Run, closure: Closure): void {
  const { fn, module, key } = closure;
  const [sheet, entry] = [new Sheet(), { path: module.path, name: fn.name }];
  apart(run, sheet, frameFor(closure, sheet, entry), () => {
    const args = spelledOut(fn.parameters).map(({ name }) => {
      const taint = newInput(run, name, fn.line, { origin: "library" });
      return { taints: [{ ...taint, live: taint.live & (~INPUT | hazards("prototype")) }] };
    });
    run.invoke(closure, { args, line: fn.line });
  });
  // This call must not pass for a real one, which would explain the finding away.
  sheet.called.delete(key);
  for (const { target, taint } of reachesOf(sheet)) {
    if (!target.sink || target.needs !== hazards("picked") || !taint || !isKeyOfData(taint.id)) continue;
    const sink = { ...target.sink, isUntraced: true, untracedIn: key };
    record(run.sheet, { target: { ...target, sink }, entry, conditional: false });
  }
}

/** A key that a caller names outright is its own choice. One in its data, or in a path that it hands on, may not be. */
export const isKeyOfData = (id: string): boolean => /<key>|split\(\)|match\(\)|\[\d*\]|\.\d/.test(id);

function tryEach(run: Run, pending: Pending[], nesting: number): void {
  for (const closure of new Set(pending.map((each) => each.closure))) {
    const { fn } = closure;
    run.sheet.ran.add(functionId(closure));
    if (isSpent(run)) return;
    if (isDeepWriter(fn)) tryOut(run, closure);
    // A module may be wrapped in a function.
    if (nesting < MAX_NESTING && holdsDeepWriter(fn)) tryEach(run, generalSummary(run, closure).pending, nesting + 1);
  }
}

export function analyseDeepWriters(run: Run, module: Module): void {
  if (!module.isMinified && run.model.sinksOf("$.[]=").length > 0) tryEach(run, module.pending, 0);
}
