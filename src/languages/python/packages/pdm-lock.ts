import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { soundsLikeDevelopment } from "../../packages/development.ts";
import { parseToml, tomlAnchor } from "../../packages/toml.ts";

interface Locked {
  name: string;
  version?: string;
  /** Extras and development groups alike. */
  groups?: string[];
  path?: string;
  git?: string;
  url?: string;
}

export const pdmLock: DependencyFormat = {
  ecosystem: "PyPI",
  path: /(^|\/)pdm\.lock$/,
  kind: "lock",
  async read(file) {
    const { package: packages = [] } = await parseToml<{ package?: Locked[] }>(file.text);
    return packages.map(
      ({ name, version = "*", groups = [], path, git, url }): Dependency => ({
        name,
        version,
        anchor: tomlAnchor({ name, version }),
        development: groups.length > 0 && groups.every(soundsLikeDevelopment),
        skip: path ? SKIP.local : git || url ? SKIP.remote : undefined,
      }),
    );
  },
};
