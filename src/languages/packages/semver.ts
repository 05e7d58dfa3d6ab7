import { compareLists, compareReleases, compareValues } from "./order.ts";

// Looser than SemVer 2.0: advisories hold bounds such as "1.2", and old npm releases read "1.0.0beta".
const SEMVER = /^v?(\d+(?:\.\d+)*)(?:(?:-|(?=[a-z]))([\w.-]+))?(?:\+[\w.+-]*)?$/i;
const NUMBER = /^\d+$/;

export function isSemver(version: string): boolean {
  return SEMVER.test(version);
}

function compareIdentifiers(a: string | undefined, b: string | undefined): number {
  if (a === undefined || b === undefined) return a === undefined ? -1 : 1;
  const [aIsNumber, bIsNumber] = [NUMBER.test(a), NUMBER.test(b)];
  if (aIsNumber && bIsNumber) return compareValues(BigInt(a), BigInt(b));
  return aIsNumber === bIsNumber ? compareValues(a, b) : Number(bIsNumber) - Number(aIsNumber);
}

/** The order of npm, Cargo and Go, whose pseudo-versions are pre-releases. Build metadata does not count. */
export function compareSemver(a: string, b: string): number {
  const [, aRelease = "0", aPre] = SEMVER.exec(a) ?? [];
  const [, bRelease = "0", bPre] = SEMVER.exec(b) ?? [];
  const order = compareReleases(aRelease, bRelease);
  if (order !== 0) return order;
  if (aPre === undefined || bPre === undefined) return Number(aPre === undefined) - Number(bPre === undefined);
  return compareLists(aPre.split("."), bPre.split("."), compareIdentifiers);
}
