import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import type { Repository } from "../../git/repository.ts";
import { oncePer } from "../../workspace.ts";
import { isWithin, upFrom } from "../paths.ts";
import type { Project } from "../runners/runner.ts";
import { type Lender, usersFiles } from "./borrow.ts";
import type { Installed } from "./install-cache.ts";
import type { SetupPlan } from "./install-steps.ts";
import { NO_PACKAGES } from "./setup-job.ts";
import { virtualenvNear, withVirtualenv } from "./virtualenv.ts";

/** Tools that keep a project's environment outside its folder, and how to ask them where. */
const KEEPERS = [
  { lockfile: "poetry.lock", program: "poetry", args: ["env", "info", "--path"] },
  { lockfile: "Pipfile.lock", program: "pipenv", args: ["--venv"] },
];

function modulesAbove(folder: string): string | undefined {
  const parent = dirname(folder);
  if (parent === folder) return undefined;
  return existsSync(join(parent, "node_modules")) ? join(parent, "node_modules") : modulesAbove(parent);
}

const survey = oncePer(async (repo: Repository): Promise<{ lender: Lender; bins: string[] }> => {
  // Node also looks above the repository, so the same packages must lie above each checkout.
  const outer = modulesAbove(repo.root);
  if (outer) await symlink(outer, join(repo.tempDir, "node_modules"));
  return { lender: await usersFiles(repo), bins: outer ? [join(outer, ".bin")] : [] };
});

async function keptElsewhere(cwd: string): Promise<string | undefined> {
  const keeper = KEEPERS.find(({ lockfile }) => existsSync(join(cwd, lockfile)));
  const answer = keeper && (await promisify(execFile)(keeper.program, keeper.args, { cwd }).catch(() => undefined));
  return answer?.stdout.trim() || undefined;
}

/** What the user has installed for a project. */
export async function usersPackages(repo: Repository, project: Project): Promise<Installed> {
  const { lender, bins } = await survey(repo);
  const active = process.env.VIRTUAL_ENV;
  const near = virtualenvNear(lender, project.path);
  // In a monorepo, the environment that is active may be another project's.
  const virtualenv = active && !(near && isWithin(repo.root, active)) ? active : near;
  const packages = { ...NO_PACKAGES, bins, origins: [repo.root] };
  return {
    lender,
    packages: withVirtualenv(packages, virtualenv ?? (await keptElsewhere(join(repo.root, project.path)))),
  };
}

/** Nothing is installed on a user's machine unless their settings say how, and they have not done it themselves. */
export function servesAsItIs(
  { lender, packages }: Installed,
  project: Project,
  { install, inferred }: SetupPlan,
): boolean {
  if (inferred || !install || project.runner.ecosystem === "go") return true;
  if (project.runner.ecosystem === "python") return packages.virtualenv !== undefined;
  return upFrom(project.path).some((folder) => lender.entries.includes(join(folder, "node_modules")));
}
