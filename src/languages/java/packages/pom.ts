import { dirname, join } from "node:path/posix";
import { type Dependency, type DependencyFile, type DependencyFormat, SKIP } from "../../packages/dependency.ts";
import { mavenPackage } from "./gradle.ts";

interface Artifact {
  groupId?: string;
  artifactId?: string;
  version?: string;
  scope?: string;
  relativePath?: string;
}

interface Section {
  dependencies?: { dependency?: Artifact[] };
}

/** What a POM and each of its profiles may declare. */
interface Layer extends Section {
  properties?: Record<string, string>;
  dependencyManagement?: Section;
}

interface Profile extends Layer {
  activation?: { activeByDefault?: string };
}

interface Pom extends Artifact, Layer {
  parent?: Artifact;
  profiles?: { profile?: Profile[] };
}

const MAX_DEPTH = 10;
const MAX_PROFILES = 200;
const MAX_VALUE_LENGTH = 1000;

async function parsePom(text: string): Promise<Pom> {
  const { XMLParser } = await import("fast-xml-parser");
  const isArray = (tag: string): boolean => tag === "dependency" || tag === "profile";
  const { project } = new XMLParser({ parseTagValue: false, processEntities: false, isArray }).parse(text, true);
  if (project === undefined) throw new Error("it has no <project>");
  return project;
}

/** The POM and those of its parents that the repository holds, eldest first. */
async function lineage({ path, text, tree }: DependencyFile, depth = 0): Promise<Pom[]> {
  const pom = await parsePom(text);
  if (!pom.parent || depth === MAX_DEPTH) return [pom];
  const target = join(dirname(path), pom.parent.relativePath ?? "..");
  const parentPath = target.endsWith(".xml") ? target : join(target, "pom.xml");
  const parentText = parentPath === path ? undefined : await tree.text(parentPath);
  const elders = parentText ? await lineage({ path: parentPath, text: parentText, tree }, depth + 1) : [];
  return elders.at(-1)?.artifactId === pom.parent.artifactId ? [...elders, pom] : [pom];
}

const artifactsOf = (section?: Section): Artifact[] => section?.dependencies?.dependency ?? [];

const profilesOf = (pom: Pom): Profile[] => pom.profiles?.profile ?? [];
const isDefault = ({ activation }: Profile): boolean => activation?.activeByDefault?.toLowerCase() === "true";
const withDefaults = (pom: Pom): Layer[] => [pom, ...profilesOf(pom).filter(isDefault)];

/** The dependencies that the layers of `declaring` name, under the properties and managed versions of `layers`. */
function dependenciesOf(own: Pom, layers: Layer[], declaring: Layer[]): Dependency[] {
  const { groupId = own.parent?.groupId, version = own.parent?.version } = own;
  const properties = new Map<string, unknown>([
    ...layers.flatMap((each) => Object.entries(each.properties ?? {})),
    ["project.groupId", groupId],
    ["project.version", version],
    ["project.parent.version", own.parent?.version],
  ]);
  const expand = (value = "", depth = 0): string => {
    const filled = value.replace(/\$\{([^${}]+)\}/g, (whole, key) => String(properties.get(key) ?? whole));
    return filled === value || depth === MAX_DEPTH ? value : expand(filled.slice(0, MAX_VALUE_LENGTH), depth + 1);
  };
  const nameOf = (artifact: Artifact): string => `${expand(artifact.groupId)}:${expand(artifact.artifactId)}`;
  const managed = new Map(
    layers.flatMap((each) => artifactsOf(each.dependencyManagement)).map((artifact) => [nameOf(artifact), artifact]),
  );

  const used = declaring.flatMap(artifactsOf);
  const usedNames = new Set(used.map(nameOf));
  // A managed version also pins what other dependencies bring in.
  const pins = declaring
    .flatMap((each) => artifactsOf(each.dependencyManagement))
    .filter((artifact) => !usedNames.has(nameOf(artifact)));
  return [...used, ...pins].map((artifact): Dependency => {
    const merged = { ...managed.get(nameOf(artifact)), ...artifact };
    const found = mavenPackage(nameOf(artifact), expand(merged.version).replace(/^\[([^,]+)\]$/, "$1"));
    const sameGroup = expand(artifact.groupId) === groupId;
    const organisation = `${groupId?.split(".").slice(0, 2).join(".")}.`;
    return {
      ...found,
      ...((merged.scope === "system" || (sameGroup && found.version === expand(version))) && { skip: SKIP.local }),
      anchor: `<artifactId>${artifact.artifactId}</artifactId>`,
      development: merged.scope === "test",
      confidential: `${expand(artifact.groupId)}.`.startsWith(organisation) ? "own" : undefined,
    };
  });
}

/** Maven has no lock: a POM's own versions are what is built. What they bring in is not known from the file. */
export const pom: DependencyFormat = {
  ecosystem: "Maven",
  path: /(^|\/)pom\.xml$/,
  kind: "lock",
  inherited: true,
  async read(file) {
    const poms = await lineage(file);
    const own = poms.at(-1) ?? {};
    const [layers, others] = [poms.flatMap(withDefaults), profilesOf(own).filter((profile) => !isDefault(profile))];
    if (others.length > MAX_PROFILES) throw new Error(`it has more than ${MAX_PROFILES} profiles`);
    return [
      ...dependenciesOf(own, layers, withDefaults(own)),
      ...others.flatMap((profile) => dependenciesOf(own, [...layers, profile], [profile])),
    ];
  },
};
