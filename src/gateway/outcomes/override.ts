import { type Identity, isWaiting } from "../../contracts/api.ts";
import { appendAudit } from "../../db/audit.ts";
import { lockRun, updateRun } from "../../db/runs.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { repoTransaction } from "../../db/transaction.ts";
import { ApiError } from "../api-error.ts";
import { actorOf } from "../auth/access.ts";
import type { Gateway } from "../gateway.ts";
import { standingOf } from "./conclude.ts";
import { expireIfOverdue } from "./expiry.ts";
import { guardsInForce } from "./holds.ts";
import { settle } from "./settle.ts";

/** Lifts the guards that hold a run. It never stands in for an approval. */
export async function overrideGuards(
  gateway: Gateway,
  target: RunRow,
  caller: Identity,
  reason: string,
): Promise<void> {
  const [{ run_id, repo }, actor] = [target, actorOf(caller)];
  await expireIfOverdue(gateway, target);
  await repoTransaction(gateway.db, repo, async (tx) => {
    const held = await lockRun(tx, run_id);
    const guards = isWaiting(held.outcome) ? await guardsInForce(tx, held) : [];
    if (guards.length === 0) {
      throw new ApiError(409, "not_held", `No guard holds this run: it is ${held.outcome ?? held.state}.`);
    }
    const lifted = [...(held.override?.guards ?? []), ...guards];
    const override = { by: caller.name, reason, guards: lifted, at: new Date().toISOString() };
    const run = await updateRun(tx, run_id, { override });
    const payload = { subject: caller.subject, reason, guards, head_sha: run.head_sha, to_env: run.to_env };
    await appendAudit(tx, { actor, action: "run.overridden", repo, run_id, payload });
    const note = `${caller.name} overrode ${guards.join(", ")}: ${reason}`;
    await settle(gateway, tx, run, await standingOf(tx, run), { actor, note });
  });
}
