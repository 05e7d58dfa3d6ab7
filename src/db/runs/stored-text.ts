import type pg from "pg";
import { maskFreeText } from "../../tools/review/secrets/free-text.ts";
import { type Masker, maskShapes } from "../../tools/review/secrets/masker.ts";
import { appendAudit } from "../access/audit.ts";
import { SESSION } from "../backup/format.ts";
import { type Db, transaction } from "../connection/transaction.ts";
import { CHECKPOINT_SCHEMA } from "./checkpoints.ts";

const BATCH_ROWS = 200;

interface Place {
  table: string;
  /** Narrows an update to a few rows; the old text does the rest. */
  key: string;
  columns: Record<string, keyof typeof SPELLINGS>;
  where?: string;
}

/** For each type of column: how SQL reads it as text, and how it writes `$1` back. */
const SPELLINGS = {
  text: (column: string) => [column, "$1"],
  jsonb: (column: string) => [`${column}::text`, "$1::jsonb"],
  bytea: (column: string) => [`convert_from(${column}, 'utf8')`, "convert_to($1, 'utf8')"],
};

/** A run that read its change and reached a verdict was masked then. Its document is signed, and stays as it is. */
const MASKED_BY_ITS_RUN = `exists (select from runs join run_contracts profile using (run_id)
  where run_id = run_contracts.run_id and decision is not null and profile.name = 'change_profile')`;

/** Wherever 0.1.0 stored text as it came, but for the audit log, the attestations and the ledgers, which never change. */
const PLACES: Place[] = [
  {
    table: "runs",
    key: "run_id",
    columns: { title: "text", branch: "text", author: "text", requested_by: "text", note: "text", override: "jsonb" },
  },
  {
    table: "run_contracts",
    key: "run_id",
    columns: { payload: "jsonb" },
    where: `name in ('event', 'stage_failures') and not ${MASKED_BY_ITS_RUN}`,
  },
  { table: "notifications", key: "id", columns: { summary: "text" } },
  { table: "outbox", key: "id", columns: { detail: "text" } },
  { table: "votes", key: "approval_id", columns: { comment: "text" } },
  { table: "deployments", key: "id", columns: { detail: "text" } },
  { table: "incidents", key: "id", columns: { detail: "text" } },
  { table: "false_findings", key: "repo", columns: { reason: "text" } },
  { table: "suite_samples", key: "run_id", columns: { detail: "text" } },
  ...["checkpoint_blobs", "checkpoint_writes"].map(
    (table): Place => ({
      table: `${CHECKPOINT_SCHEMA}.${table}`,
      key: "thread_id",
      columns: { blob: "bytea" },
      where: "type = 'json'",
    }),
  ),
];

function maskedJson(text: string): string {
  const value = JSON.parse(text);
  const masked = JSON.stringify(maskFreeText(value));
  return masked === JSON.stringify(value) ? text : masked;
}

/** For a value as PostgreSQL prints it. */
const PRINTED: Record<keyof typeof SPELLINGS, Masker> = {
  text: maskShapes,
  jsonb: maskedJson,
  bytea: (hex) => `\\x${Buffer.from(maskedJson(Buffer.from(hex.slice(2), "hex").toString())).toString("hex")}`,
};

/** Which rows and columns of a table may hold a key, and how each is masked. */
export interface UnmaskedText {
  where: string;
  masks: Map<string, Masker>;
}

/** By table, with its schema. Empty once a start of this release has masked the database. */
export async function unmaskedText(client: pg.PoolClient): Promise<Map<string, UnmaskedText>> {
  const { found } = (await client.query("select to_regclass('pending_upgrades') as found")).rows[0];
  const isDue = !found || (await client.query("select from pending_upgrades where name = 'mask_stored_text'")).rowCount;
  return new Map(
    (isDue ? PLACES : []).map(({ table, columns, where = "true" }) => [
      table.includes(".") ? table : `public.${table}`,
      { where, masks: new Map(Object.entries(columns).map(([column, type]) => [column, PRINTED[type]])) },
    ]),
  );
}

/** Returns the keys of the rows that held a secret. */
async function maskPlace(client: pg.PoolClient, { table, key, columns, where = "true" }: Place): Promise<string[]> {
  const fields = Object.entries(columns).map(([column, type]) => {
    const [read, write] = SPELLINGS[type](column);
    const update = `update ${table} set ${column} = ${write} where ${key} = $2 and ${read} = $3`;
    return { read, update, mask: type === "text" ? maskShapes : maskedJson };
  });
  const changed = new Set<string>();
  await client.query(
    `declare texts cursor for select ${key}, ${fields.map(({ read }) => read)} from ${table} where ${where}`,
  );
  for (let more = true; more; ) {
    const { rows } = await client.query({ text: `fetch ${BATCH_ROWS} from texts`, rowMode: "array" });
    for (const [id, ...texts] of rows) {
      for (const [index, { update, mask }] of fields.entries()) {
        const masked = texts[index] && mask(texts[index]);
        if (masked === texts[index]) continue;
        await client.query(update, [masked, id, texts[index]]);
        changed.add(id);
      }
    }
    more = rows.length === BATCH_ROWS;
  }
  await client.query("close texts");
  return [...changed];
}

/** Masks the free text that is already stored, and says in the audit log where there was a key to rotate. */
export function maskStoredText(db: Db): Promise<void> {
  return transaction(db, async (tx) => {
    await tx.$client.query(SESSION);
    const payload: Record<string, string[]> = {};
    for (const place of PLACES) {
      const changed = await maskPlace(tx.$client, place);
      if (changed.length > 0) payload[place.table] = changed;
    }
    if (Object.keys(payload).length > 0)
      await appendAudit(tx, { actor: "system:upgrade", action: "text.masked", payload });
  });
}
