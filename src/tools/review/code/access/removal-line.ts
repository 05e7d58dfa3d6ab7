import type { FileChange } from "../../../../git/diff.ts";

/** The lines of the head at which the change deleted something that holds `text`. */
export function removalLines({ hunks }: FileChange, text: string): number[] {
  return hunks.flatMap(({ new_start, patch }) => {
    let line = Math.max(new_start, 1);
    return patch.split("\n").flatMap((row) => {
      if (row.startsWith("-")) return row.includes(text) ? line : [];
      line++;
      return [];
    });
  });
}
