import { sql } from "drizzle-orm";
import { customType } from "drizzle-orm/pg-core";

const ESCAPE = /\\(?:u0000|ud[89a-f][0-9a-f]{2}|.)/g;

/** PostgreSQL stores neither NUL nor half a surrogate pair, and a patch or a test's output may hold both. */
export function storableJson(value: unknown): string {
  return JSON.stringify(value).replace(ESCAPE, (escaped) => (escaped.length > 2 ? "\\ufffd" : escaped));
}

export const storableText = (value: string): string => value.replaceAll("\0", "\uFFFD");

export const json = customType<{ data: unknown; driverData: string }>({
  dataType: () => "jsonb",
  toDriver: storableJson,
});

export const text = customType<{ data: string }>({
  dataType: () => "text",
  toDriver: storableText,
});

export const EMPTY_LIST = sql`'[]'::jsonb`;

/** Read and written as an ISO 8601 string, as the API spells it. */
export const instant = customType<{ data: string }>({
  dataType: () => "timestamp(3) with time zone",
  fromDriver: (value) => new Date(value as string).toISOString(),
});

/** The database's clock is the one that all gateways and workers share. */
export const NOW = sql`clock_timestamp()`;
