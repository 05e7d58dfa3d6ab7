import type { Settings } from "../../src/contracts/settings/settings.ts";
import type { Executor } from "../../src/executors/executor.ts";
import { hostExecutor } from "../../src/executors/host.ts";
import { runTests } from "../../src/tools/testing/run.ts";
import { toolContext } from "./context.ts";
import { type Files, type TempRepo, tempRepo } from "./repo.ts";
import { installRunners } from "./runners.ts";

export interface RunOptions {
  /** Left out, the plan runs everything. */
  ids?: string[];
  smoke?: string[];
  settings?: Partial<Settings>;
  executor?: Executor;
  runId?: string;
}

export function planOf({ ids, smoke = [] }: RunOptions = {}) {
  return {
    selected: (ids ?? []).map((test_id) => ({ test_id, reason: "chosen", mapping_source: "convention" as const })),
    run_all: ids === undefined,
    smoke_set: smoke,
    excluded_summary: "",
    selection_confidence: "high" as const,
    estimated_runtime_seconds: 0,
    total_test_files: 0,
    notes: [],
  };
}

/** The results of a plan on the repository's change, with each case's status by its id. */
export async function resultsOf(repo: TempRepo, options: RunOptions = {}) {
  const context = await toolContext(repo, { settings: options.settings });
  context.event.repo.url = repo.dir;
  context.event.run_id = options.runId ?? "run-1";
  const results = await runTests(context, planOf(options), options.executor ?? hostExecutor());
  const statuses = Object.fromEntries(results.cases.map(({ test_id, status }) => [test_id, status]));
  return { ...results, statuses, of: (id: string) => results.cases.find(({ test_id }) => test_id === id) };
}

/** A repository whose user has installed the runners that Sentinel itself is developed with. */
export function nodeRepo(script: string, base: Files, head: Files) {
  const manifest = JSON.stringify({ name: "shop", scripts: { test: script } });
  const repo = tempRepo({ base: { ".gitignore": "node_modules\n", "package.json": manifest, ...base }, head });
  installRunners(repo.dir);
  return repo;
}
