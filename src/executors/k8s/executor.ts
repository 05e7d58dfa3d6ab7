import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { V1Job, V1NetworkPolicy } from "@kubernetes/client-node";
import { InputError } from "../../contracts/common/errors.ts";
import { type Egress, refusalsOf, withEgress } from "../egress.ts";
import { type Executor, type Job, type JobOutcome, lostJob } from "../executor.ts";
import { foldersOf, isHandedOver, jobName, patiently, poll, returnedFolders } from "../remote/remote-job.ts";
import { takeBack } from "../remote/take-back.ts";
import { type Api, connectApi, isRefusal, reasonOf, statusOf } from "./api.ts";
import { type Courier, courierAt } from "./courier-client.ts";
import { hasRoomFor, manifestOf, OWNER, RUNNER_LABELS, scriptOf, tokenOf } from "./manifest.ts";
import { type PodState, podState } from "./pod-state.ts";
import { type KubernetesSettings, readKubernetesSettings } from "./settings.ts";

interface Cluster {
  api: Api;
  settings: KubernetesSettings;
}

/** How long a pod that does not answer is asked again. The API server is slow to learn of a node that has died. */
const UNREACHABLE_MS = 120_000;

async function readState({ api }: Cluster, created: V1Job): Promise<PodState> {
  const pod = await api.podOf(created);
  const state = podState(created, pod);
  // While its pod runs, a Job has nothing to add.
  if (state.address) return state;
  const current = await api.find(created.metadata?.name ?? "");
  return podState(current?.metadata?.uid === created.metadata?.uid ? current : undefined, pod);
}

async function collect(job: Job, courier: Courier, egress: Egress, ended: PodState["ended"] & {}): Promise<JobOutcome> {
  const result = await courier.result();
  const exitCode = result.late ? null : ended.exitCode;
  const output = (await takeBack(job, result, courier.archive)) + refusalsOf(egress, exitCode);
  const ranMs = Math.max(0, Number(ended.finishedAt) - Number(result.startedAt) || 0);
  return { exitCode, timedOut: result.late, output, ranMs };
}

/** `signal` also aborts when the job is over, which closes the lines to its pod. */
function follow(cluster: Cluster, created: V1Job, job: Job, egress: Egress, signal: AbortSignal): Promise<JobOutcome> {
  const { queueSeconds } = cluster.settings;
  let [attached, failingSince]: [Courier?, number?] = [];

  async function attach(address: string): Promise<Courier> {
    const courier = courierAt(address, tokenOf(created), signal);
    if (!(await courier.state()).startedAt) {
      const [folders, returned] = [foldersOf(job), returnedFolders(job)];
      await courier.start({ script: scriptOf(job, egress), folders, returned, routes: egress.routes });
    }
    courier.relay(egress.routes);
    return courier;
  }

  return poll(signal, async (waited) => {
    const { lost, waiting, address, ended } = await patiently(signal, () => readState(cluster, created), isRefusal);
    if (lost) return lostJob(lost.reason, lost.detail);
    if (waited > (created.spec?.activeDeadlineSeconds ?? 0))
      return lostJob("vanished", "Its Job outlived its deadline.");
    if (!address) {
      const isOverdue = !attached && waited > queueSeconds;
      return isOverdue ? lostJob("unschedulable", `Its pod did not start in ${queueSeconds} s: ${waiting}`) : undefined;
    }
    try {
      attached ??= await attach(address);
      failingSince = ended && failingSince;
      return ended && (await collect(job, attached, egress, ended));
    } catch (error) {
      failingSince ??= performance.now();
      if (performance.now() - failingSince > UNREACHABLE_MS) throw error;
      return undefined;
    }
  });
}

/** Creates the Job, or takes over the one of its name. */
async function submit({ api }: Cluster, manifest: V1Job, job: Job): Promise<V1Job | undefined> {
  const { name = "", annotations = {} } = manifest.metadata ?? {};
  const earlier = await api.find(name);
  if (earlier && hasRoomFor(earlier, job)) return api.takeOver(name, annotations[OWNER] ?? "");
  // A worker with other folders made this one, and could not be sent ours.
  if (earlier) await api.remove(earlier);
  return job.resume ? undefined : api.create(manifest);
}

/** A worker that has lost its run must not delete a Job which the next one has taken over. */
async function cleanUp({ api }: Cluster, name: string, owner: string): Promise<void> {
  const current = await api.find(name);
  if (current?.metadata?.annotations?.[OWNER] === owner) await api.remove(current);
}

async function runAsJob(cluster: Cluster, job: Job, egress: Egress): Promise<JobOutcome> {
  job.signal.throwIfAborted();
  if (!cluster.settings.imageFor(job)) {
    const variable = ["RUNNER_K8S_IMAGE", ...(job.toolchain ? [job.toolchain.toUpperCase()] : [])].join("_");
    return lostJob(
      "refused",
      `No image is set for it. Set ${variable}, or the repository's image in repo_config.yaml.`,
    );
  }
  const [name, owner, over] = [jobName(job), randomUUID(), new AbortController()];
  const manifest = manifestOf(cluster.settings, name, owner, job, egress);
  const signal = AbortSignal.any([job.signal, over.signal]);
  setMaxListeners(0, signal);
  const asLoss = (reason: "refused" | "vanished") => (error: unknown) => {
    job.signal.throwIfAborted();
    return lostJob(reason, `Job ${name}: ${reasonOf(error)}`);
  };
  // A conflict means that the Job is there after all, and the next try finds it.
  const isFinal = (error: unknown): boolean => isRefusal(error) && statusOf(error) !== 409;
  try {
    const created = await patiently(signal, () => submit(cluster, manifest, job), isFinal).catch(asLoss("refused"));
    if (!created) return lostJob("vanished", `The cluster no longer has Job ${name}.`);
    if ("exitCode" in created) return created;
    await job.onSubmitted?.(name);
    return await follow(cluster, created, job, egress, signal).catch(asLoss("vanished"));
  } finally {
    over.abort();
    // Should this fail, the Job's deadline and time to live remove it.
    if (!isHandedOver(job)) await cleanUp(cluster, name, owner).catch(() => {});
  }
}

/** Policies only add up, so one that lets runners out undoes any other. */
function shutsRunnersIn(policies: V1NetworkPolicy[]): boolean {
  const labels: Record<string, string> = RUNNER_LABELS;
  const specs = policies
    .flatMap(({ spec }) => (spec?.policyTypes?.includes("Egress") ? spec : []))
    .filter(({ podSelector }) =>
      Object.entries(podSelector?.matchLabels ?? {}).every(([key, value]) => labels[key] === value),
    );
  return (
    specs.some(({ podSelector }) => !podSelector?.matchExpressions) && specs.every(({ egress }) => !egress?.length)
  );
}

/** Runs each job as a Kubernetes Job. Rejects, with the reason, where the cluster cannot be used safely. */
export async function kubernetesExecutor(env: NodeJS.ProcessEnv, roots: string[] = []): Promise<Executor> {
  const settings = readKubernetesSettings(env, roots);
  try {
    const cluster = { settings, api: connectApi(env, settings.namespace) };
    if (!shutsRunnersIn(await cluster.api.policies())) {
      throw new Error(
        `the namespace ${settings.namespace} needs a NetworkPolicy that denies runners all egress, and none that allows any.`,
      );
    }
    const run = (job: Job): Promise<JobOutcome> => withEgress(job.network, (egress) => runAsJob(cluster, job, egress));
    return { name: "k8s", remote: { queueSeconds: settings.queueSeconds }, imageFor: settings.imageFor, run };
  } catch (error) {
    throw new InputError(`Kubernetes cannot be used: ${reasonOf(error)}`);
  }
}
