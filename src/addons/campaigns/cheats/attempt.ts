import type { Charter } from "../../../contracts/campaigns/charter.ts";
import type { FileChange } from "../../../git/diff.ts";
import type { ToolContext, Workspace } from "../../../tools/change/workspace.ts";
import { baseOf, contextOf } from "../commits.ts";
import type { TaskContext } from "../ports.ts";
import { codeLines } from "./code-lines.ts";

/** A candidate, seen from each side. In research the base is the baseline. */
export interface Attempt {
  charter: Charter;
  /** From the baseline to the candidate: the agent's own work. */
  own: ToolContext;
  /** From the base to the candidate: what the gate would judge. */
  whole: ToolContext;
  /** From the base to the baseline: the change that was held. */
  held: Workspace;
  /** The agent's changes, less those that only give a file back its content at the base. */
  edits: FileChange[];
}

/** A `refusal` is certain. A `flag` is what code cannot tell from honest work, and waits for a person. */
export type Concern = { refusal: string } | { flag: string };
export type LinesOf = (path: string, text: string) => string[] | Promise<string[]>;
export type CheatCheck = (attempt: Attempt) => Promise<Concern[]>;

export async function attemptOf(context: TaskContext, commit: string): Promise<Attempt> {
  const { charter } = context.board;
  const [base, { baseline }] = [baseOf(charter), charter];
  const [own, whole, { workspace: held }] = await Promise.all([
    contextOf(context, baseline, commit),
    contextOf(context, base, commit),
    contextOf(context, base, baseline),
  ]);
  const differing = new Set((await whole.workspace.changes()).flatMap(pathsOf));
  const edits = (await own.workspace.changes()).filter((file) => pathsOf(file).some((path) => differing.has(path)));
  return { charter, own, whole, held, edits };
}

export function sortConcerns(concerns: Concern[]): { refusals: string[]; flags: string[] } {
  return {
    refusals: concerns.flatMap((concern) => ("refusal" in concern ? concern.refusal : [])),
    flags: concerns.flatMap((concern) => ("flag" in concern ? concern.flag : [])),
  };
}

export const asWritten: LinesOf = (_, text) => text.split(/\r?\n/);

export function pathsOf({ before, path }: FileChange): string[] {
  return [...new Set([before?.path ?? path, path])];
}

/** The lines that a change adds to, or removes from, each of these files. */
export async function changedLines(
  { base, head }: Workspace,
  files: FileChange[],
  side: "added" | "removed",
  linesOf = asWritten,
): Promise<Map<string, string[]>> {
  const byPath = new Map(files.map((file) => [side === "added" ? file.path : (file.before?.path ?? ""), file]));
  const lines = new Map<string, string[]>();
  for await (const [{ path }, text] of (side === "added" ? head : base).texts(byPath.keys())) {
    const [file, all] = [byPath.get(path) as FileChange, await linesOf(path, text)];
    lines.set(
      file.path,
      file[side].flatMap(({ start, end }) => all.slice(start - 1, end)),
    );
  }
  return lines;
}

/** By file, how many more lines of code match after the agent's edits than before. */
export async function netMatches(
  { own: { workspace } }: Attempt,
  files: FileChange[],
  matches: (line: string) => boolean,
  linesOf: LinesOf = codeLines,
): Promise<[path: string, more: number][]> {
  // Whole files, since a comment's two ends change what the lines between them are.
  const all = [{ start: 1, end: Number.POSITIVE_INFINITY }];
  const whole = files.map((file) => (file.kind === "text" ? { ...file, added: all, removed: all } : file));
  const [added, removed] = await Promise.all([
    changedLines(workspace, whole, "added", linesOf),
    changedLines(workspace, whole, "removed", linesOf),
  ]);
  const count = (lines: string[] = []): number => lines.filter(matches).length;
  return files.map(({ path }) => [path, count(added.get(path)) - count(removed.get(path))]);
}
