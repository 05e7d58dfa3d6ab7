// The program of a job's second container. It takes the job's files from a worker, lets the first container start, and
// holds what that wrote until a worker asks. It opens no connection itself, so the pod needs no way out.
import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { constants, existsSync } from "node:fs";
import { open, rename, writeFile } from "node:fs/promises";
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import type { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import { sha256 } from "../../contracts/common/digest.ts";
import { messageOf } from "../../contracts/common/errors.ts";
import { KEPT_OUTPUT_BYTES } from "../process.ts";
import { type Changes, changesSince, packChanges, type Snapshot, snapshot, unpack } from "../remote/archive.ts";
import { COPIES, COURIER_PORT, type CourierState, DESK_FILES, type Order, type Result } from "./protocol.ts";

const MAX_CONNECTIONS = 512;

const state: CourierState = {};
let folders: string[] = [];
let before: [folder: string, Snapshot][] = [];
let changes: [folder: string, Changes][] = [];
/** Connections that the worker has opened in advance, and connections of the job that wait for one. */
const [lines, callers] = [new Set<Duplex>(), new Map<Duplex, number>()];

function connectCallers(): void {
  for (const [caller, route] of callers) {
    const [line] = lines;
    if (!line) return;
    lines.delete(line);
    callers.delete(caller);
    line.write(`HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: tcp\r\nRoute: ${route}\r\n\r\n`);
    line.on("error", () => caller.destroy());
    caller.on("error", () => line.destroy());
    caller.pipe(line).pipe(caller);
  }
}

async function start(order: Order): Promise<void> {
  folders = order.folders;
  before = order.returned.map((path) => [join(COPIES, path), snapshot(join(COPIES, path))]);
  for (const [route, { host, port }] of order.routes.entries()) {
    const server = createServer({ allowHalfOpen: true }, (caller) => {
      caller.on("error", () => callers.delete(caller));
      callers.set(caller, route);
      connectCallers();
    });
    server.maxConnections = MAX_CONNECTIONS;
    await once(server.listen(port, host), "listening");
  }
  await writeFile(`${DESK_FILES.script}.part`, order.script);
  await rename(`${DESK_FILES.script}.part`, DESK_FILES.script);
}

/** The job can put a link or a pipe in this file's place. */
async function endOfOutput(): Promise<string> {
  const file = await open(DESK_FILES.output, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const position = Math.max(0, (await file.stat()).size - KEPT_OUTPUT_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(KEPT_OUTPUT_BYTES), position });
    return buffer.toString("utf8", 0, bytesRead);
  } finally {
    await file.close();
  }
}

async function result(): Promise<Result> {
  changes = before.map(([folder, files]) => [folder, changesSince(files, folder)]);
  return {
    ...state,
    folders,
    changes: changes.map(([, { written, removed }]) => ({ anyWritten: written.length > 0, removed })),
    output: await endOfOutput().catch(() => ""),
    late: existsSync(DESK_FILES.late),
  };
}

async function answer(request: IncomingMessage, reply: ServerResponse): Promise<unknown> {
  const [, name, index] = (request.url ?? "").split("/");
  const archive = changes[Number(index)];
  if (name === "result") return result();
  if (name === "archive" && archive) return packChanges(...archive, reply);
  if (name === "state") {
    // A worker asks this first. Lines of an earlier one may lead nowhere.
    for (const line of lines) line.destroy();
    return state;
  }
  if (state.startedAt) throw new Error("The job has started already.");
  if (name === "files") return unpack(request, COPIES);
  if (name !== "order") throw new Error(`There is no ${request.url}.`);
  const order = (await json(request)) as Order;
  state.startedAt = Date.now();
  return start(order);
}

/** The job shares the pod's network, but cannot read this container's variables. */
function isWorker({ headers }: IncomingMessage): boolean {
  const hashed = (text = ""): Buffer => Buffer.from(sha256(text));
  return timingSafeEqual(hashed(headers.authorization), hashed(`Bearer ${process.env.COURIER_TOKEN}`));
}

createHttpServer({ requestTimeout: 0 }, (request, reply) => {
  if (!isWorker(request)) return void reply.writeHead(401).end();
  answer(request, reply).then(
    (value) => reply.writableEnded || reply.end(JSON.stringify(value ?? {})),
    (error) => (reply.headersSent ? reply.destroy() : reply.writeHead(500).end(messageOf(error))),
  );
})
  .on("upgrade", (request, line) => {
    line.on("error", () => line.destroy()).on("close", () => lines.delete(line));
    if (!isWorker(request)) return void line.destroy();
    lines.add(line.on("end", () => lines.has(line) && line.destroy()).resume());
    connectCallers();
  })
  .listen(COURIER_PORT);

// As a container's first process, it would otherwise ignore the signal.
process.on("SIGTERM", () => process.exit(0));
