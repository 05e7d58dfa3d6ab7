import { containerFaults } from "./checks/containers.ts";
import { scriptFaults } from "./checks/downloads.ts";
import { EVERYONE, openPorts, rangeNamed, rangeOf } from "./checks/ports.ts";
import { about, type Fault, type Reported } from "./fault.ts";
import { ancestry, descendants, fieldOf, matchAt, textsAt, type Value, valuesAt, wordAt } from "./value.ts";

/** These describe or forbid a setting, and run nothing. */
const DESCRIBING = /policy$|constraint|^customresourcedefinition$|^k8s|^configmap$|^secret$/;
const INTERNAL = /internal|private|tailscale|metallb/i;
const ANY_USER = /^system:(anonymous|unauthenticated|authenticated|serviceaccounts)$/;

/** `spec` is a Service's, or the section of a chart's values that stands for one. */
function loadBalancerFaults(spec: Value, annotations: Value | undefined, purpose: string): Fault[] {
  const type = matchAt(spec, "type|servicetype", /^loadbalancer$/i);
  const sources = valuesAt(spec, "loadbalancersourceranges");
  const everyone = matchAt(spec, "loadbalancersourceranges", EVERYONE);
  const notes = [...(annotations?.fields ?? [])].filter(([, { text }]) => text !== "false");
  const marks = [...notes.map(([key, { text }]) => `${key} ${text}`), wordAt(spec, "loadbalancerclass")];
  if (!type || (sources.length > 0 && !everyone) || marks.some((mark) => INTERNAL.test(mark))) return [];
  const ports = valuesAt(spec, "port|ports").flatMap((port) => {
    const numbers = valuesAt(port, "port|targetport");
    return numbers.length > 0 ? numbers : [port, ...(port.fields?.values() ?? [])];
  });
  const written = [...new Set(ports.map(({ text }) => text))].flatMap(rangeOf);
  return openPorts({
    ranges: ports.length > 0 ? written : rangeNamed(purpose),
    at: type,
    cause: everyone ?? type,
    purpose,
    fix: "Make the service a ClusterIP, or list the networks that need it in loadBalancerSourceRanges.",
  });
}

function roleFaults(role: Value, isClusterWide: boolean): Fault[] {
  return valuesAt(role, "rules|rule").flatMap((entry): Fault[] => {
    const [verbs, resources] = ["verbs", "resources"].map((key) => matchAt(entry, key, /^\*$/));
    // All the resources of an operator's own API group are only its own.
    if (!verbs || !resources || !matchAt(entry, "apigroups", /^\*?$/)) return [];
    return [
      {
        rule: "wildcard-policy",
        at: verbs,
        cause: resources,
        title: "A role allows every verb on every resource",
        fix: "List the resources and the verbs that are needed, in place of *.",
        doubt: isClusterWide ? undefined : "It may cover one namespace only.",
      },
    ];
  });
}

function bindingFaults(binding: Value, isClusterWide: boolean): Fault[] {
  const at = matchAt(binding, "roleref.name", /^cluster-admin$/);
  const anyone = matchAt(binding, "subjects|subject.name", ANY_USER);
  if (!at || !(anyone || matchAt(binding, "subjects|subject.kind", /^serviceaccount$/i))) return [];
  return [
    {
      rule: "wildcard-policy",
      at,
      cause: anyone,
      title: `${anyone?.text ?? "A service account"} is made cluster-admin`,
      fix: "Bind a role that lists only the resources and the verbs that are needed.",
      doubt: isClusterWide || anyone ? undefined : "It covers one namespace only.",
    },
  ];
}

/** Checks an object of the given kind, in lower case, whether a manifest or Terraform declares it. */
export function objectFaults(kind: string, object: Value): Fault[] {
  if (DESCRIBING.test(kind)) return [];
  if (/^(cluster)?role$/.test(kind)) return roleFaults(object, kind === "clusterrole");
  if (/^(cluster)?rolebinding$/.test(kind)) return bindingFaults(object, kind === "clusterrolebinding");
  if (kind !== "service") return [...containerFaults(object, ""), ...scriptFaults(object)];
  const [annotations] = valuesAt(object, "metadata.annotations");
  return valuesAt(object, "spec").flatMap((spec) =>
    loadBalancerFaults(spec, annotations, wordAt(object, "metadata.name")),
  );
}

export function manifestFaults(document: Value): Reported[] {
  const objects = wordAt(document, "kind").endsWith("list") ? valuesAt(document, "items") : [document];
  return objects.flatMap((object) => {
    const [kind = ""] = textsAt(object, "kind");
    const name = wordAt(object, "metadata.name");
    const subject = /^[a-z\d][a-z\d.:-]*$/.test(name) ? `${kind} ${name}` : kind;
    // A release of Flux or an application of Argo CD holds a chart's values.
    const values = valuesAt(object, "spec.values").concat(valuesAt(object, "spec.source.helm.valuesobject"));
    const faults = values.length > 0 ? values.flatMap((each) => valuesFaults(each, name)) : [];
    return about(subject, values.length > 0 ? faults : objectFaults(kind.toLowerCase(), object));
  });
}

/** A chart's values have no schema, but by custom they spell a setting as the manifest does. */
export function valuesFaults(values: Value, chart: string): Fault[] {
  const sections = descendants(values).flatMap((nested) => {
    const { key, value } = nested;
    if (!value.fields) return [];
    if (/rbac|role/.test(key)) return roleFaults(value, key.includes("cluster"));
    const purpose = [...ancestry(nested).map((each) => each.key), chart].join(" ").replaceAll(" ", "-");
    return loadBalancerFaults(value, fieldOf(value, "annotations|serviceannotations"), purpose);
  });
  return [...sections, ...containerFaults(values, chart), ...scriptFaults(values)];
}
