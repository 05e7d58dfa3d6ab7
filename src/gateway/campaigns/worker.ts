import { setMaxListeners } from "node:events";
import { InputError } from "../../contracts/common/errors.ts";
import { claimTask, holdTask, isCalledFor } from "../../db/campaigns/campaign-tasks.ts";
import { findCampaign } from "../../db/campaigns/campaigns.ts";
import { LeaseLost } from "../../db/queue/leases.ts";
import type { TaskRow } from "../../db/schema/campaigns.ts";
import { HandOver } from "../../executors/executor.ts";
import { found } from "../api-error.ts";
import type { Gateway } from "../gateway.ts";
import { causeOf } from "../log.ts";
import { keepAlive, type Loop, startLoop } from "../loop.ts";
import { ServiceError } from "../outbound/index.ts";

const POLL_MS = 1000;
/** The pause before each further try of a task that threw. */
const RETRY_SECONDS = [1, 5, 30];
/** A task that kills its worker must not do so for ever. */
const MAX_ATTEMPTS = 20;

/** Undefined when another try would end the same way, or there have been enough. */
function retryDelay(error: unknown, { attempts }: TaskRow): number | undefined {
  const pause = RETRY_SECONDS[attempts - 1];
  if (pause === undefined || error instanceof InputError) return undefined;
  if (!(error instanceof ServiceError)) return pause;
  return error.retryAt && Math.max(pause, (error.retryAt.getTime() - Date.now()) / 1000);
}

/** Renews the lease, and aborts `attempt` once it is gone. Returns how to stop. */
function watch(gateway: Gateway, row: TaskRow, attempt: AbortController): () => void {
  const { db, config, signals } = gateway;
  const renew = async (): Promise<void> => {
    if (await holdTask(db, row, config.limits.leaseSeconds)) return;
    // Only a task that nobody wants takes its jobs with it.
    attempt.abort(
      (await isCalledFor(db, row)) ? new HandOver("Another worker has the task.") : new Error("Called off."),
    );
  };
  const onEntry = (id: string): unknown => id === row.campaign_id && renew().catch(() => {});
  signals.on("campaign", onEntry);
  const stopRenewing = keepAlive(gateway, renew);
  return () => {
    stopRenewing();
    signals.off("campaign", onEntry);
  };
}

async function work(gateway: Gateway, row: TaskRow, stopping: AbortSignal): Promise<void> {
  const { db, config, log } = gateway;
  // A gateway that has no campaigns never loads them.
  const [{ workTask, giveUpTask }, { portsFor }] = await Promise.all([
    import("../../addons/campaigns/work.ts"),
    import("./ports.ts"),
  ]);
  const campaign = found(await findCampaign(db, row.campaign_id), "campaign");
  const attempt = new AbortController();
  setMaxListeners(0, attempt.signal, stopping);
  const onStopping = (): void => attempt.abort(new HandOver("The worker is stopping."));
  stopping.addEventListener("abort", onStopping);
  const ports = portsFor(gateway, campaign.board.charter.url);
  const claim = { campaign, row, leaseSeconds: config.limits.leaseSeconds, signal: attempt.signal };
  const release = watch(gateway, row, attempt);
  try {
    if (row.attempts > MAX_ATTEMPTS) throw new InputError(`Its worker was lost ${MAX_ATTEMPTS} times.`);
    await workTask(ports, claim).finally(release);
  } catch (error) {
    if (attempt.signal.aborted || error instanceof LeaseLost) return void (await holdTask(db, row, 0));
    const delay = retryDelay(error, row);
    log.warn({ component: "campaigns", campaign: campaign.id, task: row.key, error }, "A campaign's task failed.");
    await (delay === undefined ? giveUpTask(ports, claim, causeOf(error)) : holdTask(db, row, delay));
  } finally {
    release();
    stopping.removeEventListener("abort", onStopping);
  }
}

export function startCampaigns(gateway: Gateway): Loop {
  const { leaseSeconds, campaignWorkers } = gateway.config.limits;
  return startLoop<TaskRow>(gateway, {
    component: "campaigns",
    slots: campaignWorkers,
    intervalMs: POLL_MS,
    wakeOn: "campaign",
    claim: (inHand) => claimTask(gateway.db, leaseSeconds, inHand),
    work: (row, stopping) => work(gateway, row, stopping),
  });
}
