import type { RunDocument } from "../../contracts/decision/run-document.ts";
import { inSeconds } from "../../db/connection/filters.ts";
import { type Tx, transaction } from "../../db/connection/transaction.ts";
import { findRepository } from "../../db/repositories/repositories.ts";
import { claimLearning, leaseLearning } from "../../db/repositories/test-knowledge.ts";
import { readContracts } from "../../db/runs/contracts.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { withMaskedError } from "../../graph/mask.ts";
import { openWorkspace } from "../../tools/change/workspace.ts";
import { learnIfNeeded } from "../../tools/testing/learn/refresh.ts";
import type { Gateway } from "../gateway.ts";
import { keepAlive, type Loop, startLoop } from "../loop.ts";
import { readBranches } from "./branches.ts";
import { environmentOf, placeOf, shareTestMap } from "./test-knowledge.ts";
import { withClone } from "./workspace.ts";

const POLL_MS = 10_000;

/** After a run that had no map, and whenever the default branch may have left its map behind. */
export async function scheduleLearning(
  gateway: Gateway,
  tx: Tx,
  run: RunRow,
  { test_plan }: RunDocument,
): Promise<void> {
  if (!gateway.config.learns || !test_plan?.total_test_files) return;
  const { repo, run_id } = run;
  if (run.kind === "promotion" || !test_plan.map_commit) await gateway.queue.send(tx, "learn", repo, { repo, run_id });
}

/** One worker at a time learns a repository, and a suite that cannot be recorded is not run again for every run. */
async function tryOnce(
  gateway: Gateway,
  place: string,
  commit: string,
  signal: AbortSignal,
  work: () => Promise<void>,
): Promise<void> {
  const { db, config } = gateway;
  const { leaseSeconds } = config.limits;
  if (!(await claimLearning(db, place, commit, leaseSeconds))) return;
  const release = keepAlive(gateway, () => leaseLearning(db, place, commit, inSeconds(leaseSeconds)));
  await work().finally(() => {
    release();
    return leaseLearning(db, place, commit, signal.aborted ? inSeconds(0) : null);
  });
}

/** Whichever run asked, only the tip of the default branch is learnt, so a pull request cannot shape a map. */
async function learnDefaultBranch(
  gateway: Gateway,
  { repo, run_id }: { repo: string; run_id: string },
  signal: AbortSignal,
): Promise<void> {
  const source = await findRepository(gateway.db, repo);
  const { event, inputs } = await readContracts(gateway.db, run_id, ["event", "inputs"]);
  if (!source || !inputs) return;
  await withClone(gateway, source, { fresh: true, signal }, async (clone) => {
    const { defaultTip: commit, settings } = await readBranches(gateway, clone, source, true);
    const context = {
      workspace: await openWorkspace(clone.repo, { base: commit, head: commit }),
      event: { ...event, repo: { ...event.repo, url: source.url } },
      inputs: { ...inputs, settings },
      environment: environmentOf(gateway, source.url),
      signal,
    };
    await tryOnce(gateway, placeOf(source.url), commit, signal, async () => {
      if (!(await withMaskedError(context, gateway.executor, learnIfNeeded(context, gateway.executor)))) return;
      await shareTestMap(gateway, source.url, commit);
      gateway.log.info({ component: "learning", run_id, repo, commit }, "Learnt a test map.");
    });
  });
}

/** One at a time and beside the workers, so that no verdict waits. Work lost in a crash is asked for by the next run. */
export function startLearning(gateway: Gateway): Loop {
  const { db, queue, log } = gateway;
  return startLoop(gateway, {
    component: "learning",
    slots: 1,
    intervalMs: POLL_MS,
    wakeOn: "queued",
    claim: () => transaction(db, (tx) => queue.take(tx, "learn")),
    work: (ticket, stopping) =>
      learnDefaultBranch(gateway, ticket, stopping).catch((error) => {
        if (!stopping.aborted) log.warn({ component: "learning", ...ticket, error }, "Could not learn a test map.");
      }),
  });
}
