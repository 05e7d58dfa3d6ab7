import { HandOver } from "../executors/executor.ts";
import type { Gateway } from "./gateway.ts";

export interface Loop {
  /** Takes no more work, aborts what is still in hand after `graceMs`, and resolves when that has ended. */
  stop(graceMs?: number): Promise<void>;
}

/** Why work is aborted when its process stops. Another process will take it up. */
class Stopping extends HandOver {
  override readonly name = "Stopping";
}

export interface LoopOptions<Task> {
  component: string;
  /** How many tasks are worked at once. */
  slots: number;
  intervalMs: number;
  /** Look for work at once on this signal. */
  wakeOn?: "queued" | "outbox" | "campaign" | "registry";
  /** Undefined when there is nothing to do. */
  claim(inHand: Task[]): Promise<Task | undefined>;
  work(task: Task, stopping: AbortSignal): Promise<void>;
}

/** Claims and works tasks until stopped. An error is logged, and the loop goes on. */
export function startLoop<Task>({ log, signals }: Gateway, options: LoopOptions<Task>): Loop {
  const { component, slots, wakeOn } = options;
  const stopping = new AbortController();
  const inHand = new Map<Task, Promise<void>>();
  let filling: Promise<void> | undefined;
  let wokenMeanwhile = false;
  let claiming = true;

  const report = (error: unknown): void => log.error({ component, error }, "Background work failed.");

  async function fill(): Promise<void> {
    while (inHand.size < slots && claiming) {
      const task = await options.claim([...inHand.keys()]);
      if (task === undefined) return;
      // After a failure the timer wakes the loop, so that a task which always fails cannot spin it.
      const working = options.work(task, stopping.signal).finally(() => inHand.delete(task));
      inHand.set(task, working.then(wake, report));
    }
  }

  function wake(): void {
    wokenMeanwhile = filling !== undefined;
    filling ??= fill()
      .catch(report)
      .finally(() => {
        filling = undefined;
        if (wokenMeanwhile) wake();
      });
  }

  const timer = setInterval(wake, options.intervalMs);
  if (wakeOn) signals.on(wakeOn, wake);
  wake();
  return {
    async stop(graceMs = 0) {
      claiming = false;
      clearInterval(timer);
      if (wakeOn) signals.off(wakeOn, wake);
      await filling;
      const deadline = setTimeout(() => stopping.abort(new Stopping("The gateway is stopping.")), graceMs);
      await Promise.all(inHand.values());
      clearTimeout(deadline);
    },
  };
}

/** Calls `renew` three times a lease until the returned function is called. A missed renewal is tried again. */
export function keepAlive({ config }: Gateway, renew: () => Promise<unknown>): () => void {
  const timer = setInterval(() => renew().catch(() => {}), (config.limits.leaseSeconds * 1000) / 3);
  return () => clearInterval(timer);
}
