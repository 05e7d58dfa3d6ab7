import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Received {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  raw: Buffer;
  /** The body, if it is JSON. */
  json: any;
}

/** "hang up" closes the connection with no reply. */
export type Answer = { status?: number; headers?: Record<string, string>; body?: unknown } | "hang up";

/** A server that lasts as long as the test, and keeps every request. */
export async function loopback(answer: (request: Received) => Answer | Promise<Answer>) {
  const requests: Received[] = [];
  const server = createServer(async (incoming, outgoing) => {
    const raw = await buffer(incoming);
    const { method = "", headers } = incoming;
    const json = raw.length > 0 && headers["content-type"]?.includes("json") ? JSON.parse(`${raw}`) : undefined;
    const request = { method, url: new URL(incoming.url!, url), headers, raw, json };
    requests.push(request);
    const reply = await answer(request);
    if (reply === "hang up") return void incoming.socket.destroy();
    const { status = 200, body = "" } = reply;
    const isRaw = typeof body === "string" || Buffer.isBuffer(body);
    outgoing.writeHead(status, { "content-type": isRaw ? "text/plain" : "application/json", ...reply.headers });
    outgoing.end(isRaw ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  return { url, requests, close };
}
