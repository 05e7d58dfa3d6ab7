// Text of a limited length cannot keep a slow pattern busy for long.
import { oncePer } from "../../git/once-per.ts";
import { childrenOf, dottedName, type FunctionIr, type Ir } from "../ir.ts";
import { cleared, hazards, type Taint } from "./taint.ts";
import type { Value } from "./value.ts";
import { HARMLESS } from "./values.ts";

const LENGTH = "length";
const SLOW = hazards("redos");
const MAX_LIMIT = 100_000;
const ORDER = /^[<>]=?$/;

/** A number that remembers which input it measures. */
export function lengthOf({ taints }: Value): Value {
  const checks = taints?.flatMap(({ id, live }) => (live & SLOW ? { id, clears: SLOW } : []));
  return checks?.length ? { ...HARMLESS, name: LENGTH, keys: { ifTrue: checks } } : HARMLESS;
}

/** A setting counts, but not a counter, which the engine takes for a small or unnamed number. */
const isLimit = ({ constant, name = "" }: Value): boolean =>
  typeof constant === "number" ? constant > 3 && constant <= MAX_LIMIT : /max|limit/i.test(name);

/** What comparing a length with a limit shows. Undefined for any other operation. */
export function lengthVerdict(operator: string, left: Value, right: Value): Value | undefined {
  const [length, limit] = left.name === LENGTH ? [left, right] : [right, left];
  if (length.name !== LENGTH || !ORDER.test(operator) || !isLimit(limit)) return undefined;
  const isShortIfTrue = operator.startsWith("<") === (length === left);
  return { ...HARMLESS, [isShortIfTrue ? "ifTrue" : "ifFalse"]: length.keys?.ifTrue };
}

/** The input in a part of a text that ends at `end`. */
export const cutShort = (taints: Taint[] | undefined, end: Value | undefined): Taint[] | undefined =>
  end && isLimit(end) ? cleared(taints, SLOW) : taints;

const isLimitNode = (node: Ir): boolean =>
  isLimit(node.kind === "literal" ? { constant: node.value } : { name: dottedName(node) });

function comparesLength(node: Ir): boolean {
  const isTest =
    node.kind === "operator" &&
    ORDER.test(node.operator) &&
    node.operands.some(isLimitNode) &&
    node.operands.some((each) => /(^|\.)len(gth)?$/.test(dottedName(each)));
  return isTest || childrenOf(node).some(comparesLength);
}

/** For text that is not traced, and so carries no checks: whether the function holds any length to a limit. */
export const limitsLength = oncePer((fn: FunctionIr): boolean => comparesLength(fn.body));
