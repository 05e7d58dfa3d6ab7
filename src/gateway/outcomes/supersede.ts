import { isWaiting } from "../../contracts/api/index.ts";
import { digestOf } from "../../contracts/common/digest.ts";
import { storedName } from "../../db/connection/filters.ts";
import { repoTransaction, type Tx } from "../../db/connection/transaction.ts";
import { readContracts } from "../../db/runs/contracts.ts";
import { openRunsOfChange } from "../../db/runs/runs.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import type { Gateway } from "../gateway.ts";
import { isRerun } from "./holds.ts";
import { type Cause, finish, GATE, settle } from "./settle.ts";

export function pullRequestKey(repo: string, prId: string): string {
  return digestOf([storedName(repo), prId]);
}

/** Ends a run's work, or its wait. A final outcome stays as it is. */
export async function supersede(gateway: Gateway, tx: Tx, run: RunRow, cause: Cause): Promise<void> {
  if (!run.finished_at) await finish(gateway, tx, run, { state: "superseded", outcome: "superseded" }, cause);
  else if (isWaiting(run.outcome)) await settle(gateway, tx, run, "superseded", cause);
}

/** Once a pull request's new run is prepared, nobody should work on or approve an old one. */
export async function supersedeEarlier(gateway: Gateway, tx: Tx, run: RunRow): Promise<void> {
  if (run.kind !== "pull_request") return;
  for (const earlier of await openRunsOfChange(tx, run.change_key)) {
    const moved = !run.head_sha.startsWith(earlier.head_sha);
    // An advisory run or a rerun says nothing of where the pull request now stands.
    const outranks = (!run.advisory || earlier.advisory !== null) && !(moved && isRerun(run));
    if (earlier.seq >= run.seq || !outranks || (!moved && !earlier.finished_at)) continue;
    const note = moved
      ? `The pull request moved to ${run.head_sha.slice(0, 10)}.`
      : "The pull request has a newer run.";
    await supersede(gateway, tx, earlier, { actor: GATE, note });
  }
}

/** `run` is a push that git has confirmed as the tip of a branch which deploys nothing. */
export async function supersedeEarlierPushes(gateway: Gateway, tx: Tx, run: RunRow): Promise<void> {
  for (const earlier of await openRunsOfChange(tx, run.change_key)) {
    if (earlier.seq >= run.seq || earlier.finished_at || run.head_sha.startsWith(earlier.head_sha)) continue;
    if ((await readContracts(tx, earlier.run_id, ["event"])).event.source !== "github") continue;
    await supersede(gateway, tx, earlier, { actor: GATE, note: `The branch moved to ${run.head_sha.slice(0, 10)}.` });
  }
}

export function closePullRequest(gateway: Gateway, repo: string, prId: string, actor: string): Promise<void> {
  return repoTransaction(gateway.db, storedName(repo), async (tx) => {
    for (const run of await openRunsOfChange(tx, pullRequestKey(repo, prId))) {
      await supersede(gateway, tx, run, { actor, note: "The pull request was closed." });
    }
  });
}
