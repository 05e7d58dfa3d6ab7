import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Db } from "../db/connection/transaction.ts";
import { countPendingMessages } from "../db/messages/outbox.ts";
import { countPendingApprovals } from "../db/releases/approvals.ts";
import { readBacklog } from "../db/runs/runs.ts";

/** No label names a repository or a person: the metrics port asks for no token. */
export interface Metrics {
  registry: Registry;
  requests: Histogram<"method" | "route" | "status">;
  stages: Histogram<"stage" | "status">;
  decisions: Counter<"decision">;
  failedRuns: Counter;
  deliveries: Counter<"kind" | "outcome">;
}

export function createMetrics(db: Db): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const metric = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `sentinel_${name}`,
    help,
    registers: [registry],
  });
  const counted = (name: string, help: string, count: (db: Db) => Promise<number>): Gauge =>
    new Gauge({
      ...metric(name, help),
      async collect() {
        // The other metrics matter most while the database is down.
        this.set(await count(db).catch(() => Number.NaN));
      },
    });

  counted("queue_depth", "Runs that are queued or being worked.", async () => (await readBacklog(db)).unfinished);
  counted("runs_waiting", "Runs that no worker has in hand.", async () => (await readBacklog(db)).waiting);
  counted("queue_oldest_seconds", "Age of the oldest of those.", async () => (await readBacklog(db)).oldestSeconds);
  counted("approvals_pending", "Approvals that wait for a vote.", countPendingApprovals);
  counted("outbox_pending", "Messages not yet delivered.", countPendingMessages);
  return {
    registry,
    requests: new Histogram({
      ...metric("http_request_duration_seconds", "Time to answer a request."),
      labelNames: ["method", "route", "status"],
    }),
    stages: new Histogram({
      ...metric("stage_duration_seconds", "Time that a stage of a run took."),
      labelNames: ["stage", "status"],
      buckets: [0.1, 0.5, 2, 10, 60, 300, 1800],
    }),
    decisions: new Counter({ ...metric("decisions_total", "Runs decided."), labelNames: ["decision"] }),
    failedRuns: new Counter(metric("runs_failed_total", "Runs that ended with no decision.")),
    deliveries: new Counter({
      ...metric("deliveries_total", "Attempts to deliver a message."),
      labelNames: ["kind", "outcome"],
    }),
  };
}
