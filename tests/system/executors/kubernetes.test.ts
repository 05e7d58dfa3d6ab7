import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  AppsV1Api,
  AuthorizationV1Api,
  AutoscalingV2Api,
  BatchV1Api,
  CoreV1Api,
  KubeConfig,
  NetworkingV1Api,
} from "@kubernetes/client-node";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { packagePath } from "../../../src/config/package.ts";
import type { Job } from "../../../src/executors/executor.ts";
import { kubernetesExecutor } from "../../../src/executors/k8s/executor.ts";
import { BINARY } from "../../support/cli.ts";
import { eventually, gatewayClient } from "../../support/gateway-client.ts";
import { type ControlPlane, hasKubernetes, startControlPlane } from "../../support/kubernetes/control-plane.ts";
import { type Kubelet, startKubelet } from "../../support/kubernetes/kubelet.ts";
import { freePort, hasPostgres, migratedDatabase } from "../../support/postgres.ts";
import { tempDir } from "../../support/repo.ts";
import { behavesAsACluster, type ClusterUnderTest, latch, shardedChange, shellJob } from "./remote-behaviour.ts";

const namespace = "sentinel-runners";
const IMAGES = { RUNNER_K8S_COURIER_IMAGE: "sentinel:1", RUNNER_K8S_IMAGE: "tests:1" };

it("names the setting that Kubernetes lacks, and guesses no cluster", async () => {
  await expect(kubernetesExecutor({})).rejects.toThrow("needs RUNNER_K8S_COURIER_IMAGE");
  await expect(kubernetesExecutor({ ...IMAGES, RUNNER_K8S_DISK: "lots" })).rejects.toThrow(/_DISK .* not "lots"/);
  await expect(kubernetesExecutor(IMAGES)).rejects.toThrow("set KUBECONFIG");
});

describe.skipIf(!hasKubernetes() || !hasPostgres())("on an API server that has the manifests", () => {
  let plane: ControlPlane;
  let kubelet: Kubelet;
  let core: CoreV1Api;
  let jobs: BatchV1Api;
  /** With the token of the manifests' own service account. */
  let env: typeof IMAGES & { KUBECONFIG: string };
  const cluster = {} as ClusterUnderTest;
  beforeAll(async () => {
    plane = await startControlPlane();
    [core, jobs] = [plane.config.makeApiClient(CoreV1Api), plane.config.makeApiClient(BatchV1Api)];
    // The server itself refuses a field that it does not know, and warns of a pod that it would not admit.
    const strictly = ["apply", "--server-side", "--validate=false", "--warnings-as-errors"];
    await plane.kubectl(...strictly, "--kustomize", packagePath("deploy/k8s"));
    await plane.kubectl(...strictly, "--filename", packagePath("deploy/k8s/secret.example.yaml"));
    const account = { namespace: "sentinel", name: "worker", body: { spec: { audiences: [] } } };
    env = {
      ...IMAGES,
      KUBECONFIG: plane.kubeconfigFor((await core.createNamespacedServiceAccountToken(account)).status!.token),
    };
    kubelet = await startKubelet(plane.config, namespace);
    cluster.executor = await kubernetesExecutor(env);
    cluster.submissions = async () => kubelet.pods().length;
    cluster.unfinished = async () => {
      const lists = await Promise.all([jobs.listNamespacedJob({ namespace }), core.listNamespacedPod({ namespace })]);
      return lists.flatMap(({ items }) => items.map(({ metadata }) => metadata!.name!));
    };
  }, 240_000);
  afterAll(async () => {
    await kubelet?.close();
    await plane?.close();
  });

  behavesAsACluster(cluster);

  async function waitingJob(job: Partial<Job> = {}) {
    const { shell, network, reached, open } = await latch();
    const outcome = cluster.executor.run(shellJob(shell, { network, ...job }));
    await reached();
    const pod = kubelet.pods().at(-1)!;
    return { outcome, open, pod, name: pod.metadata!.name!, jobName: pod.metadata!.ownerReferences![0]!.name };
  }

  it("gives a job its image, limits and a deadline, and neither root nor a token nor its variables", async () => {
    const asked = { image: "own:2", cpus: 0.5, memoryBytes: 2 ** 30, env: { PASSWORD: randomUUID() } };
    const { outcome, open, pod, jobName } = await waitingJob(asked);
    const { spec } = await jobs.readNamespacedJob({ namespace, name: jobName });
    expect(spec).toMatchObject({ backoffLimit: 0, activeDeadlineSeconds: 1600, ttlSecondsAfterFinished: 600 });
    expect(pod.spec!.securityContext!.runAsNonRoot).toBe(true);
    expect(pod.spec!.volumes!.filter(({ emptyDir }) => !emptyDir)).toEqual([]);
    expect(pod.spec!.containers[0]).toMatchObject({
      image: "own:2",
      resources: { limits: { cpu: "500m", memory: "1073741824" } },
    });
    expect(JSON.stringify(pod)).not.toContain(asked.env.PASSWORD);

    const policy = await plane.config
      .makeApiClient(NetworkingV1Api)
      .readNamespacedNetworkPolicy({ namespace, name: "runners" });
    const port = pod.spec!.containers[1]!.ports![0]!.containerPort;
    expect(policy.spec!.ingress).toMatchObject([{ ports: [{ port }] }]);
    const { status } = await core.readNamespacedPod({ namespace, name: pod.metadata!.name! });
    expect((await fetch(`http://${status!.podIP}:${port}/result`)).status).toBe(401);
    open();
    expect(await outcome).toMatchObject({ exitCode: 0 });
  });

  type Waiting = Awaited<ReturnType<typeof waitingJob>>;
  it.each([
    [
      "drained from its node",
      // The pod may be gone before the next poll can read why.
      expect.stringMatching(/^(evicted|vanished)$/),
      ({ name }: Waiting) => core.createNamespacedPodEviction({ namespace, name, body: { metadata: { name } } }),
    ],
    ["evicted by its kubelet", "evicted", ({ pod }: Waiting) => kubelet.kill(pod, "Error", { reason: "Evicted" })],
    ["killed for its memory", "out_of_memory", ({ pod }: Waiting) => kubelet.kill(pod, "OOMKilled")],
    ["left without its pod", "vanished", ({ name }: Waiting) => core.deleteNamespacedPod({ namespace, name })],
    [
      "deleted",
      "vanished",
      ({ jobName: name }: Waiting) => jobs.deleteNamespacedJob({ namespace, name, propagationPolicy: "Background" }),
    ],
  ])("could not run a job that is %s", async (_, reason, strike) => {
    const waiting = await waitingJob();
    await strike(waiting);
    expect(await waiting.outcome).toMatchObject({ exitCode: null, lost: { reason } });
    await eventually(async () => (await cluster.unfinished()).length === 0);
  });

  it("could not run a job that fits no node, or whose image is missing or unknown", async () => {
    const impatient = await kubernetesExecutor({ ...env, RUNNER_QUEUE_SECONDS: "1", RUNNER_K8S_IMAGE: "" });
    const lossOf = async (job: Partial<Job>) => (await impatient.run(shellJob("true", job))).lost;
    // On a busy machine the second may pass before the cluster has said why.
    const explained = (job: Partial<Job>, cause: string) =>
      eventually(async () => {
        const lost = await lossOf(job);
        expect(lost?.reason).toBe("unschedulable");
        return lost?.detail.includes(cause);
      });
    await explained({ image: "tests:1", cpus: 500 }, "Insufficient cpu");
    await explained({ image: "missing:1" }, "ImagePullBackOff");
    expect(await lossOf({ toolchain: "go" })).toEqual({
      reason: "refused",
      detail: expect.stringContaining("Set RUNNER_K8S_IMAGE_GO"),
    });
  });

  it("lets a worker do nothing but run jobs, and only where they are shut in", async () => {
    const asWorker = new KubeConfig();
    asWorker.loadFromFile(env.KUBECONFIG);
    const rulesIn = async (name: string) => {
      const review = await asWorker
        .makeApiClient(AuthorizationV1Api)
        .createSelfSubjectRulesReview({ body: { spec: { namespace: name } } });
      const rules = review.status!.resourceRules.filter(({ resources }) => !resources![0]!.startsWith("selfsubject"));
      return rules.map(({ resources, verbs }) => `${resources}: ${verbs}`).sort();
    };
    expect(await rulesIn(namespace)).toEqual(["jobs: create,get,patch,delete", "networkpolicies: list", "pods: list"]);
    expect(await rulesIn("sentinel")).toEqual([]);
    await expect(kubernetesExecutor({ ...env, RUNNER_K8S_NAMESPACE: "sentinel" })).rejects.toThrow("is forbidden");

    const policies = plane.config.makeApiClient(NetworkingV1Api);
    const body = { metadata: { name: "open" }, spec: { podSelector: {}, policyTypes: ["Egress"], egress: [{}] } };
    await policies.createNamespacedNetworkPolicy({ namespace, body });
    onTestFinished(async () => void (await policies.deleteNamespacedNetworkPolicy({ namespace, name: "open" })));
    await expect(kubernetesExecutor(env)).rejects.toThrow("denies runners all egress");
  });

  /** Starts a Deployment's own arguments and settings as a process, with a port and an empty disk of its own. */
  async function startDeployment(name: string, disks: string, variables: NodeJS.ProcessEnv) {
    const { spec } = await plane.config
      .makeApiClient(AppsV1Api)
      .readNamespacedDeployment({ namespace: "sentinel", name });
    const labelSelector = `app.kubernetes.io/component=${name}`;
    const pod = await eventually(
      async () => (await core.listNamespacedPod({ namespace: "sentinel", labelSelector })).items[0],
    );
    const { args, env: own = [], envFrom, livenessProbe, readinessProbe } = pod.spec!.containers[0]!;
    const settings = await core.readNamespacedConfigMap({
      namespace: "sentinel",
      name: envFrom![0]!.configMapRef!.name!,
    });
    // As in a cluster, a replacement has its disk at the same path.
    const [port, metricsPort, disk] = [`${await freePort()}`, `${await freePort()}`, join(disks, name)];
    rmSync(disk, { recursive: true, force: true });
    const here: Record<string, string> = {
      "0.0.0.0": "127.0.0.1",
      8000: port,
      [pod.metadata!.annotations!["prometheus.io/port"]!]: metricsPort,
      "/data": disk,
      "$(ALLOW)": `${tmpdir()}/*`,
    };
    const child = spawn(process.execPath, [BINARY, ...args!.map((word) => here[word] ?? word)], {
      env: {
        ...{ ...process.env, ...settings.data, ...Object.fromEntries(own.map((entry) => [entry.name, entry.value])) },
        ...{ KUBECONFIG: spec!.template.spec!.serviceAccountName ? env.KUBECONFIG : "", KUBERNETES_SERVICE_HOST: "" },
        ...{ SENTINEL_CACHE_DIR: `${disk}/cache`, GW_LOG_LEVEL: "error", GW_LEARN: "0", ...variables },
      },
      stdio: ["ignore", "ignore", "inherit"],
    });
    const exited = once(child, "exit");
    const kill = (signal: NodeJS.Signals) => child.kill(signal) && exited;
    onTestFinished(async () => void (await kill("SIGKILL")));
    const url = `http://127.0.0.1:${port}`;
    for (const probe of [livenessProbe, readinessProbe])
      await eventually(async () => (await fetch(url + probe!.httpGet!.path).catch(() => undefined))?.ok);
    return { url, metricsPort, kill };
  }

  it("takes a run through setup, shards, a worker that is replaced, a retry and the base", async () => {
    const [change, before, disks] = [await shardedChange(), kubelet.pods().length, tempDir()];
    const secrets = { DATABASE_URL: await migratedDatabase(), SENTINEL_TOKEN: randomUUID() };
    const variables = { ...secrets, SENTINEL_CONFIG_DIR: change.configDir, GW_DRAIN_SECONDS: "1" };
    const [gateway, first] = await Promise.all(
      ["gateway", "worker"].map((name) => startDeployment(name, disks, variables)),
    );
    const admin = gatewayClient(gateway!.url, secrets.SENTINEL_TOKEN);
    const runId = await admin.submit(change.event);
    const { setup, shards } = change.jobs;
    await eventually(() => kubelet.pods().length === before + setup + shards);
    await change.latch.reached();
    const scaler = await plane.config
      .makeApiClient(AutoscalingV2Api)
      .readNamespacedHorizontalPodAutoscaler({ namespace: "sentinel", name: "worker" });
    const metric = scaler.spec!.metrics![0]!.external!.metric.name;
    expect(await (await fetch(`http://127.0.0.1:${gateway!.metricsPort}/metrics`)).text()).toContain(`\n${metric} 1\n`);

    await first!.kill("SIGTERM");
    await startDeployment("worker", disks, variables);
    change.latch.open();
    await admin.finished(runId);
    change.expectJudged(await admin.get(`/runs/${runId}`));
    // Setup runs for each worker and at the base. The shards run once at the head, once as a retry and once at the base.
    const images = kubelet
      .pods()
      .slice(before)
      .map(({ spec }) => spec!.containers.map(({ image }) => image));
    expect(images).toEqual(
      Array(3 * setup + 3 * shards).fill(["shop-tests:7", "registry.example.com/sentinel-gateway:0.1.0"]),
    );
    await eventually(async () => (await cluster.unfinished()).length === 0);
  }, 400_000);
});
