import { basename } from "node:path/posix";
import type { Tree } from "../../../git/tree.ts";
import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { developmentOnly, type PackageGraph, type Roots } from "../../packages/development.ts";
import { parseToml, tomlAnchor } from "../../packages/toml.ts";

interface Wanted {
  version?: string;
  package?: string;
  path?: string;
  git?: string;
  registry?: string;
  workspace?: boolean;
}

type Tables = Partial<
  Record<"dependencies" | "build-dependencies" | "dev-dependencies", Record<string, string | Wanted>>
>;

interface Manifest extends Tables {
  package?: { name?: string };
  workspace?: Tables;
  target?: Record<string, Tables>;
}

interface Locked {
  name: string;
  version: string;
  source?: string;
  /** `name`, with a version and a source added where it would be ambiguous. */
  dependencies?: string[];
}

const CRATES_IO = /^(registry\+https:\/\/github\.com\/rust-lang\/crates\.io-index|sparse\+https:\/\/index\.crates\.io)/;

function skipOf(wanted: Wanted): string | undefined {
  if (wanted.path) return SKIP.local;
  if (wanted.git) return SKIP.remote;
  if (wanted.registry) return SKIP.private;
  // To Cargo, a bare version is a range.
  return /^=\s*\d+\.\d+\.\d[\w.+-]*$/.test(wanted.version ?? "") ? undefined : SKIP.range;
}

function declaredIn(manifest: Manifest): Dependency[] {
  return [manifest, manifest.workspace ?? {}, ...Object.values(manifest.target ?? {})].flatMap((tables) =>
    (["dependencies", "build-dependencies", "dev-dependencies"] as const).flatMap((table) =>
      Object.entries(tables[table] ?? {}).map(([key, value]) => {
        const wanted = typeof value === "string" ? { version: value } : value;
        return {
          name: wanted.package ?? key,
          version: wanted.version?.replace(/^=\s*/, "") ?? "*",
          anchor: key,
          skip: skipOf(wanted),
          development: table === "dev-dependencies",
        };
      }),
    ),
  );
}

/** By crate, the names that its manifest lists for development alone. The lock does not tell them apart. */
async function developmentNames(tree: Tree): Promise<Map<string | undefined, Set<string>>> {
  const names = new Map<string | undefined, Set<string>>();
  for await (const [, text] of tree.texts([...tree.files.keys()].filter((path) => basename(path) === "Cargo.toml"))) {
    const manifest = await parseToml<Manifest>(text).catch((): Manifest => ({}));
    const declared = declaredIn({ ...manifest, workspace: {} });
    const only = new Set(declared.map(({ name }) => name));
    for (const { name, development } of declared) if (!development) only.delete(name);
    names.set(manifest.package?.name, only);
  }
  return names;
}

function lockedSkip({ source }: Locked): string | undefined {
  if (!source) return SKIP.local;
  if (source.startsWith("git+")) return SKIP.remote;
  // A mirror never shows in the lock, so any other registry is a private one.
  return CRATES_IO.test(source) ? undefined : SKIP.private;
}

export const cargoToml: DependencyFormat = {
  ecosystem: "crates.io",
  path: /(^|\/)Cargo\.toml$/,
  kind: "manifest",
  read: async ({ text }) => declaredIn(await parseToml<Manifest>(text)),
};

export const cargoLock: DependencyFormat = {
  ecosystem: "crates.io",
  path: /(^|\/)Cargo\.lock$/,
  kind: "lock",
  async read({ text, tree }) {
    const { package: packages = [] } = await parseToml<{ package?: Locked[] }>(text);
    const versions = new Map(packages.map(({ name, version }) => [name, version]));
    const forDevelopment = await developmentNames(tree);
    const graph: PackageGraph = new Map();
    const roots: Roots = { production: [], development: [] };
    for (const crate of packages) {
      const needs = (crate.dependencies ?? []).map((reference) => {
        const [name = "", version = versions.get(name)] = reference.split(" ");
        return { key: `${name} ${version}`, development: forDevelopment.get(crate.name)?.has(name) };
      });
      const keys = needs.map(({ key }) => key);
      if (crate.source) graph.set(`${crate.name} ${crate.version}`, keys);
      else for (const { key, development } of needs) roots[development ? "development" : "production"].push(key);
    }
    const development = developmentOnly(graph, roots);

    return packages.map((crate) => ({
      name: crate.name,
      version: crate.version,
      anchor: tomlAnchor(crate),
      skip: lockedSkip(crate),
      development: development.has(`${crate.name} ${crate.version}`),
    }));
  },
};
