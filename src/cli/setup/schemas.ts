import Type from "typebox";
import { RegistryFile } from "../../addons/registry/config.ts";
import { Library } from "../../analysis/library/schema.ts";
import { AgentsFile } from "../../config/agents.ts";
import { RepoConfigFile } from "../../config/operator.ts";
import { PolicyFile } from "../../config/policy.ts";
import { SETTINGS_FILE, SettingsFile } from "../../config/settings.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { EvalSuite } from "../../contracts/registry/evals.ts";
import { Weights } from "../../contracts/settings/policy.ts";
import { sandboxSettings } from "../../contracts/settings/sandbox.ts";
import { OidcFile } from "../../gateway/oidc/settings.ts";
import { ManifestFile } from "../gateway/tool/manifest.ts";

/** The very schemas that the files are checked against, by the name that each is published under. */
const YAML_FILES: Record<string, [file: string, schema: Type.TSchema]> = {
  settings: [SETTINGS_FILE, Type.Omit(SettingsFile, Object.keys(sandboxSettings), { additionalProperties: false })],
  rules: [".sentinel/rules/*.yaml", Library],
  "repo-config": ["repo_config.yaml", RepoConfigFile],
  policy: ["trust_ladder_policy.yaml", PolicyFile],
  weights: ["risk_weights_v1.yaml", Weights],
  agents: ["agents.yaml", AgentsFile],
  oidc: ["GW_OIDC_FILE", OidcFile],
  registry: ["registry.yaml", RegistryFile],
  tool: ["a tool's manifest", ManifestFile],
  suite: ["an eval suite", EvalSuite],
};

export const SCHEMA_NAMES: string[] = Object.keys(YAML_FILES);

export function schemaText(name: string): string {
  const [file, schema] = (SCHEMA_NAMES.includes(name) && YAML_FILES[name]) || [];
  if (!file) throw new InputError(`There is no schema "${name}". There are: ${SCHEMA_NAMES.join(", ")}.`);
  const about = { $schema: "http://json-schema.org/draft-07/schema#", title: `Sentinel: ${file}` };
  return JSON.stringify({ ...about, ...schema }, null, 2);
}

export function printSchema(name?: string): void {
  if (name !== undefined) console.log(schemaText(name));
  else for (const [each, [file]] of Object.entries(YAML_FILES)) console.log(`${each}\t${file}`);
}
