import { dirname } from "node:path/posix";
import { type FileChange, overlaps } from "../../../../git/diff.ts";
import { containerFaults } from "../checks/containers.ts";
import { scriptFaults } from "../checks/downloads.ts";
import { about, type Fault, type Reported } from "../fault.ts";
import { manifestFaults, objectFaults, valuesFaults } from "../kubernetes.ts";
import { isTerraform } from "../paths.ts";
import type { Side } from "../side.ts";
import { valuesAt, wordAt } from "../value.ts";
import { decoded } from "../yaml.ts";
import { bucketFaults, websitesAmong } from "./buckets.ts";
import { firewallFaults } from "./firewalls.ts";
import { ceilingsAmong, grantFaults } from "./grants.ts";
import { type Deployment, deploymentsOf, type Parse, type Resource } from "./modules.ts";
import { lostProtections } from "./protection.ts";
import { type Block, parseHcl } from "./syntax.ts";

function workloadFaults({ type, name, body }: Resource): Fault[] {
  const inner = (path: string) => valuesAt(body, path).map(decoded);
  if (/^(kubernetes|kubectl)_manifest$/.test(type)) return inner("manifest|yamlbody").flatMap(manifestFaults);
  if (type.startsWith("kubernetes_")) return objectFaults(type.replaceAll(/^kubernetes|_v\d\w*$|_/g, ""), body);
  if (type === "helm_release") return inner("values").flatMap((values) => valuesFaults(values, wordAt(body, "chart")));
  const containers = /^(aws_ecs_task_definition|aws_batch_job_definition|docker_container)$/.test(type)
    ? [
        body,
        ...valuesAt(body, "containerdefinitions|containerproperties")
          .filter(({ text }) => text)
          .map(decoded),
      ]
    : [];
  return [...containers.flatMap((each) => containerFaults(each, name)), ...scriptFaults(body)];
}

function faultsOf({ resources, forDevelopment }: Deployment): Reported[] {
  const [isWebsite, ceilings] = [websitesAmong(resources), ceilingsAmong(resources)];
  return resources.flatMap((resource) => {
    const faults = [
      ...firewallFaults(resource),
      ...bucketFaults(resource, isWebsite),
      ...(ceilings.has(resource.name) ? [] : grantFaults(resource, isWebsite)),
      ...workloadFaults(resource),
    ];
    return about(resource.address, faults, forDevelopment);
  });
}

/** Both sides share most files, so each is parsed once. The head goes first, and so hears of its own faults. */
function parser(side: Side, files: FileChange[], parsed: Map<string, Block | undefined>): Parse {
  const added = new Map(files.map((file) => [file.path, file.added]));
  return async (path, text) => {
    const key = `${path}\0${side.tree.files.get(path)?.blob}`;
    if (parsed.has(key)) return parsed.get(key);
    const { body, faults = [] } = (await side.attempt(path, () => parseHcl(path, text))) ?? {};
    const fault = faults.find(({ start, end }) => overlaps(added.get(path) ?? [], start, end));
    if (fault) side.fail(path, `line ${fault.start} does not parse`);
    else if (faults[0]) side.limit(path, `line ${faults[0].start} does not parse: the rest was checked`);
    parsed.set(key, body);
    return body;
  };
}

/** The faults of both sides, in every deployment that the changed files bear on. */
export async function terraformFaults(
  files: FileChange[],
  base: Side,
  head: Side,
): Promise<{ before: Reported[]; after: Reported[] }> {
  const paths = [...new Set(files.flatMap(({ path, before }) => [path, before?.path ?? path]))].filter(isTerraform);
  const parsed = new Map<string, Block | undefined>();
  const after = await deploymentsOf(paths, head, parser(head, files, parsed));
  const before = await deploymentsOf(paths, base, parser(base, [], parsed));

  const folders = new Set(after.map(({ folder }) => folder));
  const renamed = new Map<string, string>();
  for (const { path, before: old } of files) {
    if (!old || old.path === path) continue;
    renamed.set(old.path, path);
    if (!folders.has(dirname(old.path))) renamed.set(dirname(old.path), dirname(path));
  }
  const lost = lostProtections(before, after, (path) => renamed.get(path) ?? path);
  return { before: before.flatMap(faultsOf), after: [...after.flatMap(faultsOf), ...lost] };
}
