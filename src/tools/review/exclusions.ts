import { pathMatcher } from "../../config/globs.ts";
import type { FileChange } from "../../git/diff.ts";

export interface Exclusions {
  path(path: string): boolean;
  /** A file that the change moves under an exclusion is still reviewed this once. */
  file(file: FileChange): boolean;
}

/** Only the base's `exclude_globs` exclude: neither a file's name nor a "generated" banner in it does. */
export function exclusionsOf(globs: string[]): Exclusions {
  const path = pathMatcher(globs);
  return {
    path,
    file: (file) => path(file.path) && path(file.before?.path ?? file.path),
  };
}
