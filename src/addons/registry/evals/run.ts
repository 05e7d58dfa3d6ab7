import { InputError } from "../../../contracts/common/errors.ts";
import type { CaseResult } from "../../../contracts/registry/evals.ts";
import { RELIABILITY_GATE } from "../../../contracts/registry/gate.ts";
import type { Standing } from "../../../contracts/registry/tools.ts";
import { inSeconds } from "../../../db/connection/filters.ts";
import { signal as announce } from "../../../db/connection/signals.ts";
import { transaction } from "../../../db/connection/transaction.ts";
import { claimEval, type EvalRow, queueDueEval, resetAwaits, updateEval } from "../../../db/registry/evals.ts";
import { lockTool, updateTool } from "../../../db/registry/tools.ts";
import { NOW } from "../../../db/schema/columns.ts";
import { type Registry, recordChange, requireTool, SYSTEM } from "../registry.ts";
import { reliabilityOf, runCases } from "./cases.ts";

const MAX_ATTEMPTS = 5;
const SCORED: Standing[] = ["eligible", "gated"];

/** Leases a run that someone asked for or else, if `scheduled`, one that is due. */
export async function nextEval(
  { db, config }: Registry,
  leaseSeconds: number,
  scheduled: boolean,
): Promise<EvalRow | undefined> {
  const queued = await claimEval(db, leaseSeconds);
  if (queued || !scheduled || !(await queueDueEval(db, config.eval_interval_hours * 3600))) return queued;
  return claimEval(db, leaseSeconds);
}

/** False when the run has gone to another worker. */
function publish({ db }: Registry, run: EvalRow, values: Parameters<typeof updateEval>[2]): Promise<boolean> {
  return transaction(db, async (tx) => {
    await announce(tx, "registry");
    return updateEval(tx, run, values);
  });
}

function score({ db }: Registry, run: EvalRow, results: CaseResult[]): Promise<void> {
  const reliability = reliabilityOf(results);
  return transaction(db, async (tx) => {
    const before = await lockTool(tx, run.tool_id);
    if (!(await updateEval(tx, run, { state: "done", reliability, finished_at: NOW }))) return;
    // Passing evals closes no circuit. Nor does a run that was under way before a reset speak for that reset.
    const counts =
      before.standing === "pending" ? !(await resetAwaits(tx, run.tool_id)) : SCORED.includes(before.standing);
    if (!counts) return announce(tx, "registry");
    const standing = reliability >= RELIABILITY_GATE ? "eligible" : "gated";
    const tool = await updateTool(tx, run.tool_id, { standing, reliability, evaluated_at: NOW });
    await recordChange(tx, SYSTEM, "tool.evaluated", tool, { eval_id: run.id, trigger: run.trigger });
  });
}

async function evaluate(registry: Registry, run: EvalRow, signal: AbortSignal): Promise<void> {
  if (run.attempts > MAX_ATTEMPTS) throw new InputError(`It was cut short ${MAX_ATTEMPTS} times.`);
  const { manifest } = await requireTool(registry, { id: run.tool_id });
  const suite = registry.suites.get(manifest.capability);
  if (!suite) throw new InputError(`The operator has removed the suite for ${manifest.capability}.`);
  await publish(registry, run, { total_cases: suite.cases.length });
  // If the model is down, the indexing in the background makes up for this.
  if (run.trigger === "push") await registry.meaning?.embedNewTools(signal).catch(() => {});

  const cases: CaseResult[] = [];
  for await (const result of runCases(registry, suite, manifest, signal)) {
    cases.push(result);
    if (!(await publish(registry, run, { cases }))) return;
  }
  await score(registry, run, cases);
}

/** Runs a claimed run to its end. After a fault that may pass, the lease runs out and the run starts again. */
export async function runEval(registry: Registry, run: EvalRow, signal: AbortSignal): Promise<void> {
  try {
    await evaluate(registry, run, signal);
  } catch (error) {
    if (signal.aborted) await updateEval(registry.db, run, { state: "queued", due_at: NOW });
    else if (!(error instanceof InputError)) throw error;
    else await publish(registry, run, { state: "failed", error: error.message, finished_at: NOW });
  }
}

export function renewEval({ db }: Registry, run: EvalRow, leaseSeconds: number): Promise<boolean> {
  return updateEval(db, run, { due_at: inSeconds(leaseSeconds) });
}
