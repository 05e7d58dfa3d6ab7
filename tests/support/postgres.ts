import { execFile, execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { afterAll, beforeAll } from "vitest";
import { available } from "./requires.ts";

/** Debian keeps the server's programs off the PATH. */
const DEBIAN = "/usr/lib/postgresql";
const BIN = existsSync(DEBIAN) ? join(DEBIAN, readdirSync(DEBIAN).sort().at(-1)!, "bin") : "";

export const hasPostgres = () => available(join(BIN, "initdb"), "--version");

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export async function sqlOn(url: string, statement: string) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(statement).finally(() => client.end());
}

/** A PostgreSQL server of the test's own, on loopback. The caller closes it. */
export async function startPostgres() {
  const dir = mkdtempSync(join(tmpdir(), "sentinel-test-postgres-"));
  // The server refuses to run as root.
  const [uid, gid] = ["-u", "-g"].map((flag) =>
    process.getuid?.() === 0 ? Number(execFileSync("id", [flag, "nobody"])) : undefined,
  );
  if (uid && gid) chownSync(dir, uid, gid);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(BIN, program), ["--pgdata", join(dir, "data"), ...args], { uid, gid, cwd: dir });

  const port = await freePort();
  const options = `-p ${port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=off -c shared_buffers=32MB`;
  const start = () => run("pg_ctl", "start", "--wait", "--log", join(dir, "log"), "--options", options);
  /** As a crash would: nothing is closed in good order. */
  const stop = () => run("pg_ctl", "stop", "--wait", "--mode", "immediate");
  await run("initdb", "--no-sync", "--auth=trust", "--username=sentinel", "--encoding=UTF8", "--locale=C");
  await start();

  const urlOf = (name: string) => `postgres://sentinel@127.0.0.1:${port}/${name}`;
  return {
    start,
    stop,
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `test_${randomUUID().replaceAll("-", "")}`;
      await sqlOn(urlOf("postgres"), `create database ${name}`);
      return urlOf(name);
    },
    async close() {
      await stop();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

/** One server for all the tests of a file. Returns what makes a new, empty database on it. */
export function sharedPostgres() {
  let server: Awaited<ReturnType<typeof startPostgres>>;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server?.close());
  return () => server.createDatabase();
}
