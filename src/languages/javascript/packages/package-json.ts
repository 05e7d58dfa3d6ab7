import { oncePer } from "../../../git/once-per.ts";
import type { Tree } from "../../../git/tree.ts";
import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import type { Roots } from "../../packages/development.ts";
import { isTestPath } from "../../roles.ts";

/** The fields in which package.json, and each lockfile after it, lists what a package needs. */
export interface Needs<Wanted = string> {
  dependencies?: Record<string, Wanted>;
  optionalDependencies?: Record<string, Wanted>;
  devDependencies?: Record<string, Wanted>;
}

interface Manifest extends Needs {
  name?: string;
}

const PATH = /(^|\/)package\.json$/;
const EXACT = /^=?v?(\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)$/;
const LOCAL = /^(workspace:|file:|link:|portal:|root:|\.{0,2}\/|~\/)/;

export function needsOf<Wanted>(entry: Needs<Wanted>): [string, Wanted][] {
  return Object.entries({ ...entry.dependencies, ...entry.optionalDependencies });
}

export function rootsOf<Project extends Needs<Wanted>, Wanted = string>(
  projects: Project[],
  keyOf: (name: string, wanted: Wanted, project: Project) => string,
): Roots {
  const keys = (list: (project: Project) => [string, Wanted][]): string[] =>
    projects.flatMap((project) => list(project).map(([name, wanted]) => keyOf(name, wanted, project)));
  return { production: keys(needsOf), development: keys((project) => Object.entries(project.devDependencies ?? {})) };
}

/** `@scope/name@1.2.3` as its name and the rest. */
export function splitSpecifier(specifier: string): [name: string, rest: string] {
  const at = specifier.indexOf("@", 1);
  return at < 0 ? [specifier, ""] : [specifier.slice(0, at), specifier.slice(at + 1)];
}

/** What a name and a specifier install, seeing through an `npm:` alias. */
export function npmPackage(name: string, specifier: string): Pick<Dependency, "name" | "version" | "skip"> {
  if (specifier.startsWith("npm:")) {
    const target = specifier.slice("npm:".length);
    return target.includes("@", 1) ? npmPackage(...splitSpecifier(target)) : npmPackage(name, target);
  }
  const exact = EXACT.exec(specifier.trim())?.[1];
  if (exact) return { name, version: exact };
  if (LOCAL.test(specifier)) return { name, version: specifier, skip: SKIP.local };
  const remote = /[:/]/.test(specifier) && !specifier.startsWith("catalog:");
  return { name, version: specifier, skip: remote ? SKIP.remote : SKIP.range };
}

/** A registry serves its tarballs under `/-/` or `/download/`; any other address is a plain download. */
export function npmOrigin(resolved: string | undefined): Pick<Dependency, "registry" | "skip"> {
  if (!resolved) return {};
  if (LOCAL.test(resolved)) return { skip: SKIP.local };
  const fromRegistry = /^https?:\/\/(?!(codeload\.)?github\.com\/).*\/(-|download)\//.test(resolved);
  return fromRegistry ? { registry: resolved } : { skip: SKIP.remote };
}

/** The repository's own packages, by the path of their package.json. */
export const ownManifests = oncePer(async (tree: Tree): Promise<Map<string, Manifest>> => {
  const manifests = new Map<string, Manifest>();
  const paths = [...tree.files.keys()].filter((path) => PATH.test(path) && !path.includes("node_modules/"));
  for await (const [{ path }, text] of tree.texts(paths)) {
    try {
      manifests.set(path, { ...JSON.parse(text) });
    } catch {
      // A broken manifest is reported when it is the one that changed.
    }
  }
  return manifests;
});

export const packageJson: DependencyFormat = {
  ecosystem: "npm",
  path: PATH,
  kind: "manifest",
  async read({ text, tree }) {
    const manifest: Manifest = JSON.parse(text);
    const own = new Set([...(await ownManifests(tree))].flatMap(([path, { name }]) => (isTestPath(path) ? [] : name)));
    const production = new Map(needsOf(manifest));
    return [...new Map([...Object.entries(manifest.devDependencies ?? {}), ...production])].map(([name, wanted]) => ({
      ...npmPackage(name, wanted),
      ...(own.has(name) && { skip: SKIP.local }),
      anchor: `"${name}":`,
      development: !production.has(name),
    }));
  },
};
