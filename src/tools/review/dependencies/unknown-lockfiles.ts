import { basename } from "node:path/posix";
import type { FileNote } from "../../../contracts/review/findings.ts";
import type { FileChange } from "../../../git/diff.ts";
import { SYMLINK_MODE } from "../../../git/tree.ts";
import { formatFor, isVendored } from "../../../languages/packages/formats.ts";

const LOCK_ENDING = /.\.(lock|lockb|lockfile|locked)$|\.lock\.(json|hcl)$/i;
const LOCK_NAMES =
  /^(package\.resolved|cartfile\.resolved|cabal\.project\.freeze|shrinkwrap\.yaml|(conda|pnpm)-lock\.ya?ml|(package|bun|yarn)-lock\.json|maven_install\.json)$/i;

/** The changed lockfiles that may have gained a package, and that no format reads. */
export function unknownLockfiles(changes: FileChange[]): FileNote[] {
  return changes.flatMap(({ path, kind, before, after, added }) => {
    if (!after?.size || after.blob === before?.blob || isVendored(path)) return [];
    if (after.mode === SYMLINK_MODE) return [];
    if (formatFor(path) || ![LOCK_ENDING, LOCK_NAMES].some((name) => name.test(basename(path)))) return [];
    if (kind === "text" && before && added.length === 0) return [];
    return {
      path,
      reason: "Sentinel does not read this kind of lockfile; if another tool checks it, list it in exclude_globs",
    };
  });
}
