import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Type from "typebox";
import { parse } from "yaml";
import { InputError } from "../contracts/errors.ts";
import { type Policy, Weights } from "../contracts/policy.ts";
import type { Settings } from "../contracts/settings.ts";
import type { Violation } from "../contracts/validate.ts";
import { packagePath } from "./package.ts";
import { parsePolicyFile } from "./policy.ts";
import { SettingsFile, settingsViolation } from "./settings.ts";
import { parseYamlFile } from "./yaml-file.ts";

export const RepoConfigFile = Type.Object(
  { defaults: Type.Optional(SettingsFile), repos: Type.Optional(Type.Record(Type.String(), SettingsFile)) },
  { additionalProperties: false },
);
export type RepoConfigFile = Type.Static<typeof RepoConfigFile>;

/** The three files that only the operator writes. */
export interface OperatorConfig {
  policy: Policy;
  weights: Weights;
  repoConfig: RepoConfigFile;
}

export function readText(path: string): string {
  if (!existsSync(path)) throw new InputError(`${path} does not exist.`);
  return new TextDecoder().decode(readFileSync(path));
}

/** The shipped files are validated by the tests, not at each start. */
function shipped<Value>(name: string): Value {
  return parse(readText(packagePath(`dist/config/defaults/${name}`)));
}

function repoConfigViolation({ defaults = {}, repos = {} }: RepoConfigFile): Violation | undefined {
  const sections: [string[], SettingsFile][] = Object.entries(repos).map(([name, file]) => [["repos", name], file]);
  for (const [prefix, settings] of [[["defaults"], defaults] as const, ...sections]) {
    const violation = settingsViolation(settings);
    if (violation) return { ...violation, path: [...prefix, ...violation.path] };
  }
  return undefined;
}

function bandsViolation({ bands }: Weights): Violation | undefined {
  if (bands.medium <= bands.high && bands.high <= bands.critical) return undefined;
  return { path: ["bands"], message: "must rise from medium to high to critical" };
}

/** A file in `configDir` replaces the shipped one of the same name. */
export function loadOperatorConfig(configDir?: string): OperatorConfig {
  if (configDir && !existsSync(configDir)) throw new InputError(`SENTINEL_CONFIG_DIR: ${configDir} does not exist.`);
  const own = <Value>(name: string, read: (path: string, text: string) => Value): Value | undefined => {
    const path = configDir && join(configDir, name);
    return path && existsSync(path) ? read(path, readText(path)) : undefined;
  };
  const shippedPolicy = packagePath("dist/config/defaults/trust_ladder_policy.yaml");
  return {
    policy: own("trust_ladder_policy.yaml", parsePolicyFile) ?? parsePolicyFile(shippedPolicy, readText(shippedPolicy)),
    weights:
      own("risk_weights_v1.yaml", (path, text) => parseYamlFile(path, text, Weights, bandsViolation)) ??
      shipped("risk_weights_v1.yaml"),
    repoConfig:
      own("repo_config.yaml", (path, text) => parseYamlFile(path, text, RepoConfigFile, repoConfigViolation)) ?? {},
  };
}

/** Read once: a gateway resolves settings for every event. */
let shippedDefaults: Settings | undefined;

/** Key by key, the later wins: shipped defaults, `.sentinel.yaml`, the operator's defaults, the operator's entry. */
export function resolveSettings(operator: OperatorConfig, repoName: string, repoFile: SettingsFile = {}): Settings {
  const { defaults, repos = {} } = operator.repoConfig;
  const entry = Object.entries(repos).find(([name]) => name.toLowerCase() === repoName.toLowerCase());
  shippedDefaults ??= shipped<{ defaults: Settings }>("repo_config.yaml").defaults;
  return { ...structuredClone(shippedDefaults), ...repoFile, ...defaults, ...entry?.[1] };
}
