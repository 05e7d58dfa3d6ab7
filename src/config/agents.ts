import { resolve } from "node:path";
import Type from "typebox";
import { Strings } from "../contracts/common/envelope.ts";
import { InputError } from "../contracts/common/errors.ts";
import type { Violation } from "../contracts/common/validate.ts";
import { sandboxSettings } from "../contracts/settings/sandbox.ts";
import type { Environment } from "./environment.ts";
import { type ModelConfig, readModelConfig } from "./model.ts";
import { readText } from "./operator.ts";
import { operatorFile } from "./operator-folder.ts";
import { parseYamlFile } from "./yaml-file.ts";

export const GATEWAY_MODEL = "model";
export const NO_AGENT = "none";

const closed = { additionalProperties: false } as const;
const Text = Type.Optional(Type.String({ minLength: 1 }));
const Variable = Type.String({ pattern: "^[A-Za-z_][A-Za-z0-9_]*$" });

const AgentEntry = Type.Object(
  {
    model: Text,
    base_url: Type.Optional(Type.String({ pattern: "^https?://[^/@\\s]+(/\\S*)?$" })),
    api_key_env: Type.Optional(Variable),
    context_tokens: Type.Optional(Type.Integer({ minimum: 1024, maximum: 10_000_000 })),
    timeout_seconds: Type.Optional(Type.Integer({ minimum: 1, maximum: 600 })),

    command: Text,
    pass_env: Type.Optional(Type.Array(Variable)),
    services: sandboxSettings.test_services,
    readable: Type.Optional(Strings),

    script: Text,
  },
  closed,
);
type AgentEntry = Type.Static<typeof AgentEntry>;
export const AgentsFile = Type.Object({ agents: Type.Optional(Type.Record(Type.String(), AgentEntry)) }, closed);

export type AgentSetup =
  | { kind: "model"; config: ModelConfig }
  | { kind: "command"; command: string; env: Record<string, string>; services: string[]; readable: string[] }
  | { kind: "script"; path: string };

/** Who can play a campaign's roles, by name. Only the operator adds to it. */
export type AgentRoster = ReadonlyMap<string, AgentSetup>;

function entryViolation([name, { model, base_url, command, script }]: [string, AgentEntry]): Violation[] {
  const fault = (message: string): Violation[] => [{ path: ["agents", name], message }];
  if (name === GATEWAY_MODEL || name === NO_AGENT) return fault("is a reserved name");
  if ([model, command, script].filter(Boolean).length !== 1) return fault("needs one of model, command and script");
  return model && !base_url ? fault("needs a base_url") : [];
}

function setupOf(name: string, entry: AgentEntry, folder: string, env: NodeJS.ProcessEnv): AgentSetup {
  const variable = (key: string): string => {
    if (env[key] === undefined)
      throw new InputError(`The agent "${name}" needs the variable ${key}, which is not set.`);
    return env[key];
  };
  const { command, script, pass_env = [], services = [], readable = [] } = entry;
  if (script) return { kind: "script", path: resolve(folder, script) };
  if (command) {
    const passed = Object.fromEntries(pass_env.map((key) => [key, variable(key)]));
    return {
      kind: "command",
      command,
      env: passed,
      services,
      readable: readable.map((path) => resolve(folder, path)),
    };
  }
  // Nothing of the gateway's own model is inherited: not its key, and not its fallback.
  const config = readModelConfig({
    MODEL_NAME: entry.model,
    MODEL_BASE_URL: entry.base_url,
    MODEL_API_KEY: entry.api_key_env && variable(entry.api_key_env),
    MODEL_CONTEXT_TOKENS: entry.context_tokens?.toString(),
    MODEL_TIMEOUT_SECONDS: entry.timeout_seconds?.toString(),
  });
  if (!config) throw new InputError(`The agent "${name}" has a blank model.`);
  return { kind: "model", config };
}

/** The gateway's own model, and the agents of `agents.yaml` in the operator's folder. */
export function loadAgents({ configDir, model }: Environment, env: NodeJS.ProcessEnv): AgentRoster {
  const roster = new Map<string, AgentSetup>(model && [[GATEWAY_MODEL, { kind: "model", config: model }]]);
  const path = operatorFile(configDir, "agents.yaml");
  if (!configDir || !path) return roster;
  const { agents = {} } = parseYamlFile(path, readText(path), AgentsFile, (file) =>
    Object.entries(file.agents ?? {})
      .flatMap(entryViolation)
      .at(0),
  );
  for (const [name, entry] of Object.entries(agents)) roster.set(name, setupOf(name, entry, configDir, env));
  return roster;
}
