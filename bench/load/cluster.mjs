import { execFile, execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chownSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import pg from "pg";
import { createClient } from "../../dist/api/index.js";

const BINARY = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const COMMANDS = { both: ["serve", "--port=0"], api: ["serve", "--no-worker", "--port=0"], worker: ["worker"] };
const REPORT_MEMORY = 'process.on("SIGUSR2",()=>{gc();console.log(JSON.stringify(process.memoryUsage()))})';

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const spread = (values) =>
  `median ${percentile(values, 0.5).toFixed(0)} ms, p95 ${percentile(values, 0.95).toFixed(0)} ms`;

export const megabytes = (bytes) => (bytes / 2 ** 20).toFixed(0);

export async function timed(work) {
  const start = performance.now();
  return [await work(), performance.now() - start];
}

/** Of a process and all its descendants, living or not. */
function cpuSeconds(pid) {
  try {
    const ticks = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 15);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
    return [...ticks.map((count) => count / 100), ...children.map(cpuSeconds)].reduce((a, b) => a + b);
  } catch {
    return 0;
  }
}

/** With its default settings, so every commit is synced to disk. */
async function startPostgres() {
  const dir = mkdtempSync(join(tmpdir(), "sentinel-bench-postgres-"));
  const bin = join("/usr/lib/postgresql", readdirSync("/usr/lib/postgresql").sort().at(-1), "bin");
  const [uid, gid] = ["-u", "-g"].map((flag) =>
    process.getuid() ? undefined : Number(execFileSync("id", [flag, "nobody"])),
  );
  if (uid) chownSync(dir, uid, gid);
  const run = (program, ...args) =>
    promisify(execFile)(join(bin, program), ["--pgdata=data", ...args], { uid, gid, cwd: dir });
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");

  const start = () =>
    run("pg_ctl", "start", "--log=log", `--options=-p ${port} -h 127.0.0.1 -c unix_socket_directories=`);
  const crash = () => run("pg_ctl", "stop", "--mode=immediate");
  await run("initdb", "--no-sync", "--auth=trust", "--username=sentinel", "--encoding=UTF8");
  await start();
  const cpu = () => cpuSeconds(Number.parseInt(readFileSync(join(dir, "data/postmaster.pid"), "utf8"), 10));
  return { dir, start, crash, cpu, url: `postgres://sentinel@127.0.0.1:${port}/postgres` };
}

export async function openCluster() {
  const [dir, token, children] = [realpathSync(mkdtempSync(join(tmpdir(), "sentinel-bench-"))), randomUUID(), []];
  const postgres = await startPostgres();
  const pool = new pg.Pool({ connectionString: postgres.url, max: 2 }).on("error", () => {});
  const variables = {
    DATABASE_URL: postgres.url,
    SENTINEL_TOKEN: token,
    SENTINEL_OFFLINE: "1",
    GW_LOG_LEVEL: "silent",
  };

  /** Processes of different names share no folder. */
  async function start(duty, name, env = {}) {
    const node = ["--expose-gc", `--import=data:text/javascript,${REPORT_MEMORY}`];
    const args = [
      ...node,
      BINARY,
      ...COMMANDS[duty],
      "--data-dir",
      join(dir, name),
      "--allow",
      `${dir}/repositories/*`,
    ];
    const own = { SENTINEL_CACHE_DIR: join(dir, name, "cache"), ...env };
    const child = spawn(process.execPath, args, {
      env: { ...process.env, ...variables, ...own },
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(child, "exit");
    const kill = (signal) => child.kill(signal) && exited;
    children.push(kill);
    const said = async () =>
      `${await Promise.race([once(child.stdout, "data"), exited.then(() => Promise.reject(new Error(`${name} ended.`)))])}`;
    const url = /http:\S+/.exec(await said())?.[0];
    return {
      url,
      kill,
      client: url && createClient({ url, token, retryMs: 300_000 }),
      cpu: () => cpuSeconds(child.pid),
      /** After a full collection. */
      memory: async () => child.kill("SIGUSR2") && JSON.parse(await said()),
    };
  }

  return {
    ...{ dir, token, postgres, start },
    rows: async (statement, values) => (await pool.query(statement, values)).rows,
    async close() {
      await Promise.all([pool.end(), ...children.map((kill) => kill("SIGTERM"))]);
      await postgres.crash();
      for (const folder of [dir, postgres.dir]) rmSync(folder, { recursive: true, force: true });
    },
  };
}
