import { packageMatcher } from "../../../config/globs.ts";
import type { DependencyCoverage, FileNote, PackageNote } from "../../../contracts/review/findings.ts";
import type { Declared } from "../../../languages/packages/dependency.ts";
import { ECOSYSTEM_NAMES, ECOSYSTEMS } from "../../../languages/packages/ecosystems.ts";
import { bearsOnDependencies } from "../../../languages/packages/formats.ts";
import { isTestPath } from "../../../languages/roles.ts";
import type { ToolContext } from "../../change/workspace.ts";
import { exclusionsOf } from "../exclusions.ts";
import type { ScanFinding } from "../scanner.ts";
import { dependencyChanges } from "./changes.ts";
import { findingsFor } from "./findings.ts";
import { lookUp, noteOn } from "./lookup.ts";
import { withUserRegistries } from "./private-names.ts";
import { malwareInRanges } from "./ranges.ts";
import { unknownLockfiles } from "./unknown-lockfiles.ts";

export interface DependencyResult {
  findings: ScanFinding[];
  /** Manifests and lockfiles that could not be read. */
  unchecked: FileNote[];
  coverage: DependencyCoverage;
}

const wholeFile = ({ path, reason }: FileNote): PackageNote => ({ name: "*", version: "*", file: path, reason });

/** To PyPI, `acme_log` and `acme-log` are one name. */
function privateNameMatcher(globs: string[]): (dependency: Declared) => boolean {
  const { normalize } = ECOSYSTEMS.PyPI;
  const [asWritten, onPyPI] = [packageMatcher(globs), packageMatcher(globs.map(normalize))];
  return ({ ecosystem, name }) => (ecosystem === "PyPI" ? onPyPI(normalize(name)) : asWritten(name));
}

/** Finds the advisories that affect the head's dependencies and not the base's. */
export async function checkDependencies(context: ToolContext): Promise<DependencyResult> {
  const { exclude_globs: excluded, private_packages: privateNames = [] } = context.inputs.settings;
  const exclusions = exclusionsOf(excluded);
  const isPrivate = privateNameMatcher(privateNames);
  const changes = (await context.workspace.changes()).filter((change) => !exclusions.file(change));
  const relevant = changes.filter(({ path, before }) => [path, before?.path ?? path].some(bearsOnDependencies));
  const found = relevant.length > 0 ? await dependencyChanges(context, relevant) : { arrivals: [], unreadable: [] };
  const arrivals = await withUserRegistries(context, found.arrivals);

  const whySkipped = (dependency: Declared): string | undefined =>
    dependency.skip ?? (isPrivate(dependency) ? "named in private_packages" : undefined);
  const skipped = arrivals.flatMap(({ dependency }) => {
    const reason = whySkipped(dependency);
    return reason ? noteOn(dependency, reason) : [];
  });
  const pinned = arrivals.filter(({ dependency }) => !whySkipped(dependency));
  const isOrdered = ({ ecosystem, version }: Declared): boolean => ECOSYSTEMS[ecosystem].isVersion(version);
  const unordered = pinned.flatMap(({ dependency }) =>
    isOrdered(dependency) ? [] : noteOn(dependency, `this is not a valid ${dependency.ecosystem} version`),
  );
  const lookups = await Promise.all(
    ECOSYSTEM_NAMES.map((name) => {
      const own = pinned.filter(({ dependency }) => dependency.ecosystem === name && isOrdered(dependency));
      return lookUp(context, name, own);
    }),
  );

  const unreadable = [...found.unreadable, ...unknownLockfiles(changes)];
  // Tests keep broken manifests on purpose.
  const brokenFixtures = unreadable.filter(({ path }) => isTestPath(path));
  const shareable = arrivals.filter(({ dependency }) => !isPrivate(dependency));
  const flaws = [...lookups.flatMap((lookup) => lookup.flaws), ...(await malwareInRanges(context, shareable))];
  return {
    findings: await findingsFor(flaws, context.workspace.head),
    unchecked: unreadable.filter(({ path }) => !isTestPath(path)),
    coverage: {
      checked: lookups.reduce((sum, { checked }) => sum + checked, 0),
      unchecked: [...lookups.flatMap((lookup) => lookup.unchecked), ...unordered],
      skipped: [...skipped, ...lookups.flatMap((each) => each.skipped), ...brokenFixtures.map(wholeFile)],
    },
  };
}
