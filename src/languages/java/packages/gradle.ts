import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { parseToml } from "../../packages/toml.ts";
import { expand, nameIn, VARIABLE_FILES, type Variables, variablesOf, withoutComments } from "./gradle-variables.ts";

type CatalogVersion = string | { ref?: string; strictly?: string; require?: string; prefer?: string };

interface Catalog {
  versions?: Record<string, CatalogVersion>;
  libraries?: Record<string, string | { module?: string; group?: string; name?: string; version?: CatalogVersion }>;
}

const LOCKED = /^([^\s:=]+:[^\s:=]+):([^\s=]+)(?:=(.*))?$/;
const DECLARED = /^[ \t]{0,99}(\w{1,100})[ (]{1,9}(?:\w{1,40}\()?(.{1,500})/gm;
/** A string, whose `${…}` may hold quotes, and a variable that is added to it. */
const QUOTED = /^["']((?:\$\{[^{}]{1,200}\}|\$(?!\{)|[^"'$]){1,300})["'](?: ?\+ ?([\w.]{1,200}))?/;
const NAMED =
  /\b(group|name|version) ?[:=] ?(?:["']([^"']{1,200})["']|(\w{1,40}\(["'][\w.-]{1,100}["']\)|[\w.]{1,200}))/g;
const COORDINATES = /^([\w.-]{1,200}:[\w.-]{1,200}):([^:@]{1,300})/;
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

/** The `group:name:version` that a declaration's arguments stand for, with its variables still in it. */
function coordinatesIn(written: string, variables: Variables): string {
  const [, quoted, added] = QUOTED.exec(written) ?? [];
  if (quoted) return added ? `${quoted}\${${added}}` : quoted;
  const named = new Map([...written.matchAll(NAMED)].map(([, key, text, read]) => [key, text ?? `\${${read}}`]));
  if (named.has("group")) return ["group", "name", "version"].map((key) => named.get(key) ?? "").join(":");
  return variables.coordinates.get(nameIn(/^[\w.]{1,200}(?=\)|[ \t]{0,9}(\{|\/\/|$))/.exec(written)?.[0] ?? "")) ?? "";
}

/** A build script is a program: only coordinates that it spells out, or takes from plain variables, are read. */
export const gradleBuild: DependencyFormat = {
  ecosystem: "Maven",
  path: /(^|\/)build\.gradle(\.kts)?$/,
  kind: "manifest",
  takesFrom: VARIABLE_FILES,
  async read({ path, text, tree }) {
    const variables = await variablesOf(path, tree);
    return [...withoutComments(text).matchAll(DECLARED)].flatMap(([anchor, configuration = "", written = ""]) => {
      const [, name, version = ""] = COORDINATES.exec(expand(coordinatesIn(written, variables), variables)) ?? [];
      return name ? { ...mavenPackage(name, version), anchor, development: BUILD_ONLY.test(configuration) } : [];
    });
  },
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
