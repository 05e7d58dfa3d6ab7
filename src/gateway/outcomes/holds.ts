import type { GuardId } from "../../contracts/decision.ts";
import { findRepository } from "../../db/repositories.ts";
import { readContracts } from "../../db/run-contracts.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import type { Queries } from "../../db/transaction.ts";
import { freezeAt } from "../../tools/context/deploy-window.ts";

export function deploys(run: RunRow): boolean {
  return run.kind === "promotion" && run.advisory === null && !run.observe;
}

/** The guards that hold a run and that no admin has overridden. A freeze that began after the verdict counts too. */
export async function guardsInForce(db: Queries, run: RunRow): Promise<GuardId[]> {
  const { decision, env_context } = await readContracts(db, run.run_id, ["decision", "env_context"]);
  const holding = new Set(decision?.guards.filter(({ at_least }) => at_least === "hold").map(({ id }) => id));
  const settings = deploys(run) && !env_context?.rollback ? (await findRepository(db, run.repo))?.settings : undefined;
  if (settings && freezeAt(settings, run.to_env, new Date()).active) holding.add("freeze");
  return [...holding].filter((id) => !run.override?.guards.includes(id));
}
