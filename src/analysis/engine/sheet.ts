import type { Severity } from "../../contracts/review/findings.ts";
import type { FunctionIr, Ir } from "../ir.ts";
import type { WeaknessId } from "../weaknesses.ts";
import type { Check, Taint } from "./taint.ts";

export interface Rule {
  weakness: WeaknessId;
  fix: string;
  ban?: { id: string; severity: Severity };
}

/** A place that input can reach: a sink, or a slot where it is left for other code. */
export interface Target {
  key: string;
  file: string;
  line: number;
  /** Input must still be live for one of these. */
  needs: number;
  sink?: { rule: Rule; name: string; node: Ir; end: number; within: string; isUntraced?: boolean; untracedIn?: string };
  slot?: { key: string; path: string };
}

/** The function whose own analysis led to a target. */
export interface Entry {
  path: string;
  name: string;
  key?: string;
}

export interface Reach {
  target: Target;
  taint?: Taint;
  /** Unknown inside a summary, which serves many. */
  entry?: Entry;
  /** It happens only under some condition. */
  conditional: boolean;
}

interface FunctionAt {
  path: string;
  fn: FunctionIr;
}

/** A call with input that was not followed, because there were too many. */
export interface Cut {
  path: string;
  line: number;
  callee: FunctionAt;
  callers: FunctionAt[];
}

/** All that a function's callers learn of it when they give it no input: a digest, and the modules that it names. */
export interface Result {
  digest: string;
  modules: Sheet[];
}

/** Every parameter of every export is input, and most of a package is behind some export. Its holes lie near them. */
export const MAX_LIBRARY_HOPS = 4;
const FAR = MAX_LIBRARY_HOPS + 1;

/** The record of one piece of work that is done once and shared: loading a module, or summarising a function. */
export class Sheet {
  /** By target, and by the place where the input entered. */
  reached = new Map<string, Reach[]>();
  /** What its result depends on: other work, questions about the tree, and the top-level functions that it ran. */
  readonly uses = new Set<Sheet>();
  readonly asked = new Set<string>();
  readonly ran = new Set<string>();
  /** Functions that it calls or registers; true for those that it hands a value of unknown origin. */
  readonly called = new Map<string, boolean>();
  routes?: [key: string, checks: Check[]][];
  cuts?: Cut[];
  /** The file whose summary reports what this work found. Without one, every user of the work does. */
  owner?: string;
  /** The top-level function that it summarises for no input. */
  general?: { function: string; result?: Result };
  /** The fewest calls from it to a sink that a package's caller could abuse, and that is given something unknown. */
  sinkDistance = FAR;
  /** An answer that it relied on has changed. */
  isStale?: boolean;
}

/** One input can reach a target under endless names, by way of recursion. */
const MAX_NAMES = 4;

export function record({ reached }: Sheet, reach: Reach): void {
  const { target, taint } = reach;
  const key = taint ? `${target.key}\0${taint.origin.file}\0${taint.origin.line}` : target.key;
  const alike = reached.get(key);
  if (!alike) {
    reached.set(key, [reach]);
    return;
  }
  const at = alike.findIndex((each) => each.taint?.id === taint?.id);
  const twin = alike[at];
  if (!twin) {
    if (alike.length < MAX_NAMES) alike.push(reach);
  } else if (taint && twin.taint && taint.live & ~twin.taint.live) {
    alike[at] = { ...reach, taint: { ...taint, live: taint.live | twin.taint.live } };
  }
}

export const reachesOf = ({ reached }: Sheet): Reach[] => [...reached.values()].flat();
