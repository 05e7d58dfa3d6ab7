import { type FileChange, overlaps } from "../../git/diff.ts";
import type { Tree } from "../../git/tree.ts";
import type { Workspace } from "../change/workspace.ts";
import type { ScanFinding } from "./scanner.ts";

export type FileRules = (path: string, text: string) => ScanFinding[] | Promise<ScanFinding[]>;

const keyOf = ({ rule, severity, identity }: ScanFinding): string => [rule, severity, identity].join("\0");

async function findingsIn(tree: Tree, paths: string[], rules: FileRules): Promise<ScanFinding[]> {
  const findings: ScanFinding[][] = [];
  for await (const [{ path }, text] of tree.texts(paths)) findings.push(await rules(path, text));
  return findings.flat();
}

/**
 * Returns the head's findings. Of those with one identity, as many are introduced as the base lacks, and the ones on
 * added lines are taken to be those.
 */
export function markIntroduced(files: FileChange[], before: ScanFinding[], after: ScanFinding[]): ScanFinding[] {
  const left = new Map<string, number>();
  for (const old of before) left.set(keyOf(old), (left.get(keyOf(old)) ?? 0) + 1);
  const added = new Map(files.map((file) => [file.path, file.added]));
  const touched = (finding: ScanFinding): number =>
    Number(overlaps(added.get(finding.file) ?? [], finding.line_start, finding.line_end));
  return after
    .sort((a, b) => touched(a) - touched(b))
    .map((finding) => {
      const remaining = left.get(keyOf(finding)) ?? 0;
      left.set(keyOf(finding), remaining - 1);
      return { ...finding, introduced: remaining <= 0 };
    });
}

/** Runs `rules` on both sides of `files`, and marks which of the head's findings the change introduced. */
export async function compareSides(
  { base, head }: Workspace,
  files: FileChange[],
  rules: { before: FileRules; after: FileRules },
): Promise<ScanFinding[]> {
  const after = await findingsIn(
    head,
    files.flatMap((file) => file.after?.path ?? []),
    rules.after,
  );
  if (after.length === 0) return [];
  const before = await findingsIn(
    base,
    files.flatMap((file) => file.before?.path ?? []),
    rules.before,
  );
  return markIntroduced(files, before, after);
}
