import type { Fault } from "../fault.ts";
import { ancestry, descendants, fieldOf, isTrue, type Nested, textsAt, type Value, valuesAt } from "../value.ts";

const SOCKET = /(^|\/)(docker|dockershim|containerd|crio|podman)\.sock$|^\/(var\/)?run\/?$|pipe[/\\]docker_engine$/;
/** Programs whose work is to watch, route or build containers, or to set up a node. */
const AGENTS =
  /traefik|portainer|watchtower|cadvisor|dind|buildkit|socket.?proxy|nginx.?proxy|acme.?companion|docker.?gen|autoheal|dozzle|ofelia|datadog|promtail|alloy|filebeat|metricbeat|fluent|telegraf|netdata|node.?exporter|falco|calico|cilium|flannel|kube.?proxy|(^|[^a-z])(csi|cni)([^a-z]|$)|device.?plugin|sysctl|gitlab.?runner|localstack/i;
const HOST_PATH_KEY = /^(hostpath|sourcepath|volumes|\w*socket(path)?)$/;

/** The names and images of what holds a setting, and of the containers that a pod's volume serves. */
function namesAround(nested: Nested): string {
  const namesOf = ({ key, value }: Nested): string[] => [
    key,
    ...["name", "image", "image.repository"].flatMap((path) => textsAt(value, path)),
  ];
  const holders = ancestry(nested);
  const pod = holders.find(({ key }) => key === "volumes")?.parent?.value;
  return [...holders.flatMap(namesOf), ...textsAt(pod, "containers.image")].join(" ");
}

/** The host's side of a mount, in Kubernetes' form or in either of Compose's. */
function hostPathOf({ key, value, parent }: Nested): string | undefined {
  const isSource = (key === "path" && parent?.key === "hostpath") || (key === "source" && parent?.key === "volumes");
  if (value.text === undefined || !(isSource || HOST_PATH_KEY.test(key))) return undefined;
  const text = value.text.replaceAll(/\$\{\w{1,100}:?-([^{}]{0,200})\}/g, "$1");
  if (key === "volumes") return text.includes(":") ? text.split(":")[0] : undefined;
  // A chart's `socketPath` says where the socket is. Only `mount` beside it says that it is used.
  return /socket/.test(key) && !isTrue(fieldOf(parent?.value, "enabled|mount")) ? undefined : text;
}

function faultOf(nested: Nested): Omit<Fault, "at"> | undefined {
  const { key, value, parent } = nested;
  const rule = "privileged-container";
  if (key === "privileged" && isTrue(value)) {
    const fix = "Set privileged to false, and add only the capabilities that the program needs.";
    return { rule, title: "A container is privileged", fix };
  }
  const addsCapability = key === "capadd" || (key === "add" && parent?.key === "capabilities");
  if (addsCapability && /^(cap_)?(all|sys_admin)$/i.test(value.text ?? "")) {
    const title = `A container has the capability ${value.text?.toUpperCase()}`;
    return { rule, title, fix: `Replace ${value.text} with the narrower capabilities that the program needs.` };
  }
  const path = hostPathOf(nested);
  if (path === "/") {
    return { rule, title: "A container mounts the host's root folder", fix: "Mount only the folder that it needs." };
  }
  if (!path || !SOCKET.test(path)) return undefined;
  const fix = `Remove the mount of ${path}, or put a proxy that allows only the needed calls in front of the socket.`;
  return { rule: "docker-socket", title: `A container mounts ${path}`, fix };
}

/** Checks the containers anywhere in a manifest, a chart's values, a Compose service or a task definition. */
export function containerFaults(root: Value, name: string): Fault[] {
  const ownName = [name, ...valuesAt(root, "metadata.name").map(({ text }) => text)].join(" ");
  return descendants(root).flatMap((nested): Fault[] => {
    const fault = faultOf(nested);
    if (!fault || ancestry(nested).some(({ key }) => /^(podsecuritypolicy|psp|scc)$/.test(key))) return [];
    const isAgent = AGENTS.test(`${ownName} ${namesAround(nested)}`);
    const doubt = isAgent ? "It seems to be an agent whose work needs this." : undefined;
    return [{ ...fault, at: nested.value, cause: nested.value, doubt }];
  });
}
