import type pg from "pg";
import { CHECKPOINT_SCHEMA } from "../runs/checkpoints.ts";

// A backup is gzipped lines of JSON: a header, and then each table followed by its rows. Every value is PostgreSQL's
// own text for it, so the file opens on either database, and a new table needs no code here.

export const FORMAT = "sentinel-backup-1";

export interface Header {
  format: typeof FORMAT;
  made_at: string;
  /** The times that name the migrations which the database had been through. */
  migrations: number[];
  sequences: Record<string, string>;
}

export interface Table {
  /** With its schema, quoted where it needs to be, as are the columns. */
  table: string;
  columns: string[];
}

export type Row = (string | null)[];

/** How many rows each table has. */
export type Contents = Record<string, number>;

export const MIGRATIONS_TABLE = "drizzle.__drizzle_migrations";

/** The same text on any server. A slow disk is no reason to end the transaction. */
export const SESSION = `set local datestyle = iso; set local intervalstyle = postgres; set local extra_float_digits = 3;
  set local idle_in_transaction_session_timeout = 0; set local statement_timeout = 0`;

/** Sentinel's own tables, the checkpoints and the queue's tickets. */
export async function tablesOf(client: pg.PoolClient): Promise<(Table & { types: string[] })[]> {
  const { rows } = await client.query(
    `select format('%I.%I', nspname, relname) as table,
       array_agg(quote_ident(attname) order by attnum) as columns,
       array_agg(format_type(atttypid, atttypmod) order by attnum) as types
     from pg_class join pg_namespace on pg_namespace.oid = relnamespace join pg_attribute on attrelid = pg_class.oid
     where relkind in ('r', 'p') and not relispartition and attnum > 0 and not attisdropped and attgenerated = ''
       and not exists (select from pg_depend where objid = pg_class.oid and deptype = 'e')
       and (nspname = 'public' or (nspname = $1 and relname <> 'checkpoint_migrations')
         or (nspname = 'pgboss' and relname = 'job'))
     group by 1 order by 1`,
    [CHECKPOINT_SCHEMA],
  );
  return rows;
}

export async function hasMigrations(client: pg.Pool | pg.PoolClient): Promise<boolean> {
  return (await client.query("select to_regclass($1) as found", [MIGRATIONS_TABLE])).rows[0].found !== null;
}
