import type { Hunk } from "../../../src/contracts/change/change-profile.ts";
import type { CodeLineProps } from "../ui/code.tsx";

export type DiffLine = CodeLineProps & { startsHunk: boolean };

/** Numbers each line of the hunks as it stands before and after the change. */
export function diffLines(hunks: Hunk[]): DiffLine[] {
  return hunks.flatMap(({ patch, old_start, new_start }) => {
    let [before, after] = [old_start, new_start];
    return patch
      .split("\n")
      .filter((line) => /^[ +-]/.test(line))
      .map((line, index) => ({
        sign: line.charAt(0),
        text: line.slice(1).replace(/\r$/, ""),
        before: line.startsWith("+") ? undefined : before++,
        after: line.startsWith("-") ? undefined : after++,
        startsHunk: index === 0,
      }));
  });
}
