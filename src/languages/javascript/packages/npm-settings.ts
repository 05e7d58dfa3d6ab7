import { parseToml } from "../../packages/toml.ts";
import { yamlDocuments } from "../../packages/yaml.ts";

export const DEFAULT_SCOPE = "";

/** Pairs of a scope, such as `@acme`, and its registry. */
export type ScopeRegistries = [scope: string, registry: string | undefined][];
type Reader = (text: string) => ScopeRegistries | Promise<ScopeRegistries>;

interface YamlSettings {
  npmRegistryServer?: string;
  npmScopes?: Record<string, YamlSettings | null>;
  registry?: string;
  registries?: Record<string, string>;
}
type BunRegistry = string | { url?: string };

export function scopeOf(name: string): string {
  return /^@[^/]+/.exec(name)?.[0].toLowerCase() ?? DEFAULT_SCOPE;
}

const asScope = (name: string): string => scopeOf(name.startsWith("@") ? name : `@${name}`);

/** npm writes `@acme:registry=URL`, and Yarn 1 `"@acme:registry" "URL"`. */
export function readNpmrc(text: string): ScopeRegistries {
  return text.split(/[\r\n]/).flatMap((line): ScopeRegistries => {
    const [, scope = DEFAULT_SCOPE, url] =
      /^"?(?:(@[\w.-]+):)?registry["'\s=]+([^\s"'=][^\s"']*)/.exec(line.trim()) ?? [];
    return url ? [[scopeOf(scope), url]] : [];
  });
}

/** Yarn 2 and later, and pnpm. */
export async function readYamlSettings(text: string): Promise<ScopeRegistries> {
  const [{ npmRegistryServer, npmScopes, registry, registries } = {}] = await yamlDocuments<YamlSettings>(text);
  const usual = npmRegistryServer ?? registries?.default ?? registry;
  const found: ScopeRegistries = usual ? [[DEFAULT_SCOPE, usual]] : [];
  for (const [scope, own] of Object.entries(npmScopes ?? {})) found.push([asScope(scope), own?.npmRegistryServer]);
  for (const [scope, url] of Object.entries(registries ?? {}))
    if (scope !== "default") found.push([asScope(scope), url]);
  return found;
}

export async function readBunfig(text: string): Promise<ScopeRegistries> {
  const { install = {} } = await parseToml<{
    install?: { registry?: BunRegistry; scopes?: Record<string, BunRegistry> };
  }>(text);
  const urlOf = (registry: BunRegistry): string | undefined => (typeof registry === "string" ? registry : registry.url);
  const found: ScopeRegistries = install.registry ? [[DEFAULT_SCOPE, urlOf(install.registry)]] : [];
  for (const [scope, registry] of Object.entries(install.scopes ?? {})) found.push([asScope(scope), urlOf(registry)]);
  return found;
}

/** The files in a project's folder that can name a registry. */
export const NPM_SETTINGS: Record<string, Reader> = {
  ".npmrc": readNpmrc,
  ".yarnrc": readNpmrc,
  ".yarnrc.yml": readYamlSettings,
  "pnpm-workspace.yaml": readYamlSettings,
  "bunfig.toml": readBunfig,
};
