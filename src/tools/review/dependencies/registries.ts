import { dirname, join } from "node:path/posix";
import { type Dependency, type DependencyFile, SKIP } from "./dependency.ts";
import { yamlDocuments } from "./formats/yaml.ts";

const PUBLIC_HOSTS = new Set([
  "registry.npmjs.org",
  "registry.npmjs.com",
  "registry.yarnpkg.com",
  "registry.npmmirror.com",
  "registry.npm.taobao.org",
  "registry.nlark.com",
  "pypi.org",
  "pypi.python.org",
  "pypi.tuna.tsinghua.edu.cn",
  "mirrors.aliyun.com",
  "download.pytorch.org",
  "www.piwheels.org",
]);
const DEFAULT_SCOPE = "";

interface YarnSettings {
  npmRegistryServer?: string;
  npmScopes?: Record<string, YarnSettings | null>;
}

function isPublic(registry: string | undefined): boolean {
  return registry === undefined || (URL.canParse(registry) && PUBLIC_HOSTS.has(new URL(registry).hostname));
}

function scopeOf(name: string): string {
  return /^@[^/]+/.exec(name)?.[0] ?? DEFAULT_SCOPE;
}

/** The registry of each npm scope, from the settings files beside `path` and above it. */
async function npmRegistries({ path, tree }: DependencyFile): Promise<Map<string, string | undefined>> {
  const folders = dirname(path).split("/");
  const paths = [".", ...folders.map((_, index) => join(...folders.slice(0, index + 1)))].flatMap((folder) =>
    [".npmrc", ".yarnrc.yml"].map((name) => join(folder, name)),
  );
  const registries = new Map<string, string | undefined>();
  for await (const [entry, text] of tree.texts(new Set(paths))) {
    if (entry.path.endsWith(".npmrc")) {
      for (const [, scope = DEFAULT_SCOPE, url] of text.matchAll(/^ *(?:(@[\w.-]+):)?registry *= *"?([^\s"]+)/gm)) {
        registries.set(scope, url);
      }
      continue;
    }
    const [yarn = {}] = await yamlDocuments<YarnSettings>(text);
    if (yarn.npmRegistryServer) registries.set(DEFAULT_SCOPE, yarn.npmRegistryServer);
    for (const [scope, own] of Object.entries(yarn.npmScopes ?? {}))
      registries.set(`@${scope}`, own?.npmRegistryServer);
  }
  return registries;
}

/** pnpm, Yarn and Bun leave the registry out of the lock, and npm's public address there means "as configured". */
export async function withNpmRegistries(dependencies: Dependency[], file: DependencyFile): Promise<Dependency[]> {
  const registries = await npmRegistries(file);
  return dependencies.map((found) => {
    const scope = scopeOf(found.name);
    const scoped = scope === DEFAULT_SCOPE ? undefined : registries.get(scope);
    if (!isPublic(scoped)) return { ...found, skip: found.skip ?? SKIP.private };
    return { ...found, registry: found.registry ?? scoped ?? registries.get(DEFAULT_SCOPE) };
  });
}

/**
 * A registry that a file uses for a few packages, or only for scoped names, is private. One that serves most of the
 * file is a mirror: its packages are mainly public and must be checked, but any of them may be private.
 */
export function sortByRegistry(dependencies: Dependency[]): Dependency[] {
  const unscoped = dependencies.filter(({ skip, name }) => !skip && scopeOf(name) === DEFAULT_SCOPE);
  const mirrored = unscoped.filter(({ registry }) => !isPublic(registry)).length > unscoped.length / 2;
  return dependencies.map((found) => {
    if (found.skip || isPublic(found.registry)) return found;
    return mirrored ? { ...found, confidential: "mirror" } : { ...found, skip: SKIP.private };
  });
}
