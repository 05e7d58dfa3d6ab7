import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { InputError, messageOf } from "../contracts/common/errors.ts";

const IDLE_CHECK_MS = 50;

export interface Listener {
  url: string;
  /** Requests under way get `graceMs` to finish. */
  close(graceMs: number): Promise<void>;
}

export async function listen(app: Hono, port: number, host: string): Promise<Listener> {
  // Left on, the option would replace `Response` for the whole process.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  // Longer than the idle timeout of the usual load balancers, which otherwise reuse a connection as it closes.
  server.keepAliveTimeout = 65_000;
  await once(server.listen(port, host), "listening").catch((error) => {
    throw new InputError(`Cannot listen on ${host}:${port}: ${messageOf(error)}`);
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close(graceMs) {
      const closed = once(server.close(), "close");
      const idle = setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MS);
      const cut = setTimeout(() => server.closeAllConnections(), graceMs);
      await closed;
      clearInterval(idle);
      clearTimeout(cut);
    },
  };
}
