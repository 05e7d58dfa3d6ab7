import type { DeliveryEvent } from "../../contracts/change/event.ts";
import { isPush } from "../../contracts/change/github-event.ts";
import type { Queries } from "../../db/connection/transaction.ts";
import { rivalCommits } from "../../db/releases/approvals.ts";
import { currentDeployment, deployedSince, hasRun } from "../../db/releases/deployments.ts";
import { findRun, findRunOfEvent } from "../../db/runs/runs.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { findCommit, isAncestor } from "../../git/refs.ts";
import type { Repository } from "../../git/repository.ts";
import { isRerun } from "../outcomes/holds.ts";

const short = (commit: string): string => commit.slice(0, 10);

/** The run that was first asked for, as far as it is still kept. */
async function originOf(db: Queries, run: RunRow): Promise<RunRow> {
  if (!run.rerun_of) return run;
  return (await findRunOfEvent(db, run.event_id)) ?? (await findRun(db, run.rerun_of)) ?? run;
}

/**
 * Why a push or a rerun must not deploy `head`, if it must not. Either may come long after the request that it
 * stands for, so it only ever moves its target forward. Any other promotion is somebody's wish, now.
 */
export async function whyUnasked(
  db: Queries,
  repo: Repository,
  { run, event, head }: { run: RunRow; event: DeliveryEvent; head: string },
): Promise<string | undefined> {
  if (!isRerun(run) && !isPush(event)) return undefined;
  const [place, what] = [{ repo: run.repo, env: run.to_env }, isRerun(run) ? "A rerun" : "A push"];
  const refusal = (cause: string): string => `${cause} To deploy ${short(head)}, ask for a new promotion.`;
  const leadsTo = async (from: string, to: string): Promise<boolean> =>
    from !== to &&
    Boolean((await findCommit(repo, from)) && (await findCommit(repo, to))) &&
    isAncestor(repo, from, to);

  const origin = await originOf(db, run);
  if (origin !== run && origin.prepared_at && (origin.kind !== "promotion" || origin.observe)) {
    return refusal("The run that this repeats could deploy nothing.");
  }
  const running = (await currentDeployment(db, place))?.commit;
  if (running === head) return run.rerun_of ? `${run.to_env} already runs ${short(head)}.` : undefined;
  if (running && (await leadsTo(head, running))) {
    return refusal(`${what} never moves ${run.to_env} backwards, and it runs the later commit ${short(running)}.`);
  }
  if (await hasRun(db, place, head)) return refusal(`${run.to_env} has run this commit, and has left it.`);
  for (const commit of await deployedSince(db, place, origin.created_at)) {
    if (await leadsTo(commit, head)) continue;
    return refusal(`${run.to_env} was given ${short(commit)} after this was asked for.`);
  }
  for (const commit of await rivalCommits(db, run)) {
    if (await leadsTo(head, commit)) return refusal(`The later commit ${short(commit)} waits for approval.`);
  }
  return undefined;
}
