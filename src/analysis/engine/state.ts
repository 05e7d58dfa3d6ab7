import type { FunctionIr, Program } from "../ir.ts";
import type { CallSite, Model, Rule } from "./model.ts";
import type { Check, Taint } from "./taint.ts";
import { type Class, type Closure, UNKNOWN, type Value } from "./values.ts";

export interface Cell {
  value: Value;
  /** An import, followed only when the variable is first read. */
  load?: () => Value;
  /** The variable was pointed at something else, so the caller's argument no longer shares its changes. */
  rebound?: boolean;
  /** Variables that were given the same list or record. */
  twins?: Cell[];
}

export interface Scope {
  cells: Map<string, Cell>;
  parent?: Scope;
  /** The scope of the function or module that this block belongs to. */
  home?: Scope;
}

export interface Module {
  path: string;
  scope: Scope;
  reassigned: Set<string>;
  /** Modules whose names are all visible here. */
  wildcards: Value[];
  pending: Pending[];
}

/** A function to analyse once the code around it has run. `registration` is the call that made it a route. */
export interface Pending {
  closure: Closure;
  registration?: CallSite;
}

/** The state at the end of one path. */
export interface Outcome {
  changes: Map<Cell, Value>;
  checks: Check[];
  dead: boolean;
}

export interface Summary {
  value: Value;
  /** `self`, then each parameter, as the function left them. */
  written: (Value | undefined)[];
  checks: Check[];
}

export interface Frame {
  module: Module;
  scope: Scope;
  closure?: Closure;
  /** The function whose own analysis led here. */
  entry: { path: string; name: string; fn?: FunctionIr };
  /** Calls between that function and this one. */
  depth: number;
  watched: (Cell | undefined)[];
  exit?: Summary;
  /** The sink that receives what this function returns. */
  returnsTo?: string;
  loops: { mark: number; breaks: Outcome[]; continues?: Outcome[] }[];
  conditions: number;
  pending: Pending[];
}

export interface Hit {
  rule: Rule;
  file: string;
  line: number;
  end: number;
  /** The function around it. */
  within: string;
  /** For a sink with no traced source, the function whose callers may yet explain it. */
  untracedIn?: FunctionIr;
  /** Those callers pass it nothing unknown. */
  explained?: boolean;
  site: Pick<CallSite, "name" | "node">;
  entry: Frame["entry"];
  taint?: Taint;
  /** It happens only under some condition. */
  conditional: boolean;
}

/** A call with input that was not followed, because the calls were too deep or too many. */
export interface Cut {
  path: string;
  line: number;
  callee: Closure;
  callers: Closure[];
}

/** The lowered files of one tree, in one language. */
export interface Codebase {
  program(path: string): (Program & { imports: { specifier: string }[] }) | undefined;
  resolve(from: string, specifier: string): string[];
  /** Files whose top-level names `path` sees without an import. */
  neighbours(path: string): string[];
  /** The file itself, those that it imports, and those that may implement what it declares. */
  related(path: string): string[];
}

/** One analysis of one codebase. */
export interface Run {
  model: Model;
  codebase: Codebase;
  modules: Map<string, Module>;
  frame: Frame;
  /** Each write with the value before it, so that a branch can be undone. */
  journal: [Cell, Value][];
  checks: Check[];
  /** Control has left the current path. */
  dead: boolean;
  /** Summaries for unknown arguments; null while one is being made. */
  general: WeakMap<Closure, Summary | null>;
  /** Summaries by the input in the arguments, kept for one entry function. */
  specific: Map<Closure, Map<string, Summary | null>>;
  instances: WeakMap<Class, Value>;
  /** What each function that a framework calls to fill a handler's parameter returns. */
  provided: WeakMap<Closure, Value>;
  /** Functions that are called or registered somewhere, and so are what their callers make them. */
  used: Set<FunctionIr>;
  /** What holds of the request in a handler, whichever of its routes led there. */
  routeChecks: Map<FunctionIr, Check[]>;
  hits: Map<string, Hit>;
  stack: number;
  repeats: number;
  /** Nodes left to spend on following calls from the current entry function. */
  budget: number;
  /** Nodes left to spend on the current file. */
  allowance: number;
  /** How often the host of a URL from the request has been looked at. */
  hostReads: number;
  /** Functions that some caller hands a value of unknown origin. */
  fedUnknown: Set<FunctionIr>;
  /** The current entry function has met input. */
  hasInput: boolean;
  /** The functions that are being run, outermost first. */
  running: Closure[];
  /** Functions that have been run with input while this file is analysed. */
  followed: Set<FunctionIr>;
  /** By the function that was called and the entry that led there. */
  cuts: Map<string, Cut>;
}

export function newFrame(module: Module, scope: Scope, entry: Frame["entry"], depth = 0): Frame {
  return { module, scope, entry, depth, watched: [], loops: [], conditions: 0, pending: [] };
}

export function findCell(scope: Scope | undefined, name: string): [Cell, Scope] | undefined {
  for (; scope; scope = scope.parent) {
    const cell = scope.cells.get(name);
    if (cell) return [cell, scope];
  }
  return undefined;
}

export function read(cell: Cell): Value {
  const { load } = cell;
  if (load) {
    cell.load = undefined;
    cell.value = load();
  }
  return cell.value;
}

export const EMPTY_SUMMARY: Summary = { value: UNKNOWN, written: [], checks: [] };
