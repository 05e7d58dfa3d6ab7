import { callValue } from "./calls.ts";
import { answerDigest, partDigest } from "./digests.ts";
import { analysePending } from "./entries.ts";
import { evaluate } from "./evaluate.ts";
import { analyseExports } from "./exports.ts";
import { invoke } from "./functions.ts";
import { type Basis, type FileSummary, hitsAndSaves } from "./hits.ts";
import type { Model } from "./model.ts";
import { loadModule } from "./modules.ts";
import { reachesOf, Sheet } from "./sheet.ts";
import { passOn } from "./sinks.ts";
import { ask, type Codebase, newFrame, newModule, newWork, type Run } from "./state.ts";
import { functionsLeftOut } from "./unfollowed.ts";

/** Some ten seconds of work. After it, the file's remaining functions are analysed without following their calls. */
const FILE_ALLOWANCE = 10_000_000;

export interface Analysed {
  summary: FileSummary;
  basis: Basis;
}

function newRun(model: Model, codebase: Codebase): Run {
  const nowhere = newModule("");
  const run: Run = {
    ...newWork(new Sheet(), newFrame(nowhere, nowhere.scope)),
    model,
    codebase,
    evaluate: (node) => evaluate(run, node),
    invoke: (closure, call) => invoke(run, closure, call),
    call: (callee, site, node) => callValue(run, callee, site, node),
    modules: new Map(),
    packages: new Map(),
    instances: new WeakMap(),
    subclasses: new WeakMap(),
    summaries: new WeakMap(),
    plainValues: new Map(),
    unfinished: [],
    started: 0,
    hasGrown: false,
    allowance: 0,
    running: [],
    depths: new Map(),
    contexts: new Map(),
  };
  return run;
}

function sheetsUnder(root: Sheet, isWanted: (sheet: Sheet) => boolean): Sheet[] {
  const found = new Set([root]);
  for (const sheet of found) for (const used of sheet.uses) if (isWanted(used)) found.add(used);
  return [...found];
}

function basisOf({ codebase }: Run, root: Sheet, path: string, answers: Map<string, string>): Basis {
  const asked = new Set<string>();
  const parts = new Map<string, string | undefined>();
  for (const { asked: questions, ran, general, owner } of sheetsUnder(root, () => true)) {
    for (const question of questions) asked.add(question);
    for (const part of ran) parts.set(part, undefined);
    if (general && !parts.has(general.function))
      parts.set(general.function, owner === path ? undefined : general.digest);
  }
  const read: Basis["read"] = Object.create(null);
  for (const [id, result] of parts) {
    const [file, part] = [id.slice(0, id.lastIndexOf("#")), id.slice(id.lastIndexOf("#") + 1)];
    const digest = partDigest(codebase.program(file), part);
    read[file] ??= [];
    read[file].push(result ? [part, digest, result] : [part, digest]);
  }
  for (const question of asked)
    if (!answers.has(question)) answers.set(question, answerDigest(codebase.answer(question)));
  return { asked: [...asked].map((question) => [question, answers.get(question) as string]), read };
}

function summaryOf(run: Run, root: Sheet, path: string): FileSummary {
  const own = sheetsUnder(root, ({ owner }) => owner === undefined || owner === path);
  const called = new Map<string, boolean>();
  for (const sheet of own)
    for (const [key, isFed] of sheet.called) called.set(key, isFed || (called.get(key) ?? false));
  const results = own.flatMap(({ general }) => (general?.digest ? [[general.function, general.digest]] : []));
  return {
    ...hitsAndSaves(reachesOf(root), { path, name: "" }),
    called: [...called],
    routes: own.flatMap(({ routes = [] }) => routes),
    unfollowed: [
      ...functionsLeftOut(
        run,
        own.flatMap(({ cuts = [] }) => cuts),
      ),
    ],
    results: Object.fromEntries(results),
  };
}

/** Returns a function that analyses every function of one file, following input wherever it goes. */
export function startAnalysis(model: Model, codebase: Codebase): (path: string) => Analysed {
  let kept: Run | undefined;
  const answers = new Map<string, string>();
  return (path) => {
    const run = kept ?? newRun(model, codebase);
    // Work that ends in an error, or runs out of allowance, must not serve the next file.
    kept = undefined;
    const root = new Sheet();
    Object.assign(run, newWork(root, run.frame), { allowance: FILE_ALLOWANCE, contexts: new Map() });
    const module = loadModule(run, path);
    if (module) {
      passOn(run, module.scope.sheet);
      analysePending(run, module.pending);
      if (ask(run, "published", path)) analyseExports(run, module);
    }
    if (run.allowance >= 0) kept = run;
    return { summary: summaryOf(run, root, path), basis: basisOf(run, root, path, answers) };
  };
}
