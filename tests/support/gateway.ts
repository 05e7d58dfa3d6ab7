import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { packagePath } from "../../src/config/package.ts";
import type { Role, TokenRequest } from "../../src/contracts/api/index.ts";
import { sha256 } from "../../src/contracts/common/digest.ts";
import { openDatabase } from "../../src/db/connection/database.ts";
import { type Duty, startGateway } from "../../src/gateway/start.ts";
import { BINARY } from "./cli.ts";
import { clientAs, gatewayClient } from "./gateway-client.ts";
import { hasPostgres, migratedDatabase } from "./postgres.ts";

export { eventFor, eventually } from "./gateway-client.ts";

export type DatabaseKind = "embedded" | "postgres";

/** For `describe.each`. */
export const databaseKinds = (): DatabaseKind[] => (hasPostgres() ? ["embedded", "postgres"] : ["embedded"]);

export interface TestGatewayOptions {
  env?: NodeJS.ProcessEnv;
  /** By default, every temporary folder and every loopback server. */
  allow?: string[];
  /** By default PostgreSQL, where there is one. */
  database?: DatabaseKind;
  port?: number;
  metricsPort?: number;
  duty?: Duty;
}

const TEMP = realpathSync(tmpdir());
const ALLOW = [`${TEMP}/*`, "http://127.0.0.1:*"];
const ADMIN_TOKEN = randomUUID();
const DEFAULTS = { SENTINEL_TOKEN: ADMIN_TOKEN, RUNNER_MODE: "host", GW_LOG_LEVEL: "silent", GW_LEARN: "0" };
const remove = (dir: string) => rmSync(dir, { recursive: true, force: true, maxRetries: 3 });

/** The embedded database takes seconds to make, so one migrated copy is kept for each version of the schema. */
export async function prepareDataDir(dir: string) {
  const migrations = packagePath("dist/db/migrations");
  const scripts = readdirSync(migrations).filter((name) => name.endsWith(".sql"));
  const { dependencies } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const version = [
    dependencies["@electric-sql/pglite"],
    ...scripts.map((name) => readFileSync(join(migrations, name))),
  ];
  const journal = readFileSync(join(migrations, "meta/_journal.json"));
  const template = join(TEMP, `sentinel-test-database-${sha256(`${version}${journal}`).slice(0, 12)}`);
  if (!existsSync(template)) {
    const draft = mkdtempSync(`${template}-`);
    await (await openDatabase(undefined, draft)).engine.close();
    try {
      renameSync(draft, template);
    } catch {
      // Another test file was quicker.
      remove(draft);
    }
  }
  cpSync(template, dir, { recursive: true });
  return dir;
}

function clientsOf(url: string, adminToken: string) {
  const admin = gatewayClient(url, adminToken);
  const as = (role: Role, more: Partial<TokenRequest> = {}) =>
    clientAs(url, admin, { name: `${role}-${randomUUID().slice(0, 8)}`, role, ...more });
  return { url, admin, as };
}

/** A real gateway in this process, on a database of its own. The caller closes it. */
export async function startTestGateway({
  env,
  allow = ALLOW,
  database = process.env.TEST_TEMPLATE_URL ? "postgres" : "embedded",
  port = 0,
  metricsPort,
  duty,
}: TestGatewayOptions = {}) {
  const dataDir = mkdtempSync(join(TEMP, "sentinel-test-data-"));
  const DATABASE_URL = env?.DATABASE_URL ?? (database === "postgres" ? await migratedDatabase() : undefined);
  const variables = { ...process.env, ...DEFAULTS, ...env, DATABASE_URL };
  if (!variables.DATABASE_URL) await prepareDataDir(dataDir);
  const cleanUp = () => remove(dataDir);
  const options = { dataDir, allow, port, metricsPort, duty, env: variables };
  const { url, metricsUrl, gateway, close, drain } = await startGateway(options).catch((error) => {
    cleanUp();
    throw error;
  });
  return {
    ...clientsOf(url, variables.SENTINEL_TOKEN),
    metricsUrl,
    gateway,
    dataDir,
    drain,
    close: () => close().finally(cleanUp),
  };
}
type TestGateway = Awaited<ReturnType<typeof startTestGateway>>;

/** A gateway for one test. */
export async function testGateway(options?: TestGatewayOptions) {
  const started = await startTestGateway(options);
  onTestFinished(started.close);
  return started;
}

/** A gateway for all the tests of a file or `describe`, which is cheaper. Its fields are set once they start. */
export function sharedGateway(options?: TestGatewayOptions | (() => Promise<TestGatewayOptions>)) {
  const shared = {} as TestGateway;
  beforeAll(async () => {
    Object.assign(shared, await startTestGateway(typeof options === "function" ? await options() : options));
  });
  afterAll(async () => {
    await shared.close?.();
    // Until an embedded database's memory is freed, every git of the tests that follow is slow to start.
    for (const key of ["gateway", "drain", "close"]) Reflect.deleteProperty(shared, key);
    globalThis.gc?.();
  });
  return shared;
}

/** `sentinel serve` as a process, which is killed when the test ends. */
export async function serveProcess(
  dataDir: string,
  { env, allow = ALLOW, port = 0, duty = "both" }: TestGatewayOptions = {},
) {
  const command = { both: ["serve"], api: ["serve", "--no-worker"], worker: ["worker"] }[duty];
  const args = [...command, "--port", `${port}`, "--data-dir", dataDir, ...allow.flatMap((glob) => ["--allow", glob])];
  const variables = { ...process.env, ...DEFAULTS, GW_LOG_LEVEL: "debug", ...env };
  const child = spawn(process.execPath, [BINARY, ...args], { env: variables, stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => (log += text));
  const exited = once(child, "exit").then(([code]) => code as number | null);
  const kill = (signal: NodeJS.Signals) => {
    child.kill(signal);
    return exited;
  };
  onTestFinished(async () => void (await kill("SIGKILL")));
  const line = await Promise.race([once(child.stdout, "data"), exited]);
  const url = /http:\S+/.exec(`${line}`)?.[0];
  if (!url) throw new Error(`The gateway did not start: ${log}`);
  return { ...clientsOf(url, variables.SENTINEL_TOKEN), pid: child.pid!, kill, log: () => log };
}
