import { basename, dirname, join } from "node:path/posix";
import type { Tree } from "../../git/tree.ts";
import { type PackageJson, readPackageJson } from "../package-json.ts";
import { upFrom } from "../paths.ts";
import type { Project } from "../runners/runner.ts";
import { quote } from "../shell.ts";
import type { Step } from "./install-steps.ts";

function entryPoints(value: unknown): string[] {
  if (typeof value === "string") return /\.[cm]?js$/.test(value) && !value.includes("*") ? [value] : [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(entryPoints) : [];
}

/**
 * The builds that the project's tests need: its own, where its test script asks for them, and first those of the
 * workspace packages that it uses through files which git does not track. A borrowed build is of other code.
 */
export async function buildSteps(tree: Tree, project: Project): Promise<Step[]> {
  if (project.runner.ecosystem !== "node") return [];
  const paths = [...tree.files.keys()].filter((path) => basename(path) === "package.json");
  const manifests = new Map<string, PackageJson>();
  for await (const [{ path }, text] of tree.texts(paths)) manifests.set(dirname(path), readPackageJson(text));
  const isWorkspace = (folder: string): boolean =>
    "workspaces" in (manifests.get(folder) ?? {}) || tree.files.has(join(folder, "pnpm-workspace.yaml"));
  const named = new Map([...manifests].map(([folder, manifest]) => [manifest.name, folder]));
  const [steps, seen]: [Step[], Set<string>] = [[], new Set([project.path])];

  const visit = (name: string): void => {
    const folder = named.get(name);
    const manifest = manifests.get(folder ?? "");
    if (folder === undefined || !manifest || seen.has(folder)) return;
    seen.add(folder);
    manifest.uses.forEach(visit);
    const entries = entryPoints([manifest.exports, manifest.main, manifest.module]);
    const isBuilt = entries.some((entry) => !tree.files.has(join(folder, entry)));
    if (isBuilt && manifest.scripts.build) steps.push({ folder, command: "npm run build" });
  };
  const runsMembersTests = (folder: string): boolean =>
    isWorkspace(project.path) && project.testFiles.some((path) => path.startsWith(`${folder}/`));
  if (upFrom(project.path).some(isWorkspace)) {
    for (const [folder, { uses }] of manifests)
      if (folder === project.path || runsMembersTests(folder)) uses.forEach(visit);
  }
  return [...steps, ...project.builds.map((name) => ({ folder: project.path, command: `npm run ${quote(name)}` }))];
}
