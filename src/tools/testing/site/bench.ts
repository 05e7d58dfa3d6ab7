import { join } from "node:path";
import type { Environment } from "../../../config/environment.ts";
import type { Settings } from "../../../contracts/settings.ts";
import type { Executor, Job } from "../../executors/executor.ts";
import type { Repository } from "../../git/repository.ts";
import type { Tree } from "../../git/tree.ts";

/** All that running a repository's tests needs, whichever commit they are run at. */
export interface Bench {
  repo: Repository;
  /** Names the repository's caches. */
  repoUrl: string;
  settings: Settings;
  environment: Environment;
  executor: Executor;
  signal: AbortSignal;
  /** The commit whose installs may be cached, such as a change's base. Without one, the commit that is run. */
  trusted?: Tree;
}

const UNITS = "kmg";

export function memoryLimit({ settings }: Bench): Pick<Job, "memoryBytes"> {
  const [, amount, unit = "", binary] =
    /^([\d.]+) ?([kmg])(i?)/.exec(settings.runner_quota.mem?.toLowerCase() ?? "") ?? [];
  return amount
    ? { memoryBytes: Math.round(Number(amount) * (binary ? 1024 : 1000) ** (UNITS.indexOf(unit) + 1)) }
    : {};
}

/** The folders from which a checkout's own repository borrows its objects. */
export function gitObjects({ repo }: Bench): string[] {
  return [repo.scratchObjects, join(repo.commonDir, "objects")];
}
