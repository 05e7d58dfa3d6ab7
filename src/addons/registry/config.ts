import { isAbsolute } from "node:path";
import Type from "typebox";
import { readText } from "../../config/operator.ts";
import { operatorFile } from "../../config/operator-folder.ts";
import { parseYamlFile } from "../../config/yaml-file.ts";
import { Strings } from "../../contracts/common/envelope.ts";
import type { Violation } from "../../contracts/common/validate.ts";
import { isEndpointPattern } from "./calls/allow-list.ts";

export const RegistryFile = Type.Object(
  {
    /** URL prefixes. No other endpoint is called. */
    endpoints: Type.Optional(Strings),
    /** Installed analysers outside the system's folders. Commands can read these, and run what is in their `bin`. */
    program_folders: Type.Optional(Strings),
    eval_interval_hours: Type.Optional(Type.Number({ exclusiveMinimum: 0, maximum: 8760 })),
  },
  { additionalProperties: false },
);
export type RegistryConfig = Required<Type.Static<typeof RegistryFile>>;

const DEFAULTS: RegistryConfig = { endpoints: [], program_folders: [], eval_interval_hours: 24 };

function violationIn({ endpoints = [], program_folders = [] }: Partial<RegistryConfig>): Violation | undefined {
  const endpoint = endpoints.findIndex((pattern) => !isEndpointPattern(pattern));
  if (endpoint >= 0) {
    return { path: ["endpoints", `${endpoint}`], message: "must read like https://host/path or https://*.domain" };
  }
  const folder = program_folders.findIndex((path) => !isAbsolute(path));
  return folder < 0 ? undefined : { path: ["program_folders", `${folder}`], message: "must be an absolute path" };
}

export function loadRegistryConfig(configDir: string | undefined): RegistryConfig {
  const path = operatorFile(configDir, "registry.yaml");
  if (!path) return DEFAULTS;
  return { ...DEFAULTS, ...parseYamlFile(path, readText(path), RegistryFile, violationIn) };
}
