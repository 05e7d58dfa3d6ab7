import { randomUUID } from "node:crypto";
import { createWriteStream } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { drizzle } from "drizzle-orm/node-postgres";
import type pg from "pg";
import { InputError } from "../../contracts/common/errors.ts";
import { syncName } from "../connection/disk.ts";
import type { Engine } from "../connection/engine.ts";
import { transaction } from "../connection/transaction.ts";
import { type UnmaskedText, unmaskedText } from "../runs/stored-text.ts";
import {
  type Contents,
  FORMAT,
  type Header,
  hasMigrations,
  MIGRATIONS_TABLE,
  type Row,
  SESSION,
  tablesOf,
} from "./format.ts";

const BATCH_ROWS = 100;

/** What would let a reader sign is left out. A restored gateway makes a new key, and goes on serving the old public ones. */
const BLANKED = new Set(["public.signing_keys.private_pem"]);
/** A session's hash lets whoever holds its cookie try guesses at SENTINEL_TOKEN. Nor may a closed one come back. */
const EMPTIED = new Set(["public.sessions"]);

const line = (value: unknown): string => `${JSON.stringify(value)}\n`;

async function headerOf(client: pg.PoolClient): Promise<Header> {
  if (!(await hasMigrations(client))) throw new InputError("This database holds nothing of Sentinel's.");
  const applied = await client.query(`select created_at from ${MIGRATIONS_TABLE} order by created_at`);
  const sequences = await client.query(
    "select quote_ident(sequencename) as name, last_value from pg_sequences where schemaname = 'public' and last_value > 0",
  );
  return {
    format: FORMAT,
    made_at: new Date().toISOString(),
    migrations: applied.rows.map((row) => Number(row.created_at)),
    sequences: Object.fromEntries(sequences.rows.map((row) => [row.name, row.last_value])),
  };
}

export interface Written {
  contents: Contents;
  /** The tables in which the database still holds a key that the file does not. */
  masked: Set<string>;
}

function maskedRow(row: Row, columns: string[], { masks }: UnmaskedText): Row {
  return row.map((cell, index) => cell && (masks.get(columns[index] ?? "")?.(cell) ?? cell));
}

async function* dump(client: pg.PoolClient, { contents, masked }: Written): AsyncGenerator<string> {
  yield line(await headerOf(client));
  // A backup is often made just before an upgrade, and must leave the database fit for the release that runs on it.
  const unmasked = await unmaskedText(client);
  for (const { table, columns } of await tablesOf(client)) {
    yield line({ table, columns });
    const cells = columns.map((name) => (BLANKED.has(`${table}.${name}`) ? "null" : `${name}::text`));
    const text = unmasked.get(table);
    const selected = [text?.where ?? "false", ...cells];
    await client.query(`declare dump cursor for select ${selected} from ${table} where ${!EMPTIED.has(table)}`);
    let count = 0;
    for (let more = true; more; ) {
      const { rows } = await client.query({ text: `fetch ${BATCH_ROWS} from dump`, rowMode: "array" });
      for (const [mayHoldKey, ...row] of rows) {
        const written = text && mayHoldKey ? maskedRow(row, columns, text) : row;
        if (written.some((cell, index) => cell !== row[index])) masked.add(table);
        yield line(written);
      }
      [count, more] = [count + rows.length, rows.length === BATCH_ROWS];
    }
    await client.query("close dump");
    contents[table] = count;
  }
}

/** One moment of the database, while others go on writing to it. `file` is replaced only by a whole backup. */
export async function writeBackup(engine: Engine, file: string): Promise<Written> {
  const draft = `${file}.${randomUUID().slice(0, 8)}.part`;
  const written: Written = { contents: {}, masked: new Set() };
  try {
    await transaction(drizzle(engine.pool), async ({ $client: client }) => {
      await client.query(`set transaction isolation level repeatable read, read only; ${SESSION}`);
      await pipeline(dump(client, written), createGzip(), createWriteStream(draft, { mode: 0o600, flush: true }));
    });
    await rename(draft, file);
    await syncName(file);
    return written;
  } finally {
    await rm(draft, { force: true });
  }
}
