import { counted } from "../../contracts/common/wording.ts";
import type { Queries } from "../../db/connection/transaction.ts";
import { healthOf } from "../../db/releases/environments.ts";
import { incidentTimes } from "../../db/releases/incidents.ts";
import { readContracts } from "../../db/runs/contracts.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { deploys, type Holds } from "./holds.ts";

const MONTH_MS = 30 * 24 * 3600_000;

/** What has gone wrong with a promotion's target that its verdict does not know of. */
export async function sinceVerdict(db: Queries, run: RunRow, { freezes }: Holds): Promise<string[]> {
  if (!deploys(run)) return [];
  const { env_context: then, inputs } = await readContracts(db, run.run_id, ["env_context", "inputs"]);
  const [env, place] = [run.to_env, { repo: run.repo, env: run.to_env }];
  const monthBefore = new Date(Date.parse(inputs?.now ?? run.created_at) - MONTH_MS);
  const incidents = (await incidentTimes(db, place, monthBefore)).length - (then?.incidents.count_30d ?? 0);
  const health = await healthOf(db, place);
  return [
    ...freezes.filter((freeze) => freeze !== then?.freeze.reason).map((freeze) => `${env} is frozen: ${freeze}.`),
    ...(incidents > 0 ? [`${env} has had ${counted(incidents, "new incident")}.`] : []),
    ...(health !== "stable" && health !== then?.env_stability ? [`${env} is reported ${health}.`] : []),
  ];
}
