import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { parseToml } from "../../packages/toml.ts";

type CatalogVersion = string | { ref?: string; strictly?: string; require?: string; prefer?: string };

interface Catalog {
  versions?: Record<string, CatalogVersion>;
  libraries?: Record<string, string | { module?: string; group?: string; name?: string; version?: CatalogVersion }>;
}

const LOCKED = /^([^\s:=]+:[^\s:=]+):([^\s=]+)(?:=(.*))?$/;
const DECLARED = /^[ \t]*(\w+)[ (]+(?:\w+\()?["']([\w.-]+:[\w.-]+):([^"':@\n]+)/gm;
const BUILD_ONLY = /^(classpath$|checkstyle|jacoco|pmd|spotbugs|detekt|ktlint|developmentOnly)|^test|Test/;

export function mavenPackage(name: string, version: string): Pick<Dependency, "name" | "version" | "skip"> {
  if (/[$[\](),]|\+$|^(latest\.\w+|LATEST|RELEASE|)$/.test(version)) {
    return { name, version: version || "*", skip: SKIP.range };
  }
  return { name, version, ...(version.endsWith("-SNAPSHOT") && { skip: "a snapshot, not a release" }) };
}

/** One file for all configurations, or, before Gradle 7, a file for each. */
export const gradleLock: DependencyFormat = {
  ecosystem: "Maven",
  path: /(^|\/)([\w-]*gradle|dependency-locks\/[^/]+)\.lockfile$/,
  kind: "lock",
  read({ path, text }) {
    const configuration = /dependency-locks\/([^/]+)\.lockfile$/.exec(path)?.[1] ?? "";
    return text
      .split("\n")
      .map((line) => line.trim())
      .filter((line) => !/^(#|empty=|$)/.test(line))
      .map((line) => {
        const [, name, version = "", configurations = configuration] = LOCKED.exec(line) ?? [];
        if (!name) throw new Error(`"${line.slice(0, 80)}" is not a locked dependency`);
        const development = configurations.split(",").every((used) => BUILD_ONLY.test(used));
        return { ...mavenPackage(name, version), anchor: line, development };
      });
  },
};

/** A build script is a program: only coordinates that it spells out in one string are read. */
export const gradleBuild: DependencyFormat = {
  ecosystem: "Maven",
  path: /(^|\/)build\.gradle(\.kts)?$/,
  kind: "manifest",
  read: ({ text }) =>
    [...text.replace(/^[ \t]*\/\*[\s\S]*?(\*\/|$(?!\n))/gm, "").matchAll(DECLARED)].map(
      ([anchor, configuration = "", name = "", version = ""]) => ({
        ...mavenPackage(name, version),
        anchor,
        development: BUILD_ONLY.test(configuration),
      }),
    ),
};

export const gradleCatalog: DependencyFormat = {
  ecosystem: "Maven",
  path: /\.versions\.toml$/,
  kind: "manifest",
  async read({ text }) {
    const { versions = {}, libraries = {} } = await parseToml<Catalog>(text);
    const exact = (wanted: CatalogVersion = ""): string =>
      typeof wanted === "string" ? wanted : (wanted.prefer ?? wanted.strictly ?? wanted.require ?? "");
    return Object.entries(libraries).map(([alias, library]) => {
      const [group, name, version] = typeof library === "string" ? library.split(":") : [];
      const entry = typeof library === "string" ? { group, name, version } : library;
      const wanted =
        typeof entry.version === "object" && entry.version.ref ? versions[entry.version.ref] : entry.version;
      return { ...mavenPackage(entry.module ?? `${entry.group}:${entry.name}`, exact(wanted)), anchor: `\n${alias} ` };
    });
  },
};
