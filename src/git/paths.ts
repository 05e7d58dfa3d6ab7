import { dirname, normalize } from "node:path/posix";

/** Whether `path` is `folder` or lies below it. `.` holds every path from the repository root. */
export function isWithin(folder: string, path: string): boolean {
  return folder === "." || path === folder || path.startsWith(`${folder}/`);
}

/** The folder itself, then each one above it, up to the repository root. */
export function upFrom(folder: string): string[] {
  return folder === "." ? ["."] : [folder, ...upFrom(dirname(folder))];
}

/** A folder as a user wrote it, without a leading `./` or a final slash. */
export function folderPath(written: string): string {
  return normalize(`${written}/`).slice(0, -1);
}
