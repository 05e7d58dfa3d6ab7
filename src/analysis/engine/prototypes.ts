// Whether reading `object[key]` can lead to a prototype. Real code refuses such keys in too many ways to prove each:
// behind an option, for one part of a path, or by asking whether the key is the object's own.
import { oncePer } from "../../git/once-per.ts";
import { childrenOf, dottedName, type FunctionIr, type Ir } from "../ir.ts";
import { read } from "./cells.ts";
import { findCell, functionId, type Run } from "./state.ts";
import { cleared, hazards } from "./taint.ts";
import type { Closure, Value } from "./value.ts";

const PICKED = hazards("picked");
const KEY = "__proto__";
const ASKS_IF_OWN = /own|^has$|^hop$/i;
const MAX_HELPERS = 3;

interface Signs {
  /** It names the key that leads to a prototype, or compares something with a prototype. */
  namesKey: boolean;
  writesByKey: boolean;
  /** The objects that it asks whether a key is their own. */
  asked: Set<string>;
  /** The names that it reads, and their members. */
  reads: Set<string>;
}

function note(node: Ir, signs: Signs): void {
  if (node.kind === "literal") signs.namesKey ||= node.value === KEY;
  else if (node.kind === "regex") signs.namesKey ||= node.source.includes(KEY);
  else if (node.kind === "name" || node.kind === "member") signs.reads.add(dottedName(node));
  else if (node.kind === "assign") signs.writesByKey ||= node.target.kind === "index";
  else if (node.kind === "operator" && /^[=!]=$/.test(node.operator))
    signs.namesKey ||= node.operands.some((each) => each.kind === "member" && dottedName(each) === "Object.prototype");
  else if (node.kind === "call") {
    const words = dottedName(node.callee).split(".");
    const object = node.args.length === 1 && node.callee.kind === "member" ? node.callee.object : node.args[0];
    const isOfKey = node.args.at(-1)?.kind !== "literal" && (node.args.length > 1 || words.length > 1);
    if (
      isOfKey &&
      ASKS_IF_OWN.test(words.findLast((word) => word !== "call") ?? "") &&
      !/Names|Symbols|Keys/.test(words.at(-1) ?? "")
    )
      signs.asked.add(dottedName(object));
  }
  const children = node.kind === "record" ? node.entries.map(({ value }) => value) : childrenOf(node);
  for (const child of children) note(child, signs);
}

const signsIn = oncePer((fn: FunctionIr): Signs => {
  const signs = { namesKey: false, writesByKey: false, asked: new Set<string>(), reads: new Set<string>() };
  note(fn.body, signs);
  return signs;
});

/** A list of keys, a pattern, or a function that only tests. One that writes guards no read but its own. */
function knowsKey(run: Run, value: Value | undefined, depth: number): boolean {
  if (!value) return false;
  const { constant, regex, items, fields, closure } = value;
  if (constant === KEY || regex?.includes(KEY) || fields?.has(KEY) || items?.some((item) => item.constant === KEY))
    return true;
  if (!closure || depth >= MAX_HELPERS) return false;
  run.sheet.ran.add(functionId(closure));
  return !signsIn(closure.fn).writesByKey && refusesKey(run, closure, depth + 1);
}

function refusesKey(run: Run, { fn, scope }: Closure, depth: number): boolean {
  const { namesKey, reads } = signsIn(fn);
  if (namesKey) return true;
  return [...reads].some((spelled) => {
    const [name = "", field, more] = spelled.split(".");
    const [cell] = (!more && findCell(scope, name)) || [];
    const value = cell && read(run, cell);
    return knowsKey(run, field ? value?.fields?.get(field) : value, depth);
  });
}

const verdicts = new WeakMap<Run["sheet"], Map<FunctionIr, boolean>>();

/** Whether the running function takes care that reading from `object` by a key gives no prototype. */
export function isWary(run: Run, object: Ir | undefined): boolean {
  const { closure } = run.frame;
  if (!closure) return false;
  const spelled = dottedName(object);
  if (spelled && signsIn(closure.fn).asked.has(spelled)) return true;
  const known = verdicts.get(run.sheet) ?? new Map<FunctionIr, boolean>();
  const verdict = known.get(closure.fn) ?? refusesKey(run, closure, 0);
  verdicts.set(run.sheet, known.set(closure.fn, verdict));
  return verdict;
}

export const mayBePrototype = (value: Value | undefined): boolean =>
  value?.taints?.some(({ live }) => live & PICKED) ?? false;

/** A new object is no prototype, whatever it was filled from. */
export const asCopy = (value: Value): Value =>
  mayBePrototype(value) ? { ...value, taints: cleared(value.taints, PICKED) } : value;
