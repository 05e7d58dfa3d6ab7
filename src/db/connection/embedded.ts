import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { Duplex } from "node:stream";
import { PGlite } from "@electric-sql/pglite";
import { pg_trgm } from "@electric-sql/pglite/contrib/pg_trgm";
import { vector } from "@electric-sql/pglite-pgvector";
import pg from "pg";
import { syncName, syncTree } from "./disk.ts";
import type { Engine } from "./engine.ts";
import { openSynced } from "./synced-pglite.ts";

/** AuthenticationOk, then ReadyForQuery. */
const GREETING = Buffer.from("R\0\0\0\x08\0\0\0\0Z\0\0\0\x05I", "latin1");
const UPKEEP_MS = 15 * 60_000;
const [QUERY, SYNC, TERMINATE] = Buffer.from("QSX");

/** Stands where `pg` expects a socket. `pg` writes one whole message at a time. */
class InProcessSocket extends Duplex {
  readonly #lite: PGlite;
  #greeted = false;
  #batch: Buffer[] = [];

  constructor(lite: PGlite) {
    super();
    this.#lite = lite;
  }

  connect(): void {
    // After a failed query `pg` connects again, and expects a session without its prepared statements.
    this.#lite.exec("rollback; deallocate all").then(
      () => setImmediate(() => this.emit("connect")),
      (error) => this.destroy(error),
    );
  }
  setNoDelay(): void {}
  setKeepAlive(): void {}
  ref(): void {}
  unref(): void {}
  override _read(): void {}

  override _write(message: Buffer, _encoding: string, done: (error?: Error) => void): void {
    // PGlite has one session, which is already open and must stay so.
    if (!this.#greeted) this.#answer(GREETING);
    else if (message[0] === TERMINATE) this.push(null);
    else this.#batch.push(message);
    this.#greeted = true;

    if (message[0] !== QUERY && message[0] !== SYNC) done();
    else {
      this.#lite.execProtocolRaw(Buffer.concat(this.#batch.splice(0))).then((reply) => {
        this.#answer(Buffer.from(reply));
        done();
      }, done);
    }
  }

  /** Answering on a later turn lets timers and requests run between queries. */
  #answer(reply: Buffer): void {
    setImmediate(() => this.push(reply));
  }
}

/** A start that is killed or loses power half way must not leave a folder that looks like a database. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  await syncTree(draft);
  await rename(draft, folder);
  await syncName(folder);
}

/** The caller holds the folder's lock. There is one connection: a query that bypasses its transaction never ends. */
export async function openEmbedded(folder: string, upkeepMs: number = UPKEEP_MS): Promise<Engine> {
  if (!existsSync(folder)) await create(folder);
  const lite = await openSynced(folder, { vector, pg_trgm });
  const pool = new pg.Pool({ max: 1, idleTimeoutMillis: 0, ssl: false, stream: () => new InProcessSocket(lite) });
  // PGlite has no autovacuum, and no checkpointer to keep its log short. A round that fails is made up for by the next.
  const upkeep = setInterval(() => {
    for (const chore of ["vacuum analyze", "checkpoint"]) pool.query(chore).catch(() => {});
  }, upkeepMs).unref();
  return {
    pool,
    async listen(channel, onPayload) {
      const client = await pool.connect();
      await lite.listen(channel, onPayload).finally(() => client.release());
    },
    exclusively: (work) => work(),
    async close() {
      clearInterval(upkeep);
      await pool.end();
      await lite.close();
    },
  };
}
