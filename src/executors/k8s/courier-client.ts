import { once } from "node:events";
import { type ClientRequest, type IncomingMessage, request } from "node:http";
import { connect } from "node:net";
import { addAbortSignal, type Duplex, type Readable } from "node:stream";
import { json, text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Route } from "../egress.ts";
import { packFolders } from "../remote/archive.ts";
import { COURIER_PORT, type CourierState, type Order, type Result } from "./protocol.ts";

const SILENCE_MS = 120_000;
const SPARE_LINES = 4;
const REDIAL_MS = 500;

export interface Courier {
  state(): Promise<CourierState>;
  start(order: Order): Promise<void>;
  result(): Promise<Result>;
  archive(index: number): Promise<Readable>;
  /** Carries the job's connections to `routes` until `signal` aborts. */
  relay(routes: Route[]): void;
}

function bridge(line: Duplex, head: Buffer, path: string): void {
  const outside = connect({ path, allowHalfOpen: true });
  line.allowHalfOpen = true;
  line.on("error", () => outside.destroy());
  outside.on("error", () => line.destroy());
  outside.write(head);
  line.pipe(outside).pipe(line);
}

export function courierAt(host: string, token: string, signal: AbortSignal): Courier {
  const open = (method: string, path: string, headers = {}): ClientRequest =>
    request({
      ...{ host, port: COURIER_PORT, method, path, signal, agent: false },
      headers: { authorization: `Bearer ${token}`, ...headers },
    }).on("error", () => {});

  async function call(path: string, send?: (outgoing: ClientRequest) => unknown): Promise<IncomingMessage> {
    const outgoing = open(send ? "PUT" : "GET", path);
    outgoing.setTimeout(SILENCE_MS, () => outgoing.destroy(new Error("The pod does not answer.")));
    const [[reply]] = await Promise.all([once(outgoing, "response"), send ? send(outgoing) : outgoing.end()]);
    if (reply.statusCode !== 200) throw new Error(`The pod answered ${reply.statusCode}: ${await text(reply)}`);
    return reply;
  }

  /** The courier answers such a request only when the job has a connection for it. */
  async function keepLine(routes: Route[]): Promise<void> {
    while (!signal.aborted) {
      const outgoing = open("GET", "/line", { connection: "Upgrade", upgrade: "tcp" });
      outgoing.on("upgrade", ({ headers }, line, head) => {
        const route = routes[Number(headers.route)];
        if (route) bridge(addAbortSignal(signal, line), head, route.socket);
        else line.destroy();
      });
      await once(outgoing.end(), "upgrade").catch(() => sleep(REDIAL_MS));
    }
  }

  return {
    state: async () => (await json(await call("/state"))) as CourierState,
    async start(order) {
      await text(await call("/files", (outgoing) => packFolders(order.folders, outgoing)));
      await text(await call("/order", (outgoing) => outgoing.end(JSON.stringify(order))));
    },
    result: async () => (await json(await call("/result"))) as Result,
    archive: (index) => call(`/archive/${index}`),
    relay(routes) {
      for (let count = 0; routes.length > 0 && count < SPARE_LINES; count++) void keepLine(routes);
    },
  };
}
