import { charterOf, openCampaign, repairOf, researchOf } from "../../addons/campaigns/open.ts";
import { firstRung } from "../../config/policy.ts";
import type { RepairRequest, ResearchRequest } from "../../contracts/api/campaigns.ts";
import type { Identity } from "../../contracts/api/index.ts";
import type { DeliveryEvent } from "../../contracts/change/event.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { storedName } from "../../db/connection/filters.ts";
import { findRepository } from "../../db/repositories/repositories.ts";
import { readContracts, readDocument } from "../../db/runs/contracts.ts";
import type { Conditions } from "../../db/schema/campaigns.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { readTree } from "../../git/tree.ts";
import { GUARD_REACH } from "../../tools/decision/reach.ts";
import { actorOf } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { isSamePlace } from "../repositories/names.ts";
import { readBranches } from "../runs/branches.ts";
import { withClone } from "../runs/workspace.ts";

async function targetBranchOf({ outbound: { github } }: Gateway, { repo, change }: DeliveryEvent): Promise<string> {
  const slug = change.pr_id && github?.slugOf(repo.url);
  const pull = slug ? await github?.pullRequest(slug, change.pr_id ?? "").catch(() => undefined) : undefined;
  return pull?.baseBranch ?? repo.default_branch;
}

export async function startRepair(
  gateway: Gateway,
  run: RunRow,
  request: RepairRequest,
  caller: Identity,
): Promise<string> {
  const { db, config } = gateway;
  const { inputs } = await readContracts(db, run.run_id, ["inputs"]);
  const { conditions, ...subject } = repairOf({ ...(await readDocument(db, run)), inputs });
  const { url } = conditions.event.repo;
  config.allows(url);
  // A campaign pushes, and the caller's scope goes by the name.
  const known = await findRepository(db, run.repo);
  if (!known || !isSamePlace(known.url, url)) throw new InputError(`The name ${run.repo} belongs to another URL.`);
  const place = { repo: run.repo, url, branch: await targetBranchOf(gateway, conditions.event) };
  return openCampaign(db, charterOf(config.agents, request, place, subject), conditions, actorOf(caller));
}

export async function startResearch(
  gateway: Gateway,
  request: ResearchRequest,
  caller: Identity,
  signal: AbortSignal,
): Promise<string> {
  const { db, config } = gateway;
  const source = await findRepository(db, storedName(request.repo));
  if (!source)
    throw new InputError(
      `The gateway does not know ${request.repo}: gate a change of it, or POST it to /repositories.`,
    );
  const { name, url } = source;
  return withClone(gateway, source, { fresh: true, signal }, async (clone) => {
    const { tips, defaultName, settings } = await readBranches(gateway, clone, source, true);
    const { baseline = defaultName } = request;
    if (!tips.has(baseline) && !/^[0-9a-f]{7,64}$/i.test(baseline))
      throw new InputError(`The repository has no branch ${baseline}.`);
    const commit = tips.get(baseline) ?? (await clone.commit(baseline));
    const branch = tips.has(baseline) ? baseline : defaultName;
    const subject = researchOf(request, await readTree(clone.repo, commit));

    // The gate's tools read a candidate as they would a pull request.
    const [now, { policy, weights }] = [new Date().toISOString(), config.operator];
    const conditions: Conditions = {
      event: {
        ...{ schema_version: "1", run_id: commit, produced_by: "gateway", produced_at: now, received_at: now },
        ...{ event_id: commit, source: "manual", target_transition: firstRung(policy), requested_by: caller.name },
        repo: { name, url, default_branch: defaultName },
        change: { head_sha: commit, branch, title: "", description: "", author: caller.name },
      },
      inputs: { mode: "check", run_tests: true, now, policy, weights, guard_reach: GUARD_REACH, settings },
      env_context: null,
    };
    const charter = charterOf(config.agents, request, { repo: name, url, branch }, subject);
    return openCampaign(db, charter, conditions, actorOf(caller));
  });
}
