import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import {
  CoreV1Api,
  type KubeConfig,
  makeInformer,
  PatchStrategy,
  setHeaderOptions,
  type V1Container,
  type V1ContainerState,
  type V1Pod,
  type V1PodStatus,
} from "@kubernetes/client-node";
import { packagePath } from "../../../src/config/package.ts";

const CAPACITY = { cpu: "32", memory: "128Gi", "ephemeral-storage": "1Ti", pods: "100" };
const NOT_OF_THE_IMAGE = ["/dev", "/proc", "/run", "/sys", tmpdir()];
const MERGE = setHeaderOptions("Content-Type", PatchStrategy.MergePatch);

/** Every image is this machine's files, less the folder where tests keep theirs. So no disk is shared. */
function imageMounts() {
  const tops = readdirSync("/")
    .map((name) => `/${name}`)
    .filter((path) => !NOT_OF_THE_IMAGE.includes(path));
  return [...tops, packagePath("dist"), packagePath("package.json")].flatMap((path) =>
    lstatSync(path).isSymbolicLink() ? ["--symlink", readlinkSync(path), path] : ["--ro-bind", path, path],
  );
}

function containerArguments({ spec }: V1Pod, container: V1Container, dir: string) {
  const { runAsUser, runAsGroup } = spec!.securityContext!;
  return [
    ...[
      "--unshare-user",
      "--unshare-pid",
      "--as-pid-1",
      "--die-with-parent",
      "--uid",
      `${runAsUser}`,
      "--gid",
      `${runAsGroup}`,
    ],
    ...[...imageMounts(), "--proc", "/proc", "--dev", "/dev", "--ro-bind", join(dir, "hosts"), "/etc/hosts"],
    ...container.volumeMounts!.flatMap(({ name, mountPath }) => ["--bind", join(dir, name), mountPath]),
    ...["--remount-ro", "/", "--chdir", "/"],
    ...(container.env ?? []).flatMap(({ name, value = "" }) => ["--setenv", name, value]),
    ...container.command!,
  ];
}

/** Runs the pod's own commands with its volumes, user and host names. `report` is given each new status. */
function runPod(pod: V1Pod, report: (status: V1PodStatus) => void) {
  const { containers, volumes = [], hostAliases = [] } = pod.spec!;
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "sentinel-test-pod-")));
  for (const { name } of volumes) mkdirSync(join(dir, name));
  const aliases = hostAliases.map(({ ip, hostnames }) => `${ip} ${hostnames?.join(" ")}\n`);
  writeFileSync(join(dir, "hosts"), ["127.0.0.1 localhost\n", ...aliases].join(""));
  const [socket, port] = [join(dir, "port"), containers.flatMap(({ ports = [] }) => ports)[0]!.containerPort];
  const podIP = `127.${randomInt(1, 255)}.${randomInt(1, 255)}.${randomInt(1, 255)}`;
  const door = createServer({ allowHalfOpen: true }, (client) => {
    const inside = connect({ path: socket, allowHalfOpen: true }).on("error", () => client.destroy());
    client
      .on("error", () => inside.destroy())
      .pipe(inside)
      .pipe(client);
  }).listen(port, podIP);

  const states = new Map<string, V1ContainerState>(containers.map(({ name }) => [name, { running: {} }]));
  const publish = (phase = "Running", more: V1PodStatus = {}) => {
    const containerStatuses = containers.map(({ name, image = "" }) => {
      const state = states.get(name)!;
      return { name, image, imageID: image, state, ready: "running" in state, restartCount: 0 };
    });
    report({ phase, podIP, podIPs: [{ ip: podIP }], containerStatuses, ...more });
  };
  const end = (name: string, exitCode: number, reason = exitCode === 0 ? "Completed" : "Error") => {
    if (states.get(name)!.running) states.set(name, { terminated: { exitCode, reason, finishedAt: new Date() } });
  };
  const orders = {
    socket,
    port,
    containers: Object.fromEntries(containers.map((each) => [each.name, containerArguments(pod, each, dir)])),
  };
  const network = ["--dev-bind", "/", "/", "--unshare-user", "--unshare-net", "--die-with-parent"];
  const holder = spawn(
    "bwrap",
    [...network, process.execPath, join(import.meta.dirname, "pod.cjs"), JSON.stringify(orders)],
    {
      env: { PATH: process.env.PATH },
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const events = createInterface(holder.stdout).on("line", (line) => {
    const { name, exitCode } = JSON.parse(line);
    if (name) end(name, exitCode);
    publish();
  });
  const removed = new Promise((resolve) => holder.on("close", resolve)).then(() =>
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 }),
  );
  return {
    /** Ends every container, as a kubelet would report it for that `reason`. */
    kill(reason: string, more?: V1PodStatus) {
      events.removeAllListeners("line");
      holder.kill("SIGKILL");
      door.close();
      for (const [index, { name }] of containers.entries()) end(name, 137, index === 0 ? reason : "Error");
      publish("Failed", more);
      return removed;
    },
  };
}

/**
 * Stands in for the kubelet of one node, for the pods of `namespace`. They reach no network, as under a policy that
 * denies all egress. It enforces no limits, and cannot pull an image whose name has "missing" in it.
 */
export async function startKubelet(config: KubeConfig, namespace: string) {
  const core = config.makeApiClient(CoreV1Api);
  await core.createNode({
    body: { metadata: { name: "node" }, status: { capacity: CAPACITY, allocatable: CAPACITY } },
  });
  const [seen, running] = [new Map<string, V1Pod>(), new Map<string, ReturnType<typeof runPod>>()];
  let calls: Promise<unknown> = Promise.resolve();
  const inTurn = (call: () => Promise<unknown>) => {
    calls = calls.then(call).catch((error) => error.code === 404 || console.error(error));
  };

  function onPod(pod: V1Pod) {
    const { name = "", deletionTimestamp } = pod.metadata!;
    const report = (status: V1PodStatus) =>
      inTurn(() => core.patchNamespacedPodStatus({ namespace, name, body: { status } }, MERGE));
    if (deletionTimestamp) {
      const removed = running.get(name)?.kill("Error");
      running.delete(name);
      return inTurn(() => Promise.all([removed, core.deleteNamespacedPod({ namespace, name, gracePeriodSeconds: 0 })]));
    }
    if (!pod.spec!.nodeName || seen.has(name)) return;
    seen.set(name, pod);
    const { name: container, image = "" } = pod.spec!.containers[0]!;
    const state = { waiting: { reason: "ImagePullBackOff", message: `Back-off pulling image "${image}"` } };
    if (!image.includes("missing")) running.set(name, runPod(pod, report));
    else report({ containerStatuses: [{ name: container, image, imageID: "", state, ready: false, restartCount: 0 }] });
  }

  const informer = makeInformer(config, `/api/v1/namespaces/${namespace}/pods`, () =>
    core.listNamespacedPod({ namespace }),
  );
  informer.on("add", onPod);
  informer.on("update", onPod);
  informer.on("delete", ({ metadata }) => {
    void running.get(metadata!.name!)?.kill("Error");
    running.delete(metadata!.name!);
  });
  await informer.start();
  return {
    /** Every pod that it has been given, oldest first. */
    pods: () => [...seen.values()],
    kill: (pod: V1Pod, reason: string, more?: V1PodStatus) => running.get(pod.metadata!.name!)!.kill(reason, more),
    async close() {
      await informer.stop();
      await Promise.all([...running.values()].map((pod) => pod.kill("Error")));
      await calls;
    },
  };
}
export type Kubelet = Awaited<ReturnType<typeof startKubelet>>;
