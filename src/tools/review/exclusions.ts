import picomatch from "picomatch";
import type { FileChange } from "../git/diff.ts";

export interface Exclusions {
  path(path: string): boolean;
  /** A file that the change moves under an exclusion is still reviewed this once. */
  file(file: FileChange): boolean;
}

/** As in `.gitignore`: a pattern covers all below it, and one with no inner slash matches at any depth. */
function expand(glob: string): string[] {
  const trimmed = glob.replace(/\/+$/, "");
  const rooted = trimmed.includes("/") ? trimmed.replace(/^\.?\//, "") : `**/${trimmed}`;
  return rooted ? [rooted, `${rooted}/**`] : [];
}

/** Only the base's `exclude_globs` exclude: neither a file's name nor a "generated" banner in it does. */
export function exclusionsOf(globs: string[]): Exclusions {
  const kept = globs.filter((glob) => glob.startsWith("!")).flatMap((glob) => expand(glob.slice(1)));
  const path = picomatch(globs.filter((glob) => !glob.startsWith("!")).flatMap(expand), { dot: true, ignore: kept });
  return {
    path: (name) => path(name),
    file: (file) => path(file.path) && path(file.before?.path ?? file.path),
  };
}
