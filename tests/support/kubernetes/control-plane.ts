import { execFile } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { get } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { CoreV1Api, KubeConfig } from "@kubernetes/client-node";
import { daemons } from "../daemons.ts";
import { freePort } from "../postgres.ts";
import { available } from "../requires.ts";

/** A folder with etcd, kubectl and the control plane's programs, if they are not on the PATH. */
const program = (name: string) => join(process.env.KUBERNETES_BIN ?? "", name);
const CONTROLLERS = "job,garbagecollector,serviceaccount,deployment,replicaset";

export const hasKubernetes = () =>
  available(program("etcd"), "--version") &&
  available(program("kube-apiserver"), "--version") &&
  available("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true");

const isReady = (port: number, certificate: string) =>
  new Promise((resolve) => {
    const options = { host: "127.0.0.1", port, path: "/readyz", ca: readFileSync(certificate) };
    get(options, (reply) => resolve(reply.resume().statusCode === 200)).on("error", () => resolve(false));
  });

/** etcd, an API server with RBAC, controllers and a scheduler, all the test's own and on loopback. The caller closes it. */
export async function startControlPlane() {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "sentinel-test-kubernetes-")));
  const write = (name: string, text: string | Buffer) => {
    writeFileSync(join(dir, name), text);
    return join(dir, name);
  };
  const [etcd, peers, port] = [`http://127.0.0.1:${await freePort()}`, await freePort(), await freePort()];
  const certificate = join(dir, "apiserver.crt");
  const kubeconfigFor = (token: string) =>
    write(
      `${randomUUID()}.kubeconfig`,
      JSON.stringify({
        apiVersion: "v1",
        kind: "Config",
        clusters: [
          { name: "test", cluster: { server: `https://127.0.0.1:${port}`, "certificate-authority": certificate } },
        ],
        users: [{ name: "test", user: { token } }],
        contexts: [{ name: "test", context: { cluster: "test", user: "test" } }],
        "current-context": "test",
      }),
    );
  const adminToken = randomUUID();
  const [admin, config] = [kubeconfigFor(adminToken), new KubeConfig()];
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const key = write("accounts.key", privateKey.export({ type: "sec1", format: "pem" }));
  const { start, until, stop } = daemons({ PATH: process.env.PATH, GOGC: "400" });
  const close = () => stop().then(() => rmSync(dir, { recursive: true, force: true }));

  try {
    start(
      program("etcd"),
      ...[`--data-dir=${dir}/etcd`, "--unsafe-no-fsync", `--listen-peer-urls=http://127.0.0.1:${peers}`],
      ...[`--listen-client-urls=${etcd}`, `--advertise-client-urls=${etcd}`],
    );
    start(
      program("kube-apiserver"),
      ...[`--etcd-servers=${etcd}`, `--cert-dir=${dir}`, `--secure-port=${port}`, "--bind-address=127.0.0.1"],
      ...[
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.96.0.0/24",
      ],
      ...[
        "--authorization-mode=RBAC",
        `--token-auth-file=${write("tokens", `${adminToken},admin,admin,system:masters`)}`,
      ],
      ...[`--service-account-key-file=${key}`, `--service-account-signing-key-file=${key}`],
      ...["--service-account-issuer=test", "--disable-admission-plugins=TaintNodesByCondition"],
      ...["--watch-cache=false", "--enable-priority-and-fairness=false"],
    );
    await until(() => existsSync(join(dir, "apiserver.key")));
    config.loadFromFile(admin);
    // The controllers give up on a server that is not healthy within seconds.
    await until(() => isReady(port, certificate));
    const common = [`--kubeconfig=${admin}`, "--secure-port=0", "--leader-elect=false"];
    start(
      program("kube-controller-manager"),
      ...common,
      `--controllers=${CONTROLLERS}`,
      `--flex-volume-plugin-dir=${dir}/volumes`,
    );
    start(program("kube-scheduler"), ...common);
    const account = { namespace: "default", name: "default" };
    await until(() =>
      config
        .makeApiClient(CoreV1Api)
        .readNamespacedServiceAccount(account)
        .catch(() => false),
    );
  } catch (error) {
    await close();
    throw error;
  }
  const kubectl = async (...args: string[]) =>
    (
      await promisify(execFile)(program("kubectl"), [`--kubeconfig=${admin}`, `--cache-dir=${dir}/cache`, ...args])
    ).stdout.trim();
  return { config, kubectl, kubeconfigFor, close };
}
export type ControlPlane = Awaited<ReturnType<typeof startControlPlane>>;
