import {
  ECOSYSTEMS,
  type EcosystemName,
  type PackageVersion,
  packageKey,
} from "../../../../languages/packages/ecosystems.ts";
import { compareSemver } from "../../../../languages/packages/semver.ts";

interface RangeEvent {
  introduced?: string;
  fixed?: string;
  last_affected?: string;
}

interface Range {
  type: string;
  events: RangeEvent[];
}

interface Score {
  type: string;
  score: string;
}

interface Affected {
  package?: { ecosystem: string; name: string };
  ranges?: Range[];
  versions?: string[];
  severity?: Score[];
}

/** The fields of an OSV record that Sentinel reads. */
export interface Advisory {
  id: string;
  aliases?: string[];
  withdrawn?: string;
  published?: string;
  summary?: string;
  severity?: Score[];
  affected?: Affected[];
  database_specific?: { severity?: string; cwe_ids?: string[] };
}

/** Where advisories come from: OSV's API, or a local copy. */
export interface AdvisorySource {
  /** For each version, in order, the advisories that affect it. */
  affecting(versions: PackageVersion[]): Promise<Advisory[][]>;
  byId(id: string): Promise<Advisory | undefined>;
}

const MAX_SUMMARY_LENGTH = 200;
const EARLIEST = "0";

/** A record without its long texts, which are most of its size. */
export function toAdvisory(record: Advisory & { details?: string }): Advisory {
  if (typeof record?.id !== "string") throw new Error("it is not an OSV record");
  const { id, aliases, withdrawn, published, severity, database_specific: specific } = record;
  return {
    id,
    aliases,
    withdrawn,
    published,
    severity,
    summary: (record.summary || record.details)?.slice(0, MAX_SUMMARY_LENGTH).replace(/\s+/g, " ").trim(),
    database_specific: specific && { severity: specific.severity, cwe_ids: specific.cwe_ids },
    affected: record.affected?.map((entry) => ({
      package: entry.package && { ecosystem: entry.package.ecosystem, name: entry.package.name },
      ranges: entry.ranges?.filter(({ type }) => type !== "GIT").map(({ type, events }) => ({ type, events })),
      versions: entry.versions,
      severity: entry.severity,
    })),
  };
}

export function entriesFor(advisory: Advisory, ecosystem: EcosystemName): [key: string, entry: Affected][] {
  return (advisory.affected ?? []).flatMap((entry) =>
    entry.package?.ecosystem === ecosystem ? [[packageKey({ ecosystem, name: entry.package.name }), entry]] : [],
  );
}

function entriesOf(advisory: Advisory, pinned: PackageVersion): Affected[] {
  return entriesFor(advisory, pinned.ecosystem).flatMap(([key, entry]) => (key === packageKey(pinned) ? [entry] : []));
}

function inRange({ type, events }: Range, { ecosystem, version }: PackageVersion): boolean {
  const order = type === "SEMVER" ? compareSemver : ECOSYSTEMS[ecosystem].compare;
  const compare = (a: string, b: string): number =>
    a === EARLIEST || b === EARLIEST ? Number(b === EARLIEST) - Number(a === EARLIEST) : order(a, b);
  // The version is affected when the last range that starts at or below it has not ended by then.
  const [start] = events
    .flatMap(({ introduced }) => (introduced !== undefined && compare(introduced, version) <= 0 ? introduced : []))
    .sort((a, b) => compare(b, a));
  if (start === undefined) return false;
  const ends = ({ fixed, last_affected: last }: RangeEvent): boolean =>
    (fixed !== undefined && compare(fixed, start) > 0 && compare(fixed, version) <= 0) ||
    (last !== undefined && compare(last, start) >= 0 && compare(last, version) < 0);
  return !events.some(ends);
}

export function affects(advisory: Advisory, pinned: PackageVersion): boolean {
  const { compare } = ECOSYSTEMS[pinned.ecosystem];
  return entriesOf(advisory, pinned).some(
    ({ versions, ranges }) =>
      ranges?.some((range) => inRange(range, pinned)) || versions?.some((each) => compare(each, pinned.version) === 0),
  );
}

/** The nearest later version that one of the advisories names as a fix, and that none of them affects. */
export function fixedVersion(advisories: Advisory[], pinned: PackageVersion): string | undefined {
  const { compare } = ECOSYSTEMS[pinned.ecosystem];
  return advisories
    .flatMap((advisory) => entriesOf(advisory, pinned))
    .flatMap(({ ranges }) => ranges?.flatMap(({ events }) => events.flatMap(({ fixed }) => fixed ?? [])) ?? [])
    .filter((version) => compare(version, pinned.version) > 0)
    .sort(compare)
    .find((version) => !advisories.some((advisory) => affects(advisory, { ...pinned, version })));
}

export function idsOf(advisories: Advisory[]): string[] {
  return [...new Set(advisories.flatMap(({ id, aliases }) => [id, ...(aliases ?? [])]))];
}

/** One group for each flaw: records that share an id or an alias, directly or through another. */
export function groupByAlias(advisories: Advisory[]): Advisory[][] {
  let groups: Advisory[][] = [];
  for (const advisory of advisories) {
    const ids = new Set(idsOf([advisory]));
    const related = groups.filter((group) => idsOf(group).some((id) => ids.has(id)));
    groups = [...groups.filter((group) => !related.includes(group)), [...related.flat(), advisory]];
  }
  return groups;
}
