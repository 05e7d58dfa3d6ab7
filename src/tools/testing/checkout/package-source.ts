import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { oncePer } from "../../../git/once-per.ts";
import type { Tree } from "../../../git/tree.ts";
import type { Project } from "../../../languages/runners/runner.ts";
import type { Bench } from "../harness.ts";
import { type Installed, installedFor } from "./install-cache.ts";
import { ecosystemOf, inferredInstall, type SetupPlan, type Step } from "./install-steps.ts";
import { SetupError } from "./setup-job.ts";
import { isHead, otherSide, shortfallsOf } from "./shortfalls.ts";
import type { Difference, Side } from "./stale-packages.ts";
import { servesAsItIs, usersPackages } from "./users-packages.ts";

/** Where a project's packages come from. */
export interface PackageSource {
  installed?: Installed;
  /** The folder in which they were installed for this commit, unless they are the user's. */
  folder?: string;
  /** The install was left out, since no registry may be reached. */
  uninstalled?: boolean;
}

const SHOWN_DIFFERENCES = 3;

const installsOf = oncePer((_: Bench) => new Map<string, Promise<Installed>>());
const sourcesOf = oncePer((_: Bench) => new Map<string, Promise<PackageSource>>());

async function install(bench: Bench, tree: Tree, project: Project, step: Step): Promise<PackageSource> {
  const key = JSON.stringify([tree.commit, step, project.env]);
  const installs = installsOf(bench);
  const result = installs.get(key) ?? installedFor(bench, tree, project, step);
  installs.set(key, result);
  return { installed: await result, folder: step.folder };
}

function isCutOff({ environment, settings }: Bench): boolean {
  return environment.offline && !settings.package_registries?.length;
}

function noteStale(bench: Bench, tree: Tree, project: Project, found: Difference[], advice: string): void {
  const stale = found.filter(({ kind }) => kind !== "drift");
  if (stale.length === 0) return;
  const more = stale.length > SHOWN_DIFFERENCES ? `; and ${stale.length - SHOWN_DIFFERENCES} more` : "";
  const list = stale.slice(0, SHOWN_DIFFERENCES).map(({ words }) => words);
  shortfallsOf(bench).push({
    why: `the packages are not those of the ${isHead(bench, tree) ? "change" : "base"} (${list.join("; ")}${more}), ${advice}`,
    project,
    always: isHead(bench, tree) && stale.some(({ minor }) => !minor),
  });
}

/** The user's packages if they agree with this side of the change, and otherwise an install of its own. */
async function agreeingWith(
  side: Side,
  bench: Bench,
  project: Project,
  plan: SetupPlan,
  own: Installed,
): Promise<PackageSource> {
  const { differences } = await import("./stale-packages.ts");
  const found = await differences(side, own);
  if (found.length === 0) return { installed: own };
  const { pythonVersions } = await import("./installed-versions.ts");
  const { versions } = side.kind === "python" ? await pythonVersions(own) : {};
  const step = (!plan.inferred && plan.install) || (await inferredInstall(side.tree, project, versions));
  let advice = step
    ? "and with SENTINEL_OFFLINE set none are installed"
    : "and `setup` does not say how to install them";
  if (step && (!isCutOff(bench) || (plan.install && !plan.inferred))) {
    const interpreter =
      side.kind === "python" && own.packages.virtualenv && join(own.packages.virtualenv, "bin/python");
    const python = interpreter && existsSync(interpreter) ? realpathSync(interpreter) : undefined;
    try {
      const source = await install(bench, side.tree, project, { ...step, python });
      const left = source.installed && plan.inferred ? await differences(side, source.installed) : [];
      const wrong = left.filter(({ kind }) => kind === "version");
      noteStale(bench, side.tree, project, wrong, "even after an install: say how to install them in `setup`");
      return source;
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      advice = `and ${error.message}`;
    }
  }
  noteStale(bench, side.tree, project, found, advice);
  return { installed: own };
}

async function choose(bench: Bench, tree: Tree, project: Project, plan: SetupPlan): Promise<PackageSource> {
  const { executor, repo } = bench;
  const [kind, other] = [ecosystemOf(tree, project), otherSide(bench, tree)];
  const isChecked = other && (kind === "node" || kind === "python");
  if (isChecked) {
    shortfallsOf(bench).push({
      why: "a package that the project asks for is not installed",
      project,
      explains: async (message) =>
        (await import("./stale-packages.ts")).lacksPackage({ tree, kind, path: project.path }, message),
    });
  }
  const own = executor.usersOwn && !repo.bare ? await usersPackages(repo, project) : undefined;
  if (own && servesAsItIs(own, project, plan)) {
    return isChecked
      ? agreeingWith({ tree, other, kind, path: project.path }, bench, project, plan, own)
      : { installed: own };
  }
  if (!plan.install) return {};
  return plan.inferred && isCutOff(bench) ? { uninstalled: true } : install(bench, tree, project, plan.install);
}

/** Decided once for each commit and project, however many checkouts there are. Rejects with a `SetupError`. */
export function packageSource(bench: Bench, tree: Tree, project: Project, plan: SetupPlan): Promise<PackageSource> {
  const key = JSON.stringify([tree.commit, project.path, project.runner.name, project.env, plan]);
  const sources = sourcesOf(bench);
  const source = sources.get(key) ?? choose(bench, tree, project, plan);
  sources.set(key, source);
  return source;
}
