import { compareMaven } from "../java/packages/maven.ts";
import { comparePep440, isPep440 } from "../python/packages/pep440.ts";
import { compareSemver, isSemver } from "./semver.ts";

interface Ecosystem {
  /** The spelling under which two names of one package are equal. */
  normalize(name: string): string;
  isVersion(version: string): boolean;
  compare(a: string, b: string): number;
}

const semantic = { normalize: (name: string): string => name, isVersion: isSemver, compare: compareSemver };

/** Keyed as OSV spells them. */
export const ECOSYSTEMS = {
  npm: semantic,
  PyPI: {
    normalize: (name: string): string => name.toLowerCase().replace(/[-_.]+/g, "-"),
    isVersion: isPep440,
    compare: comparePep440,
  },
  Go: semantic,
  Maven: { ...semantic, isVersion: (version: string): boolean => version !== "", compare: compareMaven },
  "crates.io": semantic,
} satisfies Record<string, Ecosystem>;

export type EcosystemName = keyof typeof ECOSYSTEMS;
export const ECOSYSTEM_NAMES = Object.keys(ECOSYSTEMS) as EcosystemName[];

export interface PackageVersion {
  ecosystem: EcosystemName;
  name: string;
  version: string;
}

export function packageKey({ ecosystem, name }: Omit<PackageVersion, "version">): string {
  return `${ecosystem} ${ECOSYSTEMS[ecosystem].normalize(name)}`;
}

export function versionKey(pinned: PackageVersion): string {
  return `${packageKey(pinned)} ${pinned.version}`;
}
