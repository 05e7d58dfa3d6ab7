import pg from "pg";
import { InputError, messageOf } from "../../contracts/common/errors.ts";
import type { Engine } from "./engine.ts";

const POOL_SIZE = 10;
const CONNECT_TIMEOUT_MS = 10_000;
/** A request that needs a new connection waits for a process to start, and for its statements to be prepared. */
const IDLE_MS = 300_000;
const RECONNECT_MS = 1000;
/** A process that freezes or is cut off within a transaction holds its locks no longer than this. */
const SILENT_TRANSACTION_MS = 30_000;

/** A dropped connection also fails its query, which is where it is dealt with. Unheard, it would end the process. */
function ignore(): void {}

export async function openServer(url: string, poolSize = POOL_SIZE): Promise<Engine> {
  if (!/^postgres(ql)?:\/\//.test(url)) throw new InputError("DATABASE_URL must start with postgres://.");
  const settings: pg.ClientConfig = {
    connectionString: url,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
    application_name: "sentinel",
  };
  // Not among the settings, which are sent as the connection starts: PgBouncer refuses this one there.
  const onConnect = (client: pg.ClientBase): Promise<unknown> =>
    client.on("error", ignore).query(`set idle_in_transaction_session_timeout = ${SILENT_TRANSACTION_MS}`);
  const pool = new pg.Pool({ ...settings, max: poolSize, idleTimeoutMillis: IDLE_MS, onConnect }).on("error", ignore);
  try {
    await pool.query("select 1");
  } catch (error) {
    await pool.end();
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    throw new InputError(`Cannot connect to DATABASE_URL: ${messageOf(cause)}`);
  }

  let listener: pg.Client | undefined;
  let reconnect: NodeJS.Timeout | undefined;
  let closed = false;

  async function listen(channel: string, onPayload: (payload: string) => void, onGap: () => void): Promise<void> {
    const client = new pg.Client(settings);
    listener = client;
    client.on("error", ignore).on("notification", ({ payload = "" }) => onPayload(payload));
    client.once("end", () => {
      if (!closed) reconnect = setTimeout(() => listen(channel, onPayload, onGap).then(onGap, ignore), RECONNECT_MS);
    });
    try {
      await client.connect();
      await client.query(`listen ${client.escapeIdentifier(channel)}`);
    } catch (error) {
      await client.end();
      throw error;
    }
  }

  return {
    pool,
    listen,
    async exclusively(work) {
      // Not of the pool, all of which `work` may need.
      const client = new pg.Client(settings).on("error", ignore);
      try {
        await client.connect();
        await client.query("select pg_advisory_lock(hashtext('sentinel:migrations'))");
        await work();
      } finally {
        await client.end();
      }
    },
    async close() {
      closed = true;
      clearTimeout(reconnect);
      await Promise.all([listener?.end(), pool.end()]);
    },
  };
}
