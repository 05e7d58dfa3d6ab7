import { randomUUID } from "node:crypto";
import { and, asc, desc, gt, lte, max, type SQL, sql } from "drizzle-orm";
import type { AuditCheck, AuditEvent, AuditQuery, Page } from "../../contracts/api/index.ts";
import { canonicalJson, digestOf } from "../../contracts/common/digest.ts";
import { equalIfGiven, inScope, namedIfGiven, readPage, type Scope } from "../connection/filters.ts";
import { beforeCommit, callOf, type Queries, type Tx } from "../connection/transaction.ts";
import { auditEvents, auditHead } from "../schema/audit.ts";
import { storableJson } from "../schema/columns.ts";

const GENESIS = "0".repeat(64);
const BATCH_ROWS = 1000;

export type AuditEntry = Pick<AuditEvent, "actor" | "action"> &
  Partial<Pick<AuditEvent, "repo" | "run_id" | "payload">>;

/**
 * A row's hash covers every other column, the hash of the row before it included. The database fills in that hash and
 * the row's number, so no writer holds the end of the chain while it waits for a reply or for its turn on a CPU.
 */
function extendChain({ actor, action, repo = null, run_id = null, payload = {} }: AuditEntry): string {
  const blank = randomUUID();
  const fields = { id: blank, at: new Date(), actor, action, repo, run_id, payload, previous_hash: blank };
  // What is hashed must be what is read back.
  return callOf("extend_audit", ...canonicalJson(JSON.parse(storableJson(fields))).split(`"${blank}"`));
}

/** Written as `tx` commits: every writer waits for the end of the chain. */
export async function appendAudit(tx: Tx, entry: AuditEntry): Promise<void> {
  beforeCommit(tx, () => extendChain(entry));
}

function matching(query: AuditQuery, scope: Scope): SQL | undefined {
  return and(
    inScope(auditEvents.repo, scope),
    namedIfGiven(auditEvents.repo, query.repo),
    ...(["run_id", "actor", "action"] as const).map((key) => equalIfGiven(auditEvents[key], query[key])),
  );
}

/** Newest first, but a run's trail reads in order. */
export async function searchAudit(db: Queries, query: AuditQuery, scope: Scope): Promise<Page<AuditEvent>> {
  const wanted = matching(query, scope);
  const order = query.run_id ? asc : desc;
  const rows = db.select().from(auditEvents).where(wanted).orderBy(order(auditEvents.id));
  return readPage(query, rows, await db.$count(auditEvents, wanted));
}

async function* inOrder(db: Queries, wanted: SQL | undefined): AsyncGenerator<AuditEvent> {
  for (let after: number | undefined, more = true; more; ) {
    const later = and(wanted, after === undefined ? undefined : gt(auditEvents.id, after));
    const rows = await db.select().from(auditEvents).where(later).orderBy(auditEvents.id).limit(BATCH_ROWS);
    yield* rows;
    [after, more] = [rows.at(-1)?.id, rows.length === BATCH_ROWS];
  }
}

export function readAudit(db: Queries, query: AuditQuery, scope: Scope): AsyncGenerator<AuditEvent> {
  return inOrder(db, matching(query, scope));
}

/** Walks the chain and stops at the first fault. */
export async function verifyAudit(db: Queries): Promise<AuditCheck> {
  const check: AuditCheck = { rows: 0, head: GENESIS, fault: null };
  const fault = (id: number, problem: string): AuditCheck => ({ ...check, fault: { id, problem } });
  // One statement, so that rows written meanwhile are not taken for a fault.
  const lastRow = db.select({ id: max(auditEvents.id) }).from(auditEvents);
  const [end] = await db
    .select({ id: auditHead.id, hash: auditHead.hash, last: sql`coalesce((${lastRow}), 0)`.mapWith(Number) })
    .from(auditHead);
  if (!end) return fault(1, "cannot be checked: the table audit_head is empty");

  for await (const { hash, ...row } of inOrder(db, lte(auditEvents.id, end.last))) {
    if (row.id > check.rows + 1) return fault(check.rows + 1, "was removed");
    if (digestOf(row) !== hash) return fault(row.id, "was edited");
    if (row.previous_hash !== check.head) return fault(row.id, "does not follow the row before it, which was replaced");
    if (row.id > end.id) return fault(row.id, "was added from outside");
    [check.rows, check.head] = [row.id, hash];
  }
  if (check.rows < end.id) return fault(check.rows + 1, "was removed");
  return check.head === end.hash ? check : fault(check.rows, "was replaced");
}
