import { InputError, messageOf } from "../contracts/errors.ts";
import type { Executor } from "../tools/executors/executor.ts";
import { hostExecutor } from "../tools/executors/host.ts";
import type { GatewayConfig } from "./config.ts";

const OPT_IN = "To run a change's tests on this machine with no isolation, set RUNNER_MODE=host.";

/** By the value of RUNNER_MODE. Each throws when it cannot work here. */
const EXECUTORS: Record<string, (config: GatewayConfig) => Executor | Promise<Executor>> = {
  host: () => hostExecutor({ server: true }),
};

export async function chooseExecutor(config: GatewayConfig): Promise<Executor> {
  const mode = config.env.RUNNER_MODE?.trim().toLowerCase() || "sandbox";
  const create = Object.hasOwn(EXECUTORS, mode) ? EXECUTORS[mode] : undefined;
  if (!create) throw new InputError(`RUNNER_MODE must be one of ${Object.keys(EXECUTORS).join(", ")}, not "${mode}".`);
  try {
    return await create(config);
  } catch (error) {
    throw new InputError(`RUNNER_MODE=${mode} cannot start. ${messageOf(error)}\n${OPT_IN}`);
  }
}
