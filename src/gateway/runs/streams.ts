import type { Context } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import { type Identity, isWaiting, type RunChanged, type RunEvent } from "../../contracts/api.ts";
import { runEventsAfter } from "../../db/run-events.ts";
import { findRun } from "../../db/runs.ts";
import { maySee } from "../auth/access.ts";
import { authenticate } from "../auth/index.ts";
import type { Gateway } from "../gateway.ts";
import { RUN_READERS } from "../route.ts";

/** Below the idle timeout of the usual proxies. */
const KEEP_ALIVE_MS = 15_000;

/** A run that changed, or the registry. */
type Change = RunChanged | "registry";

/** Calls `send` at once and after each wanted signal, until it returns false or the client leaves. */
export function follow(
  http: Context,
  gateway: Gateway,
  wants: (change: Change) => boolean,
  send: (stream: SSEStreamingApi) => Promise<boolean>,
): Response {
  http.header("X-Accel-Buffering", "no");
  return streamSSE(http, async (stream) => {
    let wake: (quiet: boolean) => void = () => {};
    const now = (): void => wake(false);
    const onChange = (change: Change = "registry"): void => (wants(change) ? now() : undefined);
    let closing = false;
    const onClosing = (): void => {
      closing = true;
      now();
    };
    gateway.signals.on("run", onChange).on("registry", onChange).on("gap", now).on("closing", onClosing);
    const timer = setInterval(() => wake(true), KEEP_ALIVE_MS);
    stream.onAbort(now);
    try {
      await stream.write(": open\n\n");
      while (!stream.aborted) {
        // Made before reading, so that a signal which comes meanwhile is not missed.
        const woken = new Promise<boolean>((resolve) => {
          wake = resolve;
        });
        const isLast = closing;
        if (!(await send(stream)) || isLast) return;
        if (!(await woken)) continue;
        if (!(await authenticate(http, gateway))) return;
        await stream.write(": alive\n\n");
      }
    } catch (error) {
      // The client reconnects, and goes on from its last event.
      gateway.log.warn({ component: "http", error }, "An event stream broke.");
    } finally {
      clearInterval(timer);
      gateway.signals.off("run", onChange).off("registry", onChange).off("gap", now).off("closing", onClosing);
    }
  });
}

export function streamRun(
  http: Context,
  gateway: Gateway,
  runId: string,
  after: number,
  untilOutcome: boolean,
): Response {
  let last = after;
  const wants = (change: Change): boolean => change !== "registry" && change.run_id === runId;
  async function sendNew(stream: SSEStreamingApi): Promise<RunEvent | undefined> {
    const events = await runEventsAfter(gateway.db, runId, last);
    for (const event of events) {
      await stream.writeSSE({ id: `${event.seq}`, event: event.type, data: JSON.stringify(event) });
      last = event.seq;
    }
    return events.at(-1);
  }
  return follow(http, gateway, wants, async (stream) => {
    if ((await sendNew(stream))?.type === "agent_message") return true;
    // If the run has ended, its events are all there, so they are read once more.
    const run = await findRun(gateway.db, runId);
    if (run && run.last_event > last) await sendNew(stream);
    return run !== undefined && (!run.finished_at || (untilOutcome && isWaiting(run.outcome)));
  });
}

export function streamChanges(http: Context, gateway: Gateway, caller: Identity): Response {
  const changed = new Map<string, Change>();
  const wants = (change: Change): boolean =>
    change === "registry"
      ? Boolean(changed.set(change, change))
      : RUN_READERS.includes(caller.role) && maySee(caller, change.repo) && Boolean(changed.set(change.run_id, change));
  return follow(http, gateway, wants, async (stream) => {
    for (const [key, change] of changed) {
      changed.delete(key);
      const [event, data] = change === "registry" ? ["registry_changed", {}] : ["run_changed", change];
      await stream.writeSSE({ event, data: JSON.stringify(data) });
    }
    return true;
  });
}
