import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { messageOf } from "../../contracts/common/errors.ts";
import { toolchainVariables } from "../variables.ts";

const COMMAND_TIMEOUT_MS = 120_000;
/** How an operator names the cluster, and a partition, account or reservation. */
const SLURMS_OWN = /^(SLURM_(CONF|CONF_SERVER|CLUSTERS)|SBATCH_\w+)$/;

export interface QueueEntry {
  id: string;
  state: string;
  reason: string;
}

export interface Slurm {
  /** Resolves to the job's id. */
  submit(options: string[], script: string): Promise<string>;
  /** Undefined once the controller has forgotten the job, which is some minutes after its end. */
  find(name: string): Promise<QueueEntry | undefined>;
  cancel(name: string): Promise<void>;
}

/** A job inherits the variables of `sbatch`, so none of the server's credentials is among them. */
export function slurmCommands(settings: NodeJS.ProcessEnv): Slurm {
  const own = Object.entries(settings).filter(([name]) => SLURMS_OWN.test(name));
  const env = { ...toolchainVariables(), ...Object.fromEntries(own) };
  async function call(program: string, args: string[], input = ""): Promise<string> {
    const running = promisify(execFile)(program, args, { env, timeout: COMMAND_TIMEOUT_MS });
    running.child.stdin?.on("error", () => {}).end(input);
    const { stdout } = await running.catch((error) => {
      throw new Error(error.stderr?.trim() || messageOf(error));
    });
    return stdout.trim().split("\n").at(-1) ?? "";
  }
  return {
    submit: async (options, script) => (await call("sbatch", ["--parsable", ...options], script)).replace(/;.*/, ""),
    async find(name) {
      const filter = ["--me", "--all", "--states=all", `--name=${name}`];
      const line = await call("squeue", [...filter, "--noheader", "--format=%i|%T|%r"]);
      const [id = "", state, reason = ""] = line.split("|");
      return state ? { id, state, reason } : undefined;
    },
    cancel: async (name) => void (await call("scancel", [`--name=${name}`])),
  };
}
