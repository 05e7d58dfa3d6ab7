import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { soundsLikeDevelopment } from "../../packages/development.ts";
import { ECOSYSTEMS } from "../../packages/ecosystems.ts";
import { firstPrivate } from "../../packages/public-hosts.ts";
import { parseToml } from "../../packages/toml.ts";
import { type UvSettings, uvIndexes } from "./python-settings.ts";
import { parseRequirement, pythonPackage } from "./requirements.ts";

/** How Poetry, Pipenv and uv say which version they want, and from where. */
interface Wanted {
  version?: string;
  path?: string;
  workspace?: boolean;
  git?: string;
  url?: string;
  file?: string;
  source?: string;
  index?: string;
}
export type WantedTable = Record<string, string | Wanted | Wanted[]>;
type Groups = Record<string, unknown[]>;

interface Index {
  name?: string;
  url?: string;
  explicit?: boolean;
  priority?: string;
}

interface Pyproject {
  project?: { name?: string; dependencies?: string[]; "optional-dependencies"?: Groups };
  "dependency-groups"?: Groups;
  tool?: {
    uv?: UvSettings & { "dev-dependencies"?: string[]; sources?: Record<string, Wanted | Wanted[]> };
    poetry?: {
      dependencies?: WantedTable;
      "dev-dependencies"?: WantedTable;
      group?: Record<string, { dependencies?: WantedTable }>;
      source?: Index[];
    };
  };
}

function originOf(wanted: Wanted, indexes: Index[]): Pick<Dependency, "skip" | "registry"> {
  if (wanted.path || wanted.workspace) return { skip: SKIP.local };
  if (wanted.git || wanted.url || wanted.file) return { skip: SKIP.remote };
  const name = wanted.source ?? wanted.index;
  const serves = (index: Index): boolean =>
    name ? index.name === name : !index.explicit && index.priority !== "explicit";
  const urls = indexes.filter(serves).map(({ url }) => url);
  return { registry: name ? urls[0] : firstPrivate(urls) };
}

export function fromTable(table: WantedTable | undefined, development: boolean, indexes: Index[] = []): Dependency[] {
  return Object.entries(table ?? {})
    .filter(([name]) => name !== "python")
    .flatMap(([name, choices]) =>
      [choices].flat().map((choice) => {
        const wanted = typeof choice === "string" ? { version: choice } : choice;
        // To Poetry, a bare version is exact.
        const specifiers = (wanted.version ?? "*").replace(/^(?=\d)/, "==");
        return { ...pythonPackage(name, specifiers), ...originOf(wanted, indexes), development };
      }),
    );
}

export async function readPyproject(text: string): Promise<Dependency[]> {
  const { project = {}, tool: { uv = {}, poetry = {} } = {}, ...rest } = await parseToml<Pyproject>(text);
  const { normalize } = ECOSYSTEMS.PyPI;
  const indexes = [...(uv.index ?? []), ...uvIndexes(uv).map((url) => ({ url })), ...(poetry.source ?? [])];
  const sources = new Map(Object.entries(uv.sources ?? {}).map(([name, source]) => [normalize(name), source]));
  sources.set(normalize(project.name ?? ""), { workspace: true });

  const fromList = (list: unknown[] | undefined, development: boolean): Dependency[] =>
    (list ?? [])
      .flatMap((item) => (typeof item === "string" && parseRequirement(item)) || [])
      .map((found) => {
        const [source = {}] = [sources.get(normalize(found.name))].flat();
        return { ...found, ...originOf(source, indexes), anchor: `"${found.name}`, development };
      });
  return [
    ...fromList(project.dependencies, false),
    ...Object.entries(project["optional-dependencies"] ?? {}).flatMap(([extra, list]) =>
      fromList(list, soundsLikeDevelopment(extra)),
    ),
    ...fromList([...Object.values(rest["dependency-groups"] ?? {}).flat(), ...(uv["dev-dependencies"] ?? [])], true),
    ...fromTable(poetry.dependencies, false, indexes),
    ...fromTable(poetry["dev-dependencies"], true, indexes),
    ...Object.entries(poetry.group ?? {}).flatMap(([group, { dependencies }]) =>
      fromTable(dependencies, !isProductionGroup(group), indexes),
    ),
  ];
}

export function isProductionGroup(group: string): boolean {
  return /^(main|default|prod|production)$/.test(group);
}

export const pyproject: DependencyFormat = {
  ecosystem: "PyPI",
  path: /(^|\/)pyproject\.toml$/,
  kind: "manifest",
  read: ({ text }) => readPyproject(text),
};
