import { InputError } from "../contracts/common/errors.ts";
import type { Executor } from "../executors/executor.ts";
import { hostExecutor } from "../executors/host.ts";
import { sandboxExecutor } from "../executors/sandbox.ts";
import { slurmExecutor } from "../executors/slurm/executor.ts";
import type { GatewayConfig } from "./config.ts";

/** What no sandbox may see. */
export function ownFolders({ dataDir, workspaceRoot, environment }: GatewayConfig): (string | undefined)[] {
  return [dataDir, workspaceRoot, environment.cacheDir, environment.configDir];
}

/** By the value of RUNNER_MODE. One that cannot work here throws: none stands in for another. */
const EXECUTORS = new Map<string, (config: GatewayConfig) => Executor | Promise<Executor>>([
  ["sandbox", (config) => sandboxExecutor({ hidden: ownFolders(config) })],
  [
    "k8s",
    async ({ env, dataDir, workspaceRoot, environment: { cacheDir } }) => {
      // The client takes most of a second to load.
      const { kubernetesExecutor } = await import("../executors/k8s/executor.ts");
      return kubernetesExecutor(env, [dataDir, workspaceRoot, cacheDir]);
    },
  ],
  ["slurm", ({ env }) => slurmExecutor(env)],
  ["host", () => hostExecutor({ server: true })],
]);

export async function chooseExecutor(config: GatewayConfig): Promise<Executor> {
  const mode = config.env.RUNNER_MODE?.trim().toLowerCase() || "sandbox";
  const create = EXECUTORS.get(mode);
  if (!create) throw new InputError(`RUNNER_MODE must be one of ${[...EXECUTORS.keys()].join(", ")}, not "${mode}".`);
  return create(config);
}
