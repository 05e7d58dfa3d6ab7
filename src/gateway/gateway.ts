import type { Logger } from "pino";
import type { Registry } from "../addons/registry/registry.ts";
import type { Database } from "../db/connection/database.ts";
import type { SignalEmitter } from "../db/connection/signals.ts";
import type { Executor } from "../executors/executor.ts";
import type { GatewayConfig } from "./config.ts";
import type { Metrics } from "./metrics.ts";
import type { OidcVerifier } from "./oidc/index.ts";
import type { Outbound } from "./outbound/index.ts";
import type { Tracing } from "./tracing/tracing.ts";

/** What every route and worker is handed. */
export interface Gateway extends Database {
  config: GatewayConfig;
  /** The data folder or, where processes share that, a folder in it that this one has to itself. */
  ownDir: string;
  /** True once the process has been told to stop. */
  draining: boolean;
  log: Logger;
  metrics: Metrics;
  tracing: Tracing;
  signals: SignalEmitter;
  executor: Executor;
  outbound: Outbound;
  registry: Registry;
  verifyOidc?: OidcVerifier;
}
