import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { developmentOnly, type PackageGraph, type Roots, soundsLikeDevelopment } from "../../packages/development.ts";
import { parseToml, tomlAnchor } from "../../packages/toml.ts";
import { isProductionGroup } from "./pyproject.ts";

/** It has a version only where the lock holds several of that package. */
interface Reference {
  name: string;
  version?: string;
}

interface Locked extends Reference {
  source?: { registry?: string; git?: string; url?: string };
  dependencies?: Reference[];
  "optional-dependencies"?: Record<string, Reference[]>;
  "dev-dependencies"?: Record<string, Reference[]>;
}

function originOf({ source = {} }: Locked): Pick<Dependency, "skip" | "registry"> {
  if (source.registry) return { registry: source.registry };
  return { skip: source.git || source.url ? SKIP.remote : SKIP.local };
}

export const uvLock: DependencyFormat = {
  ecosystem: "PyPI",
  path: /(^|\/)uv\.lock$/,
  kind: "lock",
  async read({ text }) {
    const lock = await parseToml<{ package?: Locked[]; distribution?: Locked[] }>(text);
    const packages = lock.package ?? lock.distribution ?? [];
    const versions = new Map(packages.map(({ name, version }) => [name, version]));
    const keyOf = ({ name, version = versions.get(name) }: Reference): string => `${name} ${version}`;

    const graph: PackageGraph = new Map();
    const roots: Roots = { production: [], development: [] };
    const addRoots = (list: Reference[], development: boolean): void => {
      roots[development ? "development" : "production"].push(...list.map(keyOf));
    };
    for (const locked of packages) {
      const { dependencies = [], "optional-dependencies": extras = {}, "dev-dependencies": groups = {} } = locked;
      if (originOf(locked).skip === SKIP.local) {
        addRoots(dependencies, false);
        for (const [extra, list] of Object.entries(extras)) addRoots(list, soundsLikeDevelopment(extra));
        for (const [group, list] of Object.entries(groups)) addRoots(list, !isProductionGroup(group));
      } else graph.set(keyOf(locked), [dependencies, ...Object.values(extras)].flat().map(keyOf));
    }
    const development = developmentOnly(graph, roots);

    return packages.map((locked) => ({
      name: locked.name,
      version: locked.version ?? "*",
      anchor: tomlAnchor(locked),
      development: development.has(keyOf(locked)),
      ...originOf(locked),
    }));
  },
};
