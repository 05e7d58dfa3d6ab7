import { cp, mkdtemp, realpath } from "node:fs/promises";
import { join } from "node:path";
import { packagePath } from "../../../config/package.ts";
import { checkoutCommit } from "../../git/checkout.ts";
import type { Tree } from "../../git/tree.ts";
import { oncePer } from "../../workspace.ts";
import { isWithin, upFrom } from "../paths.ts";
import type { Project } from "../runners/runner.ts";
import { type Bench, gitObjects } from "./bench.ts";
import { borrow, type Lender, usersFiles } from "./borrow.ts";
import { type Installed, installedFor } from "./install-cache.ts";
import { planSetup, type SetupPlan, type Step } from "./install-steps.ts";
import { type Packages, runSetupStep } from "./setup-job.ts";
import { LAYER_VIRTUALENV, virtualenvNear, withVirtualenv } from "./virtualenv.ts";
import { buildSteps } from "./workspace-builds.ts";

/** A commit's files in a temporary folder, where its tests can run. `repo.close` removes it. */
export interface Site {
  bench: Bench;
  tree: Tree;
  root: string;
  /** A copy of `runners/hooks/`. */
  hooks: string;
  /** Installs or borrows what the project's tests need, once. Rejects with a `SetupError`. */
  prepare(project: Project): Promise<Packages>;
}

const usersFilesOf = oncePer(usersFiles);
const installsOf = oncePer((_: Bench) => new Map<string, Promise<Installed>>());

export async function scratchFolder({ repo }: Bench, prefix: string): Promise<string> {
  return realpath(await mkdtemp(join(repo.tempDir, `${prefix}-`)));
}

function usersPackages(user: Lender, project: Project): Installed {
  const active = process.env.VIRTUAL_ENV;
  const near = virtualenvNear(user, project.path);
  // In a monorepo, the environment that is active may be another project's.
  const virtualenv = active && !(near && isWithin(user.root, active)) ? active : near;
  const packages = { env: {}, bins: [], readable: [], writable: [], origins: [user.root] };
  return { lender: user, packages: withVirtualenv(packages, virtualenv) };
}

/** Nothing is installed on a user's machine unless their settings say how, and they have not done it themselves. */
function servesAsItIs({ lender, packages }: Installed, project: Project, { install, inferred }: SetupPlan): boolean {
  if (inferred || !install) return true;
  const hasModules = upFrom(project.path).some((folder) => lender.entries.includes(join(folder, "node_modules")));
  return { node: hasModules, python: packages.virtualenv !== undefined, go: true, "": hasModules }[
    project.runner.ecosystem ?? ""
  ];
}

function installed(bench: Bench, tree: Tree, project: Project, step: Step): Promise<Installed> {
  const key = JSON.stringify([tree.commit, step, project.env]);
  const installs = installsOf(bench);
  const result = installs.get(key) ?? installedFor(bench, tree, project, step);
  installs.set(key, result);
  return result;
}

/** `like` is a commit with the same manifests as `tree`, whose packages serve for it. */
export async function openSite(bench: Bench, tree: Tree, like: Tree = tree): Promise<Site> {
  const root = await realpath(await checkoutCommit(bench.repo, tree.commit));
  const hooks = await scratchFolder(bench, "hooks");
  await cp(packagePath("dist/tools/testing/runners/hooks"), hooks, { recursive: true });
  const user = bench.executor.usersOwn && !bench.repo.bare ? await usersFilesOf(bench.repo) : undefined;
  const done = new Set<string>();

  async function prepare(project: Project): Promise<Packages> {
    const plan = await planSetup(like, project);
    const own = user && usersPackages(user, project);
    const useOwn = own && servesAsItIs(own, project, plan);
    const source = useOwn || !plan.install ? own : await installed(bench, like, project, plan.install);
    for (const lender of new Set([source?.lender, user])) {
      if (lender) await borrow(lender, root, { ownPackages: plan.rest !== undefined });
    }
    const found = source?.packages ?? { env: {}, bins: [], readable: [], writable: [], origins: [] };
    const modules = upFrom(project.path).map((folder) => join(root, folder, "node_modules/.bin"));
    let packages: Packages = {
      ...found,
      bins: [...found.bins, ...modules],
      readable: [...found.readable, ...gitObjects(bench)],
    };

    const run = (step: Step): Promise<void> => runSetupStep(bench, { root, tree, project }, step, packages);
    if (plan.rest) {
      if (project.runner.ecosystem === "python" || packages.virtualenv || /\b(pip3?|uv)\b/.test(plan.rest.command)) {
        // The setup may install packages, which must not reach the user's environment or the cache.
        const layer = await scratchFolder(bench, "venv");
        packages = { ...withVirtualenv(packages, layer), writable: [layer] };
        await run({ folder: ".", command: LAYER_VIRTUALENV });
      }
      await run(plan.rest);
      const made = virtualenvNear({ root, entries: [] }, project.path);
      packages = withVirtualenv(packages, made);
    }
    for (const step of plan.rest ? [] : await buildSteps(tree, project)) {
      if (!done.has(JSON.stringify(step))) await run(step);
      done.add(JSON.stringify(step));
    }
    return packages;
  }

  const prepared = new Map<string, Promise<Packages>>();
  return {
    bench,
    tree,
    root,
    hooks,
    prepare(project) {
      const key = JSON.stringify([project.path, project.runner.ecosystem, project.setup, project.builds]);
      const packages = prepared.get(key) ?? prepare(project);
      prepared.set(key, packages);
      return packages;
    },
  };
}
