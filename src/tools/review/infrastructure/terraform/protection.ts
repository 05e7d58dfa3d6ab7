import { lastSegment } from "../../../../analysis/ir.ts";
import { about, type Fault, type Reported } from "../fault.ts";
import { isFalse, isTrue, type Value, valuesAt } from "../value.ts";
import type { Deployment, Resource } from "./modules.ts";

const SETTINGS = [
  "lifecycle.prevent_destroy",
  "deletion_protection",
  "deletion_protection_enabled",
  "settings.deletion_protection_enabled",
  "enable_deletion_protection",
  "delete_protection",
  "disable_api_termination",
  "termination_protection",
  "termination_protection_enabled",
  "purge_protection_enabled",
];
/** Google's provider protects what holds data unless it is told not to. */
const ON_BY_DEFAULT = /^google_(?!compute_)/;

const settingOf = ({ body }: Resource, name: string): Value | undefined => valuesAt(body, name.replaceAll("_", ""))[0];

/** Undefined where the files do not say. */
function isOn(resource: Resource, name: string): boolean | undefined {
  const value = settingOf(resource, name);
  if (!value) return name === "deletion_protection" && ON_BY_DEFAULT.test(resource.type);
  return isTrue(value) || value.text === "ACTIVE"
    ? true
    : isFalse(value) || value.text === "INACTIVE"
      ? false
      : undefined;
}

function lostBy(before: Resource[], after: Resource[]): Fault[] {
  return SETTINGS.flatMap((name): Fault[] => {
    const count = (instances: Resource[]): number => instances.filter((each) => isOn(each, name) === false).length;
    const exposed = after.find((each) => isOn(each, name) === false);
    if (!exposed || !before.some((each) => isOn(each, name)) || count(after) <= count(before)) return [];
    const value = settingOf(exposed, name);
    const short = lastSegment(name);
    return [
      {
        rule: "deletion-protection-removed",
        at: value ?? exposed.body,
        cause: value,
        title: `${short} is turned off`,
        fix: `Set ${short} to true again.`,
      },
    ];
  });
}

function byAddress(resources: Resource[]): Map<string, Resource[]> {
  const groups = new Map<string, Resource[]>();
  for (const each of resources) if (!groups.get(each.address)?.push(each)) groups.set(each.address, [each]);
  return groups;
}

/** `prevent_destroy` goes with its block, so Terraform destroys a resource that is simply deleted from the files. */
function deleted(resource: Resource, { retired }: Deployment, kept: Set<string>): Fault[] {
  const { address, type, body } = resource;
  const isRetired = retired.some((from) => `${address}.`.startsWith(`${from}.`));
  if (!isOn(resource, "lifecycle.prevent_destroy") || isRetired || kept.has(type)) return [];
  return [
    {
      rule: "deletion-protection-removed",
      at: body,
      title: "A resource under prevent_destroy is deleted",
      fix: "Put the resource back, or add a moved or a removed block that keeps it from being destroyed.",
      doubt: "Its state may have been moved by hand.",
    },
  ];
}

/** Compares each deployment with itself at the base. `newPathOf` follows the change's renamings. */
export function lostProtections(
  base: Deployment[],
  head: Deployment[],
  newPathOf: (path: string) => string,
): Reported[] {
  const keyOf = (folder: string, variables = ""): string => `${folder}\0${variables}`;
  const heads = new Map(head.map((each) => [keyOf(each.folder, each.variables), each]));
  return base.flatMap((old) => {
    const now = heads.get(keyOf(newPathOf(old.folder), old.variables && newPathOf(old.variables)));
    if (!now) return [];
    const [before, after] = [byAddress(old.resources), byAddress(now.resources)];
    const arrived = new Set(now.resources.filter(({ address }) => !before.has(address)).map(({ type }) => type));
    return [...before].flatMap(([address, instances]) => {
      const present = after.get(address);
      const faults = present ? lostBy(instances, present) : instances.flatMap((each) => deleted(each, now, arrived));
      return about(address, faults, now.forDevelopment);
    });
  });
}
