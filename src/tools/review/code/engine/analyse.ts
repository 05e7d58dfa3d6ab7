import { analysePending } from "./entries.ts";
import type { Model } from "./model.ts";
import { loadModule } from "./modules.ts";
import { type Codebase, type Hit, type Module, newFrame, type Run } from "./state.ts";

export interface Analysis {
  /** Analyses every function of one file, following input wherever it goes. */
  add(path: string): void;
  hits(): Hit[];
  /** Files from which some calls were too deep, or too many, to follow. */
  cutShort: ReadonlySet<string>;
}

export function startAnalysis(model: Model, codebase: Codebase): Analysis {
  const nowhere: Module = { path: "", scope: { cells: new Map() }, reassigned: new Set(), wildcards: [], pending: [] };
  const start = (): Pick<
    Run,
    "frame" | "journal" | "checks" | "dead" | "specific" | "stack" | "repeats" | "budget"
  > => ({
    frame: newFrame(nowhere, nowhere.scope, { path: "", name: "" }),
    journal: [],
    checks: [],
    dead: false,
    specific: new Map(),
    stack: 0,
    repeats: 0,
    budget: 0,
  });
  const run: Run = {
    ...start(),
    model,
    codebase,
    modules: new Map(),
    general: new WeakMap(),
    instances: new WeakMap(),
    used: new Set(),
    hits: new Map(),
    hasInput: false,
    hostReads: 0,
    fedUnknown: new Set(),
    cutShort: new Set(),
  };
  const used: ReadonlySet<object> = run.used;
  const isExplained = (fn: Hit["untracedIn"]): boolean =>
    fn !== undefined && fn.parameters.length > 0 && used.has(fn) && !run.fedUnknown.has(fn);
  return {
    add(path) {
      Object.assign(run, start());
      analysePending(run, loadModule(run, path)?.pending ?? []);
    },
    hits: () =>
      [...run.hits.values()]
        .filter(({ taint }) => !taint?.guessedFor || !used.has(taint.guessedFor))
        .map((hit) => ({ ...hit, explained: isExplained(hit.untracedIn) })),
    cutShort: run.cutShort,
  };
}
