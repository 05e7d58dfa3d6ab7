import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer as createHttpServer, type Server as HttpServer, request } from "node:http";
import { connect, createServer, isIP, type Server, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import type { Job } from "./executor.ts";

/** A port on the sandbox's loopback, and the socket outside to which it leads. */
export interface Route {
  host: string;
  port: number;
  socket: string;
}

/** The only ways out of one job's sandbox. */
export interface Egress {
  routes: Route[];
  /** Lines for the sandbox's `/etc/hosts`. */
  hosts: string[];
  env: Record<string, string>;
  /** What the job asked the proxy for and did not get. */
  refused: Set<string>;
}

const PROXY = { host: "127.0.0.2", port: 3128 };
const FIRST_FREE_PORT = 1024;
const MAX_CONNECTIONS = 512;
const MAX_REFUSALS_KEPT = 10;

const noEgress = (): Egress => ({ routes: [], hosts: [], env: {}, refused: new Set() });

function addressOf(url: URL): string {
  return `${url.hostname}:${url.port || (url.protocol === "https:" ? 443 : 80)}`;
}

function split(address: string): { host: string; port: number } {
  const colon = address.lastIndexOf(":");
  return { host: address.slice(0, colon), port: Number(address.slice(colon + 1)) };
}

function tunnel(client: Duplex, address: string, onOpen?: (far: Socket) => void): void {
  const far = connect({ ...split(address), allowHalfOpen: true }, () => {
    onOpen?.(far);
    client.pipe(far).pipe(client);
  });
  client.on("close", () => far.destroy());
  far.on("error", () => client.destroy());
}

function createProxy(admits: (address: string) => boolean): HttpServer {
  const server = createHttpServer((incoming, reply) => {
    const url = URL.canParse(incoming.url ?? "") ? new URL(incoming.url ?? "") : undefined;
    if (url?.protocol !== "http:" || !admits(addressOf(url))) return void reply.writeHead(403).end();
    const headers = { ...incoming.headers, host: url.host };
    const outgoing = request(url, { method: incoming.method, headers, agent: false }, (answer) => {
      // Node refuses to send on a status that it would not write itself.
      reply.writeHead(Math.max(answer.statusCode ?? 0, 200), answer.headers);
      answer.on("error", () => reply.destroy()).pipe(reply);
    });
    outgoing.on("error", () => reply.destroy());
    reply.on("close", () => outgoing.destroy());
    incoming.pipe(outgoing);
  });
  return server.on("connect", ({ url = "" }, client, head) => {
    if (!admits(url.toLowerCase())) return void client.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    tunnel(client, url, (far) => {
      client.write("HTTP/1.1 200 Connection Established\r\n\r\n");
      far.write(head);
    });
  });
}

/**
 * Listens in `folder` for a job's connections. Registries, and services on ports that a sandbox cannot listen on, go
 * through an HTTP proxy; any other service answers at its own name and port, or at 127.0.0.1 if it has no name.
 */
async function openEgress(
  folder: string,
  [servers, clients]: [Server[], Set<Socket>],
  { registries = [], services = [] }: Job["network"] = {},
): Promise<Egress> {
  const egress = noEgress();
  const open = async (server: Server, inside: Omit<Route, "socket">): Promise<void> => {
    const socket = join(folder, `${servers.push(server)}`);
    server.maxConnections = MAX_CONNECTIONS;
    server.on("connection", (client) => {
      clients.add(client);
      client.on("error", () => client.destroy()).on("close", () => clients.delete(client));
    });
    await once(server.listen(socket), "listening");
    egress.routes.push({ ...inside, socket });
  };

  const listed = [...new Set(services.map((address) => address.toLowerCase()))];
  const direct = listed.filter((address) => split(address).port >= FIRST_FREE_PORT);
  const names = [...new Set(direct.map((address) => split(address).host))].filter(
    (host) => !isIP(host) && host !== "localhost",
  );
  const loopback = (host: string): string =>
    names.includes(host) ? `127.0.1.${names.indexOf(host) + 1}` : "127.0.0.1";
  egress.hosts = names.map((name) => `${loopback(name)} ${name}`);
  for (const address of direct) {
    const { host, port } = split(address);
    await open(
      createServer({ allowHalfOpen: true }, (client) => tunnel(client, address)),
      { host: loopback(host), port },
    );
  }

  const proxied = new Set([
    ...registries.map((url) => addressOf(new URL(url))),
    ...listed.filter((address) => !direct.includes(address)),
  ]);
  if (proxied.size === 0) return egress;
  const admits = (address: string): boolean => {
    if (!proxied.has(address) && egress.refused.size < MAX_REFUSALS_KEPT) egress.refused.add(address.slice(0, 260));
    return proxied.has(address);
  };
  await open(createProxy(admits), PROXY);
  const url = `http://${PROXY.host}:${PROXY.port}`;
  const bypass = registries.length > 0 ? "" : ["localhost", "127.0.0.1", ...names].join(",");
  const variables = ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"];
  egress.env = { ...Object.fromEntries(variables.map((name) => [name, url])), no_proxy: bypass, NO_PROXY: bypass };
  return egress;
}

export async function withEgress<Result>(
  network: Job["network"],
  use: (egress: Egress) => Promise<Result>,
): Promise<Result> {
  if (!network) return use(noEgress());
  const folder = await mkdtemp(join(tmpdir(), "sentinel-egress-"));
  const [servers, clients]: [Server[], Set<Socket>] = [[], new Set()];
  try {
    return await use(await openEgress(folder, [servers, clients], network));
  } finally {
    for (const server of servers) server.close();
    for (const client of clients) client.destroy();
    await rm(folder, { recursive: true, force: true });
  }
}

/** What to add to the output of a job that failed, perhaps for want of these. */
export function refusalsOf({ refused }: Egress, exitCode: number | null): string {
  return refused.size > 0 && exitCode !== 0 ? `\nThe sandbox refused connections to ${[...refused].join(", ")}.` : "";
}
