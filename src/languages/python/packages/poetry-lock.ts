import { dirname, join } from "node:path/posix";
import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { developmentOnly, type PackageGraph } from "../../packages/development.ts";
import { ECOSYSTEMS } from "../../packages/ecosystems.ts";
import { parseToml, tomlAnchor } from "../../packages/toml.ts";
import { isProductionGroup, readPyproject } from "./pyproject.ts";

/** Poetry names every other source, and reads no settings of pip. */
const PYPI = "https://pypi.org/simple";

interface Locked {
  name: string;
  version: string;
  /** Written before Poetry 1.5. */
  category?: string;
  /** Written from Poetry 2. Between the two, only pyproject.toml tells what is for development. */
  groups?: string[];
  dependencies?: Record<string, unknown>;
  source?: { type?: string; url?: string };
}

function originOf({ source }: Locked): Pick<Dependency, "skip" | "registry"> {
  if (source?.type === "directory" || source?.type === "file") return { skip: SKIP.local };
  return source?.type === "git" || source?.type === "url" ? { skip: SKIP.remote } : { registry: source?.url ?? PYPI };
}

export const poetryLock: DependencyFormat = {
  ecosystem: "PyPI",
  path: /(^|\/)poetry\.lock$/,
  kind: "lock",
  async read({ path, text, tree }) {
    const { package: packages = [] } = await parseToml<{ package?: Locked[] }>(text);
    const { normalize } = ECOSYSTEMS.PyPI;
    const manifest = (await tree.text(join(dirname(path), "pyproject.toml"))) ?? "";
    const direct = await readPyproject(manifest).catch(() => []);
    const roots = (development: boolean): string[] =>
      direct.filter((found) => found.development === development).map(({ name }) => normalize(name));
    const graph: PackageGraph = new Map(
      packages.map(({ name, dependencies = {} }) => [normalize(name), Object.keys(dependencies).map(normalize)]),
    );
    const unreached = developmentOnly(graph, { production: roots(false), development: roots(true) });

    return packages.map((locked) => {
      const groups = locked.groups ?? (locked.category ? [locked.category] : undefined);
      const development = groups ? !groups.some(isProductionGroup) : unreached.has(normalize(locked.name));
      const { name, version } = locked;
      return { name, version, anchor: tomlAnchor(locked), development, ...originOf(locked) };
    });
  },
};
