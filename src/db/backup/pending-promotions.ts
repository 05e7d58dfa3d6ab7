import type pg from "pg";

/**
 * A promotion that was pending in a backup may since have been deployed, rejected or overtaken, so each waits for an
 * admin. It runs in the restore's own transaction, on the backup's schema: use only columns of the first migration.
 */
export async function holdPendingPromotions(client: pg.PoolClient): Promise<void> {
  await client.query(`
    update outbox set status = 'unconfirmed', lease_until = null where kind = 'promotion' and status = 'pending';
    insert into outbox (run_id, kind, lane, status)
    select run_id, 'promotion', '', 'unconfirmed' from runs
    where kind = 'promotion' and advisory is null and (finished_at is null or outcome in ('held', 'awaiting_approval'))
    on conflict do nothing`);
}
