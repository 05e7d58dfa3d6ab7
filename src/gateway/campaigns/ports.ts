import type { CampaignPorts } from "../../addons/campaigns/ports.ts";
import type { Executor } from "../../executors/executor.ts";
import { sandboxExecutor } from "../../executors/sandbox.ts";
import { ownFolders } from "../executor.ts";
import type { Gateway } from "../gateway.ts";
import { gitAccess } from "../repositories/credentials.ts";
import { environmentOf } from "../runs/test-knowledge.ts";
import { withClone } from "../runs/workspace.ts";
import { serveTools } from "./tool-server.ts";

const sandboxes = new WeakMap<Gateway, Executor>();

async function sandboxOf(gateway: Gateway): Promise<Executor> {
  if (gateway.executor.name === "sandbox") return gateway.executor;
  const sandbox =
    sandboxes.get(gateway) ??
    (await sandboxExecutor({ hidden: ownFolders(gateway.config) }).catch((error) => {
      throw new Error(`agents always work in the sandbox, whatever RUNNER_MODE is. ${error.message.split("\n")[0]}`);
    }));
  sandboxes.set(gateway, sandbox);
  return sandbox;
}

export function portsFor(gateway: Gateway, repoUrl: string): CampaignPorts {
  const { db, config, executor, outbound } = gateway;
  return {
    ...{ db, executor, roster: config.agents, environment: environmentOf(gateway, repoUrl) },
    sandbox: () => sandboxOf(gateway),
    serveTools: (tools) => serveTools(gateway, tools),

    withRepository: ({ repo: name, url, baseline, criterion }, signal, work) =>
      withClone(gateway, { name, url }, { fresh: false, signal }, async ({ repo, commit }) => {
        const repair = criterion.kind === "repair" ? criterion : undefined;
        await commit(baseline, repair?.pr_id);
        if (repair && repair.base !== repo.emptyTree) await commit(repair.base);
        return work(repo);
      }),

    async publish({ repo: name, url, branch: base }, repo, { commit, branch, title, body }, signal) {
      const location = config.allows(url);
      const env = await gitAccess(gateway, name, location, "push");
      const limit = AbortSignal.any([signal, AbortSignal.timeout(config.limits.cloneSeconds * 1000)]);
      await repo.git(["push", "--quiet", "--", location.url, `${commit}:refs/heads/${branch}`], { env, signal: limit });
      const slug = outbound.github?.slugOf(url);
      return (slug && (await outbound.github?.openPullRequest(slug, { head: branch, base, title, body }))) || null;
    },
  };
}
