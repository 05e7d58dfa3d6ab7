import { execFile, execFileSync } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { available } from "./requires.ts";

/** Debian keeps the server's programs off the PATH. */
const DEBIAN = "/usr/lib/postgresql";
const BIN = existsSync(DEBIAN) ? join(DEBIAN, readdirSync(DEBIAN).sort().at(-1)!, "bin") : "";

export const hasPostgres = () => available(join(BIN, "initdb"), "--version");

/** Below the ports that the system hands out, or any connection could take this one before its server does. */
export async function freePort(): Promise<number> {
  const port = randomInt(10_000, 30_000);
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    return freePort();
  }
  await once(server.close(), "close");
  return port;
}

export async function sqlOn(url: string, statement: string) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(statement).finally(() => client.end());
}

/** A PostgreSQL server on loopback, for a test that stops and starts it. The caller closes it. */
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
  const options = `-p ${port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=off -N 300`;
  const start = () => run("pg_ctl", "start", "--wait", "--log", join(dir, "log"), "--options", options);
  /** As a crash would: nothing is closed in good order. */
  const stop = () => run("pg_ctl", "stop", "--wait", "--mode", "immediate");
  await run("initdb", "--no-sync", "--auth=trust", "--username=sentinel", "--encoding=UTF8", "--locale=C");
  await start();

  return {
    start,
    stop,
    /** The URL of a new, empty database. */
    createDatabase: () => createBeside(`postgres://sentinel@127.0.0.1:${port}/`),
    async close() {
      await stop();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}

async function createBeside(url: string, template = "template1") {
  const [maintenance, name] = [new URL("postgres", url).href, `test_${randomUUID().replaceAll("-", "")}`];
  await sqlOn(maintenance, `create database ${name} template ${template}`);
  return new URL(name, url).href;
}

/** The URL of a new, empty database on the server that all tests share. */
export const emptyDatabase = () => createBeside(process.env.TEST_TEMPLATE_URL!);

/** The same, with Sentinel's tables. */
export function migratedDatabase() {
  const url = process.env.TEST_TEMPLATE_URL!;
  return createBeside(url, new URL(url).pathname.slice(1));
}

/** The tables in which `text` stands, in any column, as text or as bytes. */
export async function tablesHolding(pool: pg.Pool, text: string) {
  const { rows } = await pool.query(`select format('%I.%I', schemaname, tablename) as name from pg_tables
    where schemaname not in ('pg_catalog', 'information_schema') order by 1`);
  const holders: string[] = [];
  for (const { name } of rows) {
    const search = `select from ${name} r where strpos(r::text, $1) > 0 or strpos(r::text, $2) > 0 limit 1`;
    if ((await pool.query(search, [text, Buffer.from(text).toString("hex")])).rowCount) holders.push(name);
  }
  return holders;
}
