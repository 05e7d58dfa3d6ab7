import { join } from "node:path";
import type { Environment } from "../../config/environment.ts";
import type { RunDocument } from "../../contracts/run-document.ts";
import { findRepository } from "../../db/repositories.ts";
import { readContracts } from "../../db/run-contracts.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { type Tx, transaction } from "../../db/transaction.ts";
import { learnIfNeeded } from "../../tools/testing/learn/refresh.ts";
import { openWorkspace } from "../../tools/workspace.ts";
import type { Gateway } from "../gateway.ts";
import { type Loop, startLoop } from "../loop.ts";
import { folderNameOf, parseLocation } from "../repositories/location.ts";
import { readBranches } from "./branches.ts";
import { withClone } from "./workspace.ts";

const POLL_MS = 10_000;

/** Each repository has its own test maps, or a fork could supply the map of a commit that both hold. */
export function environmentOf({ config: { environment } }: Gateway, url: string): Environment {
  const testMapDir = join(environment.cacheDir, "test-maps", folderNameOf(parseLocation(url)));
  return { ...environment, testMapDir } as Environment;
}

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

/** Whichever run asked, only the tip of the default branch is learnt, so a pull request cannot shape a map. */
async function learnDefaultBranch(
  gateway: Gateway,
  { repo, run_id }: { repo: string; run_id: string },
  tried: Map<string, string>,
  signal: AbortSignal,
): Promise<void> {
  const source = await findRepository(gateway.db, repo);
  const { event, inputs } = await readContracts(gateway.db, run_id, ["event", "inputs"]);
  if (!source || !inputs) return;
  await withClone(gateway, source, { fresh: false, signal }, async (clone) => {
    const { defaultTip: commit, settings } = await readBranches(gateway, clone, source, true);
    // A suite that cannot be recorded is not run again after every pull request.
    if (tried.get(repo) === commit) return;
    tried.set(repo, commit);
    const context = {
      workspace: await openWorkspace(clone.repo, { base: commit, head: commit }),
      event: { ...event, repo: { ...event.repo, url: source.url } },
      inputs: { ...inputs, settings },
      environment: environmentOf(gateway, source.url),
      signal,
    };
    if (await learnIfNeeded(context, gateway.executor)) {
      gateway.log.info({ component: "learning", run_id, repo, commit }, "Learnt a test map.");
    }
  });
}

/** One at a time and beside the workers, so that no verdict waits. Work lost in a crash is asked for by the next run. */
export function startLearning(gateway: Gateway): Loop {
  const { db, queue, log } = gateway;
  const tried = new Map<string, string>();
  return startLoop(gateway, {
    component: "learning",
    slots: 1,
    intervalMs: POLL_MS,
    wakeOn: "queued",
    claim: () => transaction(db, (tx) => queue.take(tx, "learn")),
    work: (ticket, stopping) =>
      learnDefaultBranch(gateway, ticket, tried, stopping).catch((error) => {
        if (!stopping.aborted) log.warn({ component: "learning", ...ticket, error }, "Could not learn a test map.");
      }),
  });
}
