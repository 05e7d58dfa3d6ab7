import { type Executor, runAttached } from "./executor.ts";
import { runProcess, searchPath } from "./process.ts";
import { toolchainVariables, usersVariables } from "./variables.ts";

/**
 * Runs jobs on this machine, with no isolation. On a `server` they get only the variables that find a toolchain;
 * otherwise the user's own, less Sentinel's credentials.
 */
export function hostExecutor({ server = false }: { server?: boolean } = {}): Executor {
  return {
    name: "host",
    usersOwn: !server,
    run(job) {
      const own = server ? toolchainVariables() : usersVariables();
      const env = { ...own, ...job.env, PWD: job.cwd, PATH: searchPath(job, own.PATH) };
      return runAttached(job, () => runProcess(job, env));
    },
  };
}
