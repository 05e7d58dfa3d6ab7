import { repoTransaction } from "../../db/connection/transaction.ts";
import { addNotification } from "../../db/messages/notifications.ts";
import { findApproval, overdueApproval } from "../../db/releases/approvals.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import type { Gateway } from "../gateway.ts";
import { type Loop, startLoop } from "../loop.ts";
import { GATE, settle } from "./settle.ts";

const POLL_MS = 2000;

/** Also called before a vote or an override, so that neither depends on the loop having come by. */
export function expireIfOverdue(gateway: Gateway, { run_id, repo }: RunRow): Promise<void> {
  return repoTransaction(gateway.db, repo, async (tx) => {
    const found = await findApproval(tx, "run_id", run_id);
    if (!found?.approval.overdue) return;
    const { run, approval } = found;
    await settle(gateway, tx, run, "expired", { actor: GATE, note: `Not approved by ${approval.expires_at}.` });
    await addNotification(tx, run, "approval_expired", `${run.title || run.branch}: the approval expired.`);
  });
}

export function startExpiry(gateway: Gateway): Loop {
  return startLoop<RunRow>(gateway, {
    component: "approvals",
    slots: 1,
    intervalMs: POLL_MS,
    claim: async () => (await overdueApproval(gateway.db))?.run,
    work: (run) => expireIfOverdue(gateway, run),
  });
}
