import type { V1ContainerStatus, V1Job, V1Pod } from "@kubernetes/client-node";
import type { Loss } from "../executor.ts";
import { COMMAND, COURIER } from "./manifest.ts";

export interface PodState {
  lost?: Loss;
  /** Why the containers are not both up yet. */
  waiting?: string;
  address?: string;
  ended?: { exitCode: number; finishedAt?: Date };
}

/** Waiting does not help with these. */
const HOPELESS = ["InvalidImageName", "ErrImageNeverPull", "CreateContainerConfigError"];
const NEVER_STARTED = ["StartError", "ContainerCannotRun"];

function causeOf({ reason, message }: { reason?: string; message?: string }): string {
  return [reason, message].filter(Boolean).join(": ");
}

function containerLoss({ name, state }: V1ContainerStatus): Loss | undefined {
  const { waiting, terminated } = state ?? {};
  if (waiting && HOPELESS.includes(waiting.reason ?? "")) return { reason: "unschedulable", detail: causeOf(waiting) };
  if (!terminated) return undefined;
  const { reason = "", exitCode } = terminated;
  if (reason === "OOMKilled") return { reason: "out_of_memory", detail: `The ${name} container went over its memory.` };
  if (NEVER_STARTED.includes(reason)) return { reason: "refused", detail: causeOf(terminated) };
  if (name === COMMAND && reason !== "ContainerStatusUnknown") return undefined;
  return { reason: "vanished", detail: `The ${name} container ended with status ${exitCode} (${reason}).` };
}

function lossOf(job: V1Job | undefined, pod: V1Pod | undefined): Loss | undefined {
  if (!job || job.metadata?.deletionTimestamp) return { reason: "vanished", detail: "Its Job was deleted." };
  const { conditions = [], containerStatuses = [], ...status } = pod?.status ?? {};
  const disruption = conditions.find((entry) => entry.type === "DisruptionTarget" && entry.status === "True");
  // The kubelet gives a pod a reason only when it has evicted or rejected it.
  if (disruption || status.reason) return { reason: "evicted", detail: causeOf(disruption ?? status) };
  if (pod?.metadata?.deletionTimestamp) return { reason: "vanished", detail: "Its pod was deleted." };
  const losses = containerStatuses.flatMap((entry) => containerLoss(entry) ?? []);
  const failure = job.status?.conditions?.find((entry) => /^Fail/.test(entry.type) && entry.status === "True");
  if (failure?.reason === "DeadlineExceeded") return { reason: "evicted", detail: causeOf(failure) };
  return losses[0] ?? (failure && { reason: "vanished", detail: `Its pod is gone (${causeOf(failure)}).` });
}

export function podState(job: V1Job | undefined, pod: V1Pod | undefined): PodState {
  const lost = lossOf(job, pod);
  if (lost) return { lost };
  if (!pod) return { waiting: "no pod was made; see the Job's events for a quota or an admission rule" };
  const { conditions = [], containerStatuses: statuses = [], podIP } = pod.status ?? {};
  const [command, courier] = [COMMAND, COURIER].map((name) => statuses.find((entry) => entry.name === name));
  const ended = command?.state?.terminated;
  if (podIP && courier?.ready && (command?.state?.running || ended)) return { address: podIP, ended };
  const unplaced = conditions.find((entry) => entry.type === "PodScheduled" && entry.status === "False");
  const obstacle = unplaced ?? statuses.find(({ state }) => state?.waiting)?.state?.waiting;
  return { waiting: obstacle ? causeOf(obstacle) : "its containers are not ready" };
}
