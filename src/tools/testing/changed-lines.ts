import type { TestResults } from "../../contracts/test-results.ts";
import { roleOf } from "../change/roles.ts";
import { type FileChange, overlaps } from "../git/diff.ts";
import type { LineHits } from "./runners/runner.ts";

/** Each is named on a runner's command line. */
const MAX_MEASURED_FILES = 500;

export function filesToMeasure(changes: Iterable<FileChange>): FileChange[] {
  const code = [...changes].filter(
    (file) => file.kind === "text" && file.added.length > 0 && roleOf(file.path) === "code",
  );
  return code.slice(0, MAX_MEASURED_FILES);
}

export function changedLineCoverage(files: FileChange[], measured: LineHits[]): TestResults["coverage_delta"] {
  const summary = { covered: 0, total: 0, uncovered: [] as { path: string; lines: number[] }[] };
  for (const { path, added } of files) {
    const hits = measured.flatMap((lines) => lines.get(path) ?? []);
    const executable = [...new Set(hits.flatMap((lines) => [...lines.keys()]))].filter((line) => overlaps(added, line));
    const lines = executable.filter((line) => !hits.some((ran) => ran.get(line))).sort((a, b) => a - b);
    summary.total += executable.length;
    summary.covered += executable.length - lines.length;
    if (lines.length > 0) summary.uncovered.push({ path, lines });
  }
  return summary.total > 0 ? { changed_lines: summary } : {};
}
