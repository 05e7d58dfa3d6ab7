import type { Environment } from "../../config/environment.ts";
import type { Identity } from "../../contracts/api/index.ts";
import { messageOf } from "../../contracts/common/errors.ts";
import type { EvalSuite } from "../../contracts/registry/evals.ts";
import type { ToolSummary } from "../../contracts/registry/tools.ts";
import { appendAudit } from "../../db/access/audit.ts";
import { signal } from "../../db/connection/signals.ts";
import type { Db, Tx } from "../../db/connection/transaction.ts";
import { findTool, type StoredTool, type WantedTool } from "../../db/registry/tools.ts";
import type { Executor } from "../../executors/executor.ts";
import { sandboxExecutor } from "../../executors/sandbox.ts";
import { loadRegistryConfig, type RegistryConfig } from "./config.ts";
import { type MeaningIndex, openMeaningIndex } from "./discovery/meaning.ts";
import { loadSuites } from "./evals/suites.ts";
import { Refusal } from "./refusal.ts";

export const SYSTEM = "system:registry";

/** What every part of the registry is handed. Opening it starts nothing. */
export interface Registry {
  db: Db;
  environment: Environment;
  config: RegistryConfig;
  /** By capability. */
  suites: Map<string, EvalSuite>;
  /** Undefined when no embedding model is set. */
  meaning?: MeaningIndex;
  sandbox(): Promise<Executor>;
}

export interface RegistryOptions extends Pick<Registry, "db" | "environment"> {
  env: NodeJS.ProcessEnv;
  /** The server's own folders, which no command may see. */
  hidden: (string | undefined)[];
}

export function openRegistry({ db, environment, env, hidden }: RegistryOptions): Registry {
  let sandbox: Executor | undefined;
  return {
    db,
    environment,
    config: loadRegistryConfig(environment.configDir),
    suites: loadSuites(environment.configDir),
    meaning: openMeaningIndex(db, environment, env),
    // Whatever runs the tests, an outsider's command is never run without the sandbox.
    async sandbox() {
      sandbox ??= await sandboxExecutor({ hidden, hurried: true }).catch((error) => {
        throw new Refusal("no_sandbox", `This server cannot run a tool's command. ${messageOf(error).split("\n")[0]}`);
      });
      return sandbox;
    },
  };
}

export function labelOf({ name, version }: Pick<ToolSummary, "name" | "version">): string {
  return `${name}@${version}`;
}

/** Admins name tokens, so a token that replaces another under the same name keeps its tools. */
export function ownerOf({ subject, name }: Identity): string {
  return subject.startsWith("token:") ? `token-named:${name}` : subject;
}

/** The best version that matches. */
export async function requireTool({ db }: Registry, wanted: WantedTool): Promise<StoredTool> {
  const tool = await findTool(db, wanted);
  if (tool) return tool;
  const name = [wanted.name, wanted.version].filter(Boolean).join("@");
  throw new Refusal("not_found", `The registry has no tool ${name ? `named ${name}` : `for ${wanted.capability}`}.`);
}

export async function recordChange(
  tx: Tx,
  actor: string,
  action: string,
  tool: ToolSummary,
  more: object,
): Promise<void> {
  const { standing, reliability } = tool;
  await appendAudit(tx, { actor, action, payload: { name: labelOf(tool), standing, reliability, ...more } });
  await signal(tx, "registry");
}
