import { cp, mkdtemp, realpath } from "node:fs/promises";
import { join } from "node:path";
import { packagePath } from "../../../config/package.ts";
import { checkoutCommit } from "../../git/checkout.ts";
import type { Tree } from "../../git/tree.ts";
import { oncePer } from "../../workspace.ts";
import { upFrom } from "../paths.ts";
import type { Project } from "../runners/runner.ts";
import { type Bench, gitObjects } from "./bench.ts";
import { borrow } from "./borrow.ts";
import { type Installed, installedFor } from "./install-cache.ts";
import { planSetup, type SetupPlan, type Step, splitSetup } from "./install-steps.ts";
import { NO_PACKAGES, type Packages, runSetupStep } from "./setup-job.ts";
import { servesAsItIs, usersPackages } from "./users-packages.ts";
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

const installsOf = oncePer((_: Bench) => new Map<string, Promise<Installed>>());

export async function scratchFolder({ repo }: Bench, prefix: string): Promise<string> {
  return realpath(await mkdtemp(join(repo.tempDir, `${prefix}-`)));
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
  const { repo, settings, environment, executor } = bench;
  const ownPackages = [settings, ...settings.projects].some(({ setup }) => splitSetup(setup).rest);
  const done = new Set<string>();
  const layers = new Map<string, string>();

  async function gather(project: Project, plan: SetupPlan): Promise<Packages> {
    const own = executor.usersOwn && !repo.bare ? await usersPackages(repo, project) : undefined;
    const step = own && servesAsItIs(own, project, plan) ? undefined : plan.install;
    const uninstalled = step && plan.inferred && environment.offline && !settings.package_registries?.length;
    const source = step && !uninstalled ? await installed(bench, like, project, step) : own;
    for (const lender of new Set([source?.lender, own?.lender]))
      if (lender) await borrow(lender, root, { ownPackages });
    return source?.packages ?? { ...NO_PACKAGES, uninstalled };
  }

  async function prepare(project: Project): Promise<Packages> {
    const plan = await planSetup(like, project);
    const found = await gather(project, plan);
    const modules = upFrom(project.path).map((folder) => join(root, folder, "node_modules/.bin"));
    let packages: Packages = {
      ...found,
      bins: [...modules, ...found.bins],
      readable: [...found.readable, ...gitObjects(bench)],
    };

    const runOnce = async (step: Step): Promise<void> => {
      const key = JSON.stringify([step, packages.virtualenv]);
      if (!done.has(key)) await runSetupStep(bench, { root, tree, project }, step, packages);
      done.add(key);
    };
    const mayInstall = /\b(pip3?|uv)\b/.test(`${plan.rest?.command} ${project.command}`);
    if (mayInstall || (plan.rest && (project.runner.ecosystem === "python" || packages.virtualenv))) {
      // What these commands install must not reach the user's environment or the cache.
      const key = JSON.stringify([packages.virtualenv, project.setup]);
      const layer = layers.get(key) ?? (await scratchFolder(bench, "venv"));
      layers.set(key, layer);
      packages = { ...withVirtualenv(packages, layer), writable: [layer] };
      await runOnce({ folder: ".", command: LAYER_VIRTUALENV });
    }
    for (const step of plan.rest ? [plan.rest] : await buildSteps(tree, project)) await runOnce(step);
    return plan.rest ? withVirtualenv(packages, virtualenvNear({ root, entries: [] }, project.path)) : packages;
  }

  const prepared = new Map<string, Promise<Packages>>();
  return {
    bench,
    tree,
    root,
    hooks,
    prepare(project) {
      const key = JSON.stringify([
        project.path,
        project.runner.ecosystem,
        project.setup,
        project.command,
        project.builds,
      ]);
      const packages = prepared.get(key) ?? prepare(project);
      prepared.set(key, packages);
      return packages;
    },
  };
}
