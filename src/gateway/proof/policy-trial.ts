import { parsePolicyFile } from "../../config/policy.ts";
import { violationOf } from "../../contracts/common/validate.ts";
import { RunDocument } from "../../contracts/decision/run-document.ts";
import type { PolicyTrial, PolicyTrialRequest, Ruling } from "../../contracts/proof/replay.ts";
import type { Scope } from "../../db/connection/filters.ts";
import type { Db } from "../../db/connection/transaction.ts";
import { failedAmong, latestDecidedRuns } from "../../db/outcomes/outcomes.ts";
import { readDocument } from "../../db/runs/contracts.ts";
import { summaryOf } from "../../db/runs/search.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { countVerdicts } from "../../proof/backtest/summary.ts";
import { rejudge, rulingOf } from "../../proof/replay.ts";

const DEFAULT_RUNS = 200;

/** What a policy would have decided on the latest runs. It holds one document at a time, and stores nothing. */
export async function tryPolicy(db: Db, request: PolicyTrialRequest, scope: Scope): Promise<PolicyTrial> {
  const policy = parsePolicyFile("policy", request.policy);
  const trials: { run: RunRow; replayed: Ruling }[] = [];
  for (const run of await latestDecidedRuns(db, request.repo, request.last ?? DEFAULT_RUNS, scope)) {
    const { inputs, ...document } = await readDocument(db, run);
    if (!inputs || violationOf(RunDocument, { ...document, inputs })) continue;
    trials.push({ run, replayed: rulingOf(rejudge({ ...document, inputs }, policy)) });
  }
  const changed = trials.filter(({ run, replayed }) => run.decision !== replayed.decision);
  const failed = await failedAmong(
    db,
    changed.map(({ run }) => run.run_id),
  );
  return {
    policy_version: policy.policy_version,
    runs: trials.length,
    recorded: countVerdicts(trials.map(({ run }) => run.decision)),
    replayed: countVerdicts(trials.map(({ replayed }) => replayed.decision)),
    changed: changed.map(({ run, replayed }) => ({ run: summaryOf(run), replayed, failed: failed.has(run.run_id) })),
  };
}
