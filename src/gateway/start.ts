import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { InputError, messageOf } from "../contracts/errors.ts";
import { openDatabase } from "../db/database.ts";
import { lockFolder } from "../db/folder-lock.ts";
import { endAllLeases } from "../db/leases.ts";
import { listenForSignals } from "../db/signals.ts";
import { hasAdminToken } from "../db/tokens.ts";
import { createApp } from "./app.ts";
import { type GatewayOptions, readGatewayConfig } from "./config.ts";
import { readProvider } from "./dashboard/provider.ts";
import { chooseExecutor } from "./executor.ts";
import type { Gateway } from "./gateway.ts";
import { createLog } from "./log.ts";
import type { Loop } from "./loop.ts";
import { createMetrics } from "./metrics.ts";
import { oidcVerifier } from "./oidc/index.ts";
import { createOutbound } from "./outbound/index.ts";
import { startOutbox } from "./outbox.ts";
import { startExpiry } from "./outcomes/expiry.ts";
import { startFullSuites } from "./proof/full-suite.ts";
import { prepareSigningKey } from "./proof/signing-key.ts";
import { startLearning } from "./runs/learning.ts";
import { startWorker } from "./runs/worker.ts";
import { removeLeftWorkspaces } from "./runs/workspace.ts";

const LOOPS: ((gateway: Gateway) => Loop)[] = [startWorker, startLearning, startOutbox, startExpiry, startFullSuites];

export interface ServeOptions extends GatewayOptions {
  /** 0 picks a free one. */
  port?: number;
  host?: string;
}

export interface RunningGateway {
  url: string;
  gateway: Gateway;
  /** Runs in progress go back to the queue, and resume from their checkpoints. */
  close(): Promise<void>;
}

type Undo = () => Promise<unknown>;

async function openGateway(options: GatewayOptions, undo: Undo[]): Promise<Gateway> {
  const config = readGatewayConfig(options);
  const [log, outbound, verifyOidc] = [createLog(config.env), createOutbound(config.env), oidcVerifier(config.env)];
  readProvider(config.env);
  const executor = await chooseExecutor(config);
  undo.push(await lockFolder(config.dataDir, "Stop that one, or give this one its own --data-dir."));
  const database = await openDatabase(config.databaseUrl, config.dataDir);
  undo.push(database.engine.close);

  if (!config.adminToken && !verifyOidc && !(await hasAdminToken(database.db))) {
    throw new InputError("Set SENTINEL_TOKEN to the first admin's token, for example from `openssl rand -hex 32`.");
  }
  if (!config.databaseUrl) await endAllLeases(database.db);
  const [signals, metrics] = [await listenForSignals(database.engine), createMetrics(database.db)];
  return { ...database, config, log, metrics, signals, executor, outbound, verifyOidc };
}

async function listen(gateway: Gateway, port: number, host: string, undo: Undo[]): Promise<string> {
  // Left on, the option would replace `Response` for the whole process.
  const server = createServer(getRequestListener(createApp(gateway).fetch, { overrideGlobalObjects: false }));
  // Longer than the idle timeout of the usual load balancers, which otherwise reuse a connection as it closes.
  server.keepAliveTimeout = 65_000;
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new InputError(`Cannot listen on ${host}:${port}: ${messageOf(error)}`);
  });
  undo.push(() => {
    const closed = once(server.close(), "close");
    server.closeAllConnections();
    return closed;
  });
  return `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

export async function startGateway({
  port = 0,
  host = "127.0.0.1",
  ...options
}: ServeOptions): Promise<RunningGateway> {
  const undo: Undo[] = [];
  const close = async (): Promise<void> => {
    for (const step of undo.splice(0).reverse()) await step();
  };
  try {
    const gateway = await openGateway(options, undo);
    await removeLeftWorkspaces(gateway);
    await prepareSigningKey(gateway);
    const url = await listen(gateway, port, host, undo);
    const loops = LOOPS.map((start) => start(gateway));
    undo.push(() => Promise.all(loops.map((loop) => loop.stop())));
    return { url, gateway, close };
  } catch (error) {
    await close();
    throw error;
  }
}
