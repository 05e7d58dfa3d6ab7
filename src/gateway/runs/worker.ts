import { setMaxListeners } from "node:events";
import type { RunChanged } from "../../contracts/api/index.ts";
import { InputError } from "../../contracts/common/errors.ts";
import { repoTransaction, transaction } from "../../db/connection/transaction.ts";
import { claimRun, fence, LeaseLost, renewLease, requeueAbandoned, requeueRun } from "../../db/queue/leases.ts";
import { findRun } from "../../db/runs/runs.ts";
import type { RunRow } from "../../db/schema/runs.ts";
import { ApiError } from "../api-error.ts";
import type { Gateway } from "../gateway.ts";
import { causeOf } from "../log.ts";
import { keepAlive, type Loop, startLoop } from "../loop.ts";
import { ServiceError } from "../outbound/index.ts";
import { concludeRun, failRun } from "../outcomes/conclude.ts";
import { deploys } from "../outcomes/holds.ts";
import { readAgain } from "../outcomes/reread.ts";
import type { Span } from "../tracing/tracing.ts";
import { decideRun, prepareAhead } from "./work.ts";

const POLL_MS = 1000;
/** The pause before each further try of a run that threw. */
const RETRY_SECONDS = [2, 6];
/** A run that kills its worker must not do so for ever. */
const MAX_STARTS = 12;

/** Undefined when another try would end the same way, or there have been enough. */
function retryDelay(error: unknown, { failures }: RunRow): number | undefined {
  const pause = RETRY_SECONDS[failures];
  if (pause === undefined || error instanceof InputError || error instanceof ApiError) return undefined;
  if (!(error instanceof ServiceError)) return pause;
  return error.retryAt && Math.max(pause, Math.ceil((error.retryAt.getTime() - Date.now()) / 1000));
}

async function afterError(gateway: Gateway, claimed: RunRow, error: unknown): Promise<void> {
  const { db, queue, log, metrics } = gateway;
  const delay = retryDelay(error, claimed);
  await repoTransaction(db, claimed.repo, async (tx) => {
    const run = await fence(tx, claimed);
    if (delay === undefined) await failRun(gateway, tx, run, causeOf(error));
    else await requeueRun(tx, queue, run, { failures: run.failures + 1 }, { delaySeconds: delay });
  });
  if (delay === undefined) metrics.failedRuns.inc();
  const fields = { component: "worker", run_id: claimed.run_id, error };
  log.warn(fields, delay === undefined ? "A run failed." : "A run will be tried again.");
}

type Step = (gateway: Gateway, claimed: RunRow, attempt: AbortController, span: Span) => Promise<void>;

async function preparePush(gateway: Gateway, claimed: RunRow, attempt: AbortController): Promise<void> {
  const { db, queue } = gateway;
  await prepareAhead(gateway, claimed, attempt.signal);
  await transaction(db, async (tx) => requeueRun(tx, queue, await fence(tx, claimed), { starts: 0 }, { priority: 0 }));
}

async function attemptRun(gateway: Gateway, claimed: RunRow, attempt: AbortController, span: Span): Promise<void> {
  const { db, log, metrics } = gateway;
  if (claimed.starts > MAX_STARTS) throw new InputError(`The run's worker was lost ${MAX_STARTS} times.`);
  const document = await decideRun(gateway, claimed, attempt);
  const decision = document.decision?.decision;
  const run = await findRun(db, claimed.run_id);
  const mayDeploy = run && deploys(run) && (decision === "promote" || run.writers === null);
  const reading = mayDeploy ? await readAgain(gateway, run, attempt.signal) : undefined;
  await repoTransaction(db, claimed.repo, async (tx) =>
    concludeRun(gateway, tx, await fence(tx, claimed), document, reading),
  );
  metrics.decisions.inc({ decision });
  span.describe({ "sentinel.decision": decision, "sentinel.score": document.risk_score?.score });
  log.info({ component: "worker", run_id: claimed.run_id, decision, score: document.risk_score?.score }, "Decided.");
}

/** Aborts `attempt` when the run is stopped, superseded or given to another worker. Returns how to stop watching. */
function holdLease(gateway: Gateway, claimed: RunRow, attempt: AbortController): () => void {
  const lose = (): void => attempt.abort(new LeaseLost());
  const onFinished = ({ run_id }: RunChanged): void => (run_id === claimed.run_id ? lose() : undefined);
  gateway.signals.on("finished", onFinished);
  const stopRenewing = keepAlive(gateway, async () => {
    if (!(await renewLease(gateway.db, claimed, gateway.config.limits.leaseSeconds))) lose();
  });
  return () => {
    stopRenewing();
    gateway.signals.off("finished", onFinished);
  };
}

/** If even an error cannot be recorded, the lease runs out and the run is queued again. */
async function work(gateway: Gateway, claimed: RunRow, stopping: AbortSignal, step: Step): Promise<void> {
  const { db, queue, log, checkpointer, tracing } = gateway;
  const attempt = new AbortController();
  setMaxListeners(0, attempt.signal, stopping);
  const onStopping = (): void => attempt.abort(stopping.reason);
  stopping.addEventListener("abort", onStopping);
  const release = holdLease(gateway, claimed, attempt);
  log.info({ component: "worker", run_id: claimed.run_id, starts: claimed.starts }, "Working on a run.");
  try {
    const traced = tracing.within("run", { kind: "CONSUMER", traceparent: claimed.traceparent }, (span) => {
      span.describe({
        "sentinel.run_id": claimed.run_id,
        "sentinel.repo": claimed.repo,
        "sentinel.start": claimed.starts,
      });
      return step(gateway, claimed, attempt, span);
    });
    await traced.catch(async (thrown) => {
      // Branches of the graph that are still running end here.
      attempt.abort(thrown);
      if (!stopping.aborted) return afterError(gateway, claimed, attempt.signal.reason);
      await transaction(db, async (tx) =>
        requeueRun(tx, queue, await fence(tx, claimed), { starts: claimed.starts - 1 }),
      );
    });
  } catch (error) {
    if (!(error instanceof LeaseLost)) throw error;
  } finally {
    release();
    stopping.removeEventListener("abort", onStopping);
  }
  if ((await findRun(db, claimed.run_id))?.finished_at) await checkpointer.deleteThread(claimed.run_id);
}

export function startWorker(gateway: Gateway): Loop {
  const { db, queue, log, config } = gateway;
  let nextSearch = 0;
  return startLoop<RunRow>(gateway, {
    component: "worker",
    slots: config.limits.workers,
    intervalMs: POLL_MS,
    wakeOn: "queued",
    async claim(inHand) {
      const alive = inHand.map((run) => run.run_id);
      if (Date.now() >= nextSearch) {
        nextSearch = Date.now() + POLL_MS / 2;
        for (const run_id of await requeueAbandoned(db, queue, alive)) {
          log.warn({ component: "worker", run_id }, "A run's worker was lost; it is queued again.");
        }
      }
      return claimRun(db, queue, "runs", config.limits.leaseSeconds);
    },
    work: (run, stopping) => work(gateway, run, stopping, attemptRun),
  });
}

/** Beside the workers, all of which may be busy with the runs that these pushes supersede. */
export function startPushes(gateway: Gateway): Loop {
  const { db, queue, config } = gateway;
  return startLoop<RunRow>(gateway, {
    component: "worker",
    slots: config.limits.workers,
    intervalMs: POLL_MS * 10,
    wakeOn: "queued",
    claim: () => claimRun(db, queue, "pushes", config.limits.leaseSeconds),
    work: (run, stopping) => work(gateway, run, stopping, preparePush),
  });
}
