import { dirname } from "node:path/posix";
import { type Dependency, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { developmentOnly, type PackageGraph } from "../../packages/development.ts";
import { yamlDocuments } from "../../packages/yaml.ts";
import { type Needs, needsOf, npmOrigin, npmPackage, ownManifests, rootsOf, splitSpecifier } from "./package-json.ts";

interface Entry extends Needs {
  version?: string;
  /** Yarn 1: the tarball's address. */
  resolved?: string;
  /** Yarn 2 and later: `name@protocol:reference`. */
  resolution?: string;
}

const FIELD = /^( {2}| {4})"?([^\s"]+)"? "?([^"]*)"?$/;

/** Yarn 1 writes a format of its own: like YAML, without the colon before a value. */
function parseClassic(text: string): Record<string, Entry> {
  const entries: Record<string, Entry> = {};
  let entry: Entry = {};
  for (const [index, raw] of text.split("\n").entries()) {
    const line = raw.trimEnd();
    const [, indent, key = "", value = ""] = FIELD.exec(line) ?? [];
    if (/^\s*(#|$)/.test(line)) continue;
    if (/^\S.*:$/.test(line)) entry = entries[line.slice(0, -1)] = { dependencies: {} };
    else if (indent?.length === 4) Object.assign(entry.dependencies ?? {}, { [key]: value });
    else if (key === "version" || key === "resolved") entry[key] = value;
    else if (!line.startsWith(" ")) throw new Error(`line ${index + 1} is not part of a yarn.lock`);
  }
  return entries;
}

function identify(descriptor: string, entry: Entry): Omit<Dependency, "anchor"> {
  const [name, reference] = splitSpecifier(entry.resolution ?? descriptor);
  const version = entry.version ?? "";
  if (reference.startsWith("patch:")) return npmPackage(name, version);
  // A reference may end in `::` and parameters, such as the address that a custom registry gave.
  const wanted = npmPackage(name, reference.replace(/::.*/, ""));
  if (wanted.skip === SKIP.local || wanted.skip === SKIP.remote) return { ...wanted, version };
  return { ...npmPackage(wanted.name, version), ...npmOrigin(entry.resolved) };
}

export const yarnLock: DependencyFormat = {
  ecosystem: "npm",
  path: /(^|\/)yarn\.lock$/,
  kind: "lock",
  async read({ path, text, tree }) {
    const lock = /^__metadata:/m.test(text)
      ? (await yamlDocuments<Record<string, Entry>>(text))[0]
      : parseClassic(text);
    const entries = Object.entries(lock ?? {})
      .filter(([heading]) => heading !== "__metadata")
      .map(([heading, entry]) => ({ heading, entry, descriptors: heading.replaceAll('"', "").split(", ") }));

    const headings = new Map(entries.flatMap(({ heading, descriptors }) => descriptors.map((d) => [d, heading])));
    const headingOf = (name: string, range: string): string =>
      headings.get(`${name}@${range}`) ?? headings.get(`${name}@npm:${range}`) ?? "";
    // A workspace's entry mixes its development needs with the others; its package.json keeps them apart.
    const graph: PackageGraph = new Map(
      entries
        .filter(({ entry }) => !entry.resolution?.includes("@workspace:"))
        .map(({ heading, entry }) => [heading, needsOf(entry).map(([name, range]) => headingOf(name, range))]),
    );
    const folder = dirname(path);
    const manifests = [...(await ownManifests(tree))].filter(([at]) => folder === "." || at.startsWith(`${folder}/`));
    const development = developmentOnly(graph, rootsOf([...new Map(manifests).values()], headingOf));

    return entries.map(({ heading, entry, descriptors: [descriptor = ""] }) => ({
      ...identify(descriptor, entry),
      anchor: heading,
      development: development.has(heading),
    }));
  },
};
