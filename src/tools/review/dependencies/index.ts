import picomatch from "picomatch";
import type { DependencyCoverage, FileNote, PackageNote } from "../../../contracts/findings.ts";
import { isTestPath } from "../../change/roles.ts";
import type { ToolContext } from "../../workspace.ts";
import type { ScanFinding } from "../scanner.ts";
import { dependencyChanges } from "./changes.ts";
import type { Declared } from "./dependency.ts";
import { ECOSYSTEM_NAMES, ECOSYSTEMS } from "./ecosystems/index.ts";
import { findingsFor } from "./findings.ts";
import { formatFor } from "./formats/index.ts";
import { lookUp, noteOn } from "./lookup.ts";

export interface DependencyResult {
  findings: ScanFinding[];
  /** Manifests and lockfiles that could not be read. */
  unchecked: FileNote[];
  coverage: DependencyCoverage;
}

const UNREAD_LOCKFILES = /(^|\/)(bun\.lockb|(deno|pdm|Gemfile|composer|mix|pubspec)\.lock|pylock\.toml)$/;

const wholeFile = ({ path, reason }: FileNote): PackageNote => ({ name: "*", version: "*", file: path, reason });

/** Finds the advisories that affect the head's dependencies and not the base's. */
export async function checkDependencies(context: ToolContext): Promise<DependencyResult> {
  const { exclude_globs: excluded, private_packages: privateNames = [] } = context.inputs.settings;
  const isExcluded = picomatch(excluded, { dot: true });
  const isPrivate = picomatch(privateNames, { dot: true, nocase: true, bash: true });
  const changes = (await context.workspace.changes()).filter(({ path }) => !isExcluded(path));
  const relevant = changes.filter(({ path, before }) => formatFor(path) ?? formatFor(before?.path ?? ""));
  const { arrivals, unreadable } =
    relevant.length > 0 ? await dependencyChanges(context, relevant) : { arrivals: [], unreadable: [] };

  const whySkipped = ({ skip, name }: Declared): string | undefined =>
    skip ?? (isPrivate(name) ? "named in private_packages" : undefined);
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

  const unread = changes
    .filter(({ path, after }) => after && UNREAD_LOCKFILES.test(path))
    .map(({ path }) => ({ path, reason: "Sentinel does not read this kind of lockfile" }));
  // Tests keep broken manifests on purpose.
  const brokenFixtures = unreadable.filter(({ path }) => isTestPath(path));
  const flaws = lookups.flatMap((lookup) => lookup.flaws);
  return {
    findings: await findingsFor(flaws, context.workspace.head),
    unchecked: unreadable.filter(({ path }) => !isTestPath(path)),
    coverage: {
      checked: lookups.reduce((sum, { checked }) => sum + checked, 0),
      unchecked: [...lookups.flatMap((lookup) => lookup.unchecked), ...unordered],
      skipped: [
        ...skipped,
        ...lookups.flatMap((each) => each.skipped),
        ...[...unread, ...brokenFixtures].map(wholeFile),
      ],
    },
  };
}
