import type { Logger } from "pino";
import type { Database } from "../db/database.ts";
import type { SignalEmitter } from "../db/signals.ts";
import type { Executor } from "../tools/executors/executor.ts";
import type { GatewayConfig } from "./config.ts";
import type { Metrics } from "./metrics.ts";
import type { OidcVerifier } from "./oidc/index.ts";
import type { Outbound } from "./outbound/index.ts";

/** What every route and worker is handed. */
export interface Gateway extends Database {
  config: GatewayConfig;
  log: Logger;
  metrics: Metrics;
  signals: SignalEmitter;
  executor: Executor;
  outbound: Outbound;
  verifyOidc?: OidcVerifier;
}
