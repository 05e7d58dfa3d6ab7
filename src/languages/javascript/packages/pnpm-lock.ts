import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { developmentOnly, type PackageGraph } from "../../packages/development.ts";
import { yamlDocuments } from "../../packages/yaml.ts";
import { type Needs, needsOf, npmOrigin, npmPackage, rootsOf, splitSpecifier } from "./package-json.ts";

type Importer = Needs<string | { version: string }>;

interface Entry extends Needs {
  name?: string;
  version?: string;
  resolution?: { tarball?: string; directory?: string; repo?: string };
}

interface Lock extends Importer {
  lockfileVersion?: string;
  importers?: Record<string, Importer>;
  packages?: Record<string, Entry | null>;
  /** From version 9, what each package needs; before, that is in `packages`. */
  snapshots?: Record<string, Needs | null>;
}

/** Version 5 writes `/name/1.0.0_peers`, 6 `/name@1.0.0(peers)`, and 9 `name@1.0.0(peers)`. */
function plainKey(key: string, version: number): string {
  const bare = key.replace(/^\//, "").replace(/\(.*/, "");
  return version < 6 ? bare.replace(/^((?:@[^/]+\/)?[^/]+)\/(\d[^_]*).*/, "$1@$2") : bare;
}

function originOf({ resolution = {} }: Entry): Pick<Dependency, "registry" | "skip"> {
  if (resolution.directory) return { skip: SKIP.local };
  return resolution.repo ? { skip: SKIP.remote } : npmOrigin(resolution.tarball);
}

function readLock(lock: Lock): Dependency[] {
  const format = Number.parseFloat(lock.lockfileVersion ?? "");
  if (Number.isNaN(format)) throw new Error("it has no lockfileVersion");
  const nodes = lock.snapshots ?? lock.packages ?? {};
  const referenceOf = (wanted: string | { version: string }): string =>
    typeof wanted === "string" ? wanted : wanted.version;
  const keyOf = (name: string, wanted: string | { version: string }): string => {
    const reference = referenceOf(wanted);
    const spellings = [`${name}@${reference}`, `/${name}@${reference}`, `/${name}/${reference}`];
    return plainKey(spellings.find((key) => key in nodes) ?? reference, format);
  };

  const graph: PackageGraph = new Map();
  for (const [key, entry] of Object.entries(nodes)) {
    const plain = plainKey(key, format);
    graph.set(plain, [...(graph.get(plain) ?? []), ...needsOf(entry ?? {}).map((need) => keyOf(...need))]);
  }
  const importers = lock.importers ? Object.values(lock.importers) : [lock];
  const development = developmentOnly(graph, rootsOf(importers, keyOf));

  const links = importers
    .flatMap((importer) => [...needsOf(importer), ...Object.entries(importer.devDependencies ?? {})])
    .filter(([, wanted]) => referenceOf(wanted).startsWith("link:"))
    .map(([name, wanted]) => ({ ...npmPackage(name, referenceOf(wanted)), anchor: name }));
  const packages = Object.entries(lock.packages ?? {}).map(([key, entry]) => {
    const [name, version] = splitSpecifier(plainKey(key, format));
    return {
      ...npmPackage(entry?.name ?? name, entry?.version ?? version),
      ...originOf(entry ?? {}),
      anchor: key,
      development: development.has(plainKey(key, format)),
    };
  });
  return [...links, ...packages];
}

export const pnpmLock: DependencyFormat = {
  ecosystem: "npm",
  path: /(^|\/)pnpm-lock\.yaml$/,
  kind: "lock",
  read: async ({ text }) => (await yamlDocuments<Lock>(text)).flatMap(readLock),
};
