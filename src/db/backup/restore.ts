import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { drizzle } from "drizzle-orm/node-postgres";
import type pg from "pg";
import { InputError, messageOf } from "../../contracts/common/errors.ts";
import { MIGRATIONS, migrateDatabase } from "../connection/database.ts";
import type { Engine } from "../connection/engine.ts";
import { transaction } from "../connection/transaction.ts";
import { openQueue } from "../queue/queue.ts";
import { openCheckpointer } from "../runs/checkpoints.ts";
import {
  type Contents,
  FORMAT,
  type Header,
  hasMigrations,
  MIGRATIONS_TABLE,
  type Row,
  SESSION,
  type Table,
  tablesOf,
} from "./format.ts";
import { linesOf } from "./lines.ts";
import { holdPendingPromotions } from "./pending-promotions.ts";

const BATCH_CHARACTERS = 2 ** 21;

/** gzip's own checksum finds a file that was cut short or damaged. */
async function* entriesOf(file: string): AsyncGenerator<unknown> {
  try {
    for await (const line of linesOf(pipeline(createReadStream(file), createGunzip(), () => {})))
      yield JSON.parse(line);
  } catch (error) {
    // A fault of the JSON would quote it.
    const cause = error instanceof SyntaxError ? "a line is not JSON" : messageOf(error);
    throw new InputError(`${file} is not a whole backup: ${cause}`);
  }
}

/** Rows go into the tables that they came from. Later migrations then change them as they would have there. */
async function migrateAsFarAs(client: pg.PoolClient, { migrations }: Header): Promise<void> {
  const known = readMigrationFiles(MIGRATIONS);
  await client.query(`create schema if not exists drizzle;
    create table ${MIGRATIONS_TABLE} (id serial primary key, hash text not null, created_at bigint)`);
  for (const [index, time] of migrations.entries()) {
    const migration = known[index];
    if (migration?.folderMillis !== time) throw new InputError("The backup is from a later version of Sentinel.");
    for (const statement of migration.sql) await client.query(statement);
    await client.query(`insert into ${MIGRATIONS_TABLE} (hash, created_at) values ($1, $2)`, [migration.hash, time]);
  }
}

/** Lets rows in whatever their order, with no trigger firing twice. Returns the statement that checks them all. */
async function suspendRules(client: pg.PoolClient): Promise<string> {
  const { rows } = await client.query(`
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as suspend,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as resume
    from pg_constraint where contype = 'f' and connamespace = 'public'::regnamespace
    union
    select format('alter table %I disable trigger user', relname), format('alter table %I enable trigger user', relname)
    from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace`);
  await client.query(rows.map((row) => row.suspend).join(";"));
  return rows.map((row) => row.resume).join(";");
}

/** Names come from the file, so each is used only once it is found in the database. */
function insertionInto(known: (Table & { types: string[] })[], { table, columns }: Table): string {
  const target = known.find((each) => each.table === table);
  const values = columns.map((column, index) => {
    const type = target?.types[target.columns.indexOf(column)];
    if (!type) throw new InputError(`The backup has ${table}.${column}, which Sentinel does not make.`);
    return `(cells->>${index})::${type}`;
  });
  return `insert into ${table} (${columns}) overriding system value select ${values} from jsonb_array_elements($1) cells`;
}

async function load(client: pg.PoolClient, entries: AsyncIterable<unknown>): Promise<Contents> {
  const known = await tablesOf(client);
  // Some migrations write rows of their own, which the backup has too.
  await client.query(known.map(({ table }) => `delete from ${table}`).join(";"));
  const contents: Contents = {};
  let [table, insertion, batch] = ["", "", ""];
  const flush = async (): Promise<void> => {
    if (batch === "") return;
    const { rowCount } = await client.query(insertion, [`[${batch.slice(1)}]`]);
    [contents[table], batch] = [(contents[table] ?? 0) + (rowCount ?? 0), ""];
  };
  for await (const entry of entries as AsyncIterable<Table | Row>) {
    if (Array.isArray(entry)) batch += `,${JSON.stringify(entry)}`;
    else {
      await flush();
      [table, insertion, contents[entry.table]] = [entry.table, insertionInto(known, entry), 0];
    }
    if (batch.length > BATCH_CHARACTERS) await flush();
  }
  await flush();
  return contents;
}

async function fillEmptyDatabase({ pool }: Engine, header: Header, entries: AsyncIterable<unknown>): Promise<Contents> {
  const { rowCount } = await pool.query("select from pg_tables where schemaname = 'public'");
  if (rowCount || (await hasMigrations(pool))) {
    throw new InputError("This database is in use. Restore into a new, empty one, before any gateway starts on it.");
  }
  await openCheckpointer(pool).setup();
  await openQueue(pool).install();
  return transaction(drizzle(pool), async ({ $client: client }) => {
    await client.query(SESSION);
    await migrateAsFarAs(client, header);
    const resume = await suspendRules(client);
    const contents = await load(client, entries);
    await client.query(resume);
    for (const sequence of Object.entries(header.sequences)) await client.query("select setval($1, $2)", sequence);
    await holdPendingPromotions(client);
    return contents;
  });
}

/** All of it or none, and only into a database that is empty. */
export async function restoreBackup(engine: Engine, file: string): Promise<Contents> {
  const entries = entriesOf(file);
  let contents: Contents = {};
  try {
    const header = (await entries.next()).value as Header | undefined;
    if (header?.format !== FORMAT) throw new InputError(`${file} was not written by \`sentinel backup\`.`);
    await engine.exclusively(async () => {
      contents = await fillEmptyDatabase(engine, header, entries);
    });
  } finally {
    await entries.return(undefined);
  }
  await migrateDatabase(engine);
  await engine.pool.query("analyze");
  return contents;
}
