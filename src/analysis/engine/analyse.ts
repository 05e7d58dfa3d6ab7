import { WEAKNESSES } from "../weaknesses.ts";
import { analysePending } from "./entries.ts";
import type { Model } from "./model.ts";
import { loadModule } from "./modules.ts";
import { type Codebase, type Cut, type Hit, type Module, newFrame, type Run } from "./state.ts";
import { clearedBy, hazards } from "./taint.ts";

/** Some ten seconds of work. After it, the file's remaining functions are analysed without following their calls. */
const FILE_ALLOWANCE = 10_000_000;

export interface Analysis {
  /** Analyses every function of one file, following input wherever it goes. */
  add(path: string): void;
  hits(): Hit[];
  cuts(): Cut[];
}

/** Whether what was learnt of a hit's entry function elsewhere, from its callers or its routes, rules it out. */
function isRuledOut(run: Run, { taint, entry, rule }: Hit): boolean {
  if (!taint) return false;
  if (taint.guessedFor && run.used.has(taint.guessedFor)) return true;
  const { hazard } = WEAKNESSES[rule.weakness];
  const checks = entry.fn && run.routeChecks.get(entry.fn);
  return Boolean(hazard && checks && clearedBy(checks, taint.id) & hazards(hazard));
}

function isExplained(run: Run, { untracedIn: fn }: Hit): boolean {
  return fn !== undefined && fn.parameters.length > 0 && run.used.has(fn) && !run.fedUnknown.has(fn);
}

export function startAnalysis(model: Model, codebase: Codebase): Analysis {
  const nowhere: Module = { path: "", scope: { cells: new Map() }, reassigned: new Set(), wildcards: [], pending: [] };
  const frame = newFrame(nowhere, nowhere.scope, { path: "", name: "" });
  const start = {
    frame,
    checks: [],
    dead: false,
    stack: 0,
    repeats: 0,
    budget: 0,
    allowance: FILE_ALLOWANCE,
    hasInput: false,
    hostReads: 0,
  };
  const run: Run = {
    ...start,
    model,
    codebase,
    journal: [],
    modules: new Map(),
    general: new WeakMap(),
    specific: new Map(),
    instances: new WeakMap(),
    provided: new WeakMap(),
    used: new Set(),
    fedUnknown: new Set(),
    routeChecks: new Map(),
    hits: new Map(),
    running: [],
    followed: new Set(),
    cuts: new Map(),
  };
  return {
    add(path) {
      Object.assign(run, start, { specific: new Map(), running: [], followed: new Set() });
      analysePending(run, loadModule(run, path)?.pending ?? []);
    },
    hits: () =>
      [...run.hits.values()]
        .filter((hit) => !isRuledOut(run, hit))
        .map((hit) => ({ ...hit, explained: isExplained(run, hit) })),
    cuts: () => [...run.cuts.values()],
  };
}
