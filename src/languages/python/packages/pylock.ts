import { basename } from "node:path/posix";
import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { soundsLikeDevelopment } from "../../packages/development.ts";
import { parseToml, tomlAnchor } from "../../packages/toml.ts";
import { isProductionGroup } from "./pyproject.ts";

interface Artifact {
  name?: string;
  url?: string;
  path?: string;
}

interface Locked {
  name: string;
  version?: string;
  marker?: string;
  index?: string;
  vcs?: Artifact;
  directory?: Artifact;
  archive?: Artifact;
  sdist?: Artifact;
  wheels?: Artifact[];
}

interface Lock {
  "lock-version"?: unknown;
  "default-groups"?: string[];
  packages?: Locked[];
}

const MEMBERSHIP = /["']([\w.-]{1,100})["'] {0,9}in {1,9}(extras|dependency_groups)\b/g;

/** Whether each way to meet a marker asks for a group or an extra of development. */
function isForDevelopment(marker: string, defaultGroups: string[]): boolean {
  const isDevelopment = ([, name = "", kind]: RegExpMatchArray): boolean =>
    kind === "extras" ? soundsLikeDevelopment(name) : !isProductionGroup(name) && !defaultGroups.includes(name);
  // Parentheses that name no group, such as a choice of platforms, bear on none of this.
  const choices = marker.replace(/\([^()]*\)/g, (part) => (part.match(MEMBERSHIP) ? part : "")).split(/\bor\b/);
  return choices.every((choice) => [...choice.matchAll(MEMBERSHIP)].some(isDevelopment));
}

/** `version` is optional, and the name of a wheel or a source archive has it too. */
function versionOf({ version, wheels: [wheel] = [], sdist }: Locked): string | undefined {
  const fileOf = ({ name, url, path }: Artifact): string => name ?? decodeURIComponent(basename(url ?? path ?? ""));
  if (version !== undefined) return version;
  return wheel ? fileOf(wheel).split("-")[1] : sdist && /-([^-]+)\.(tar\.gz|zip)$/.exec(fileOf(sdist))?.[1];
}

function originOf({
  index,
  vcs,
  directory,
  archive,
  sdist,
  wheels = [],
}: Locked): Pick<Dependency, "skip" | "registry"> {
  if (directory || archive?.path) return { skip: SKIP.local };
  if (vcs || archive) return { skip: SKIP.remote };
  // pip writes no index, but the address of a file tells as much. Files kept beside the lock may come from anywhere.
  const file = wheels[0] ?? sdist;
  return { registry: index ?? file?.url ?? file?.path };
}

/** The lockfile of PEP 751. */
export const pylock: DependencyFormat = {
  ecosystem: "PyPI",
  path: /(^|\/)pylock\.([^./]+\.)?toml$/i,
  kind: "lock",
  async read({ path, text }) {
    const { "lock-version": format, "default-groups": defaults = [], packages = [] } = await parseToml<Lock>(text);
    if (!/^1(\.|$)/.test(String(format))) throw new Error(`its lock-version is ${format ?? "missing"}, and not 1.x`);
    const allDevelopment = soundsLikeDevelopment(basename(path));
    return packages.map((locked) => ({
      name: locked.name,
      version: versionOf(locked) ?? "*",
      anchor: tomlAnchor(locked),
      development: allDevelopment || isForDevelopment(locked.marker ?? "", defaults),
      ...originOf(locked),
    }));
  },
};
