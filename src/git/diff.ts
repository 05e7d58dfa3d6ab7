import type { ChangedFile, FileKind, Hunk } from "../contracts/change/change-profile.ts";
import { decodeText } from "./blobs.ts";
import { nulSeparated } from "./command.ts";
import type { Repository } from "./repository.ts";
import { SUBMODULE_MODE, SYMLINK_MODE, type Tree, type TreeEntry } from "./tree.ts";

/** Lines count from 1, and both ends are inside. */
export interface LineRange {
  start: number;
  end: number;
}

export interface FileChange {
  /** The path at the head; for a deleted file, at the base. */
  path: string;
  type: ChangedFile["change_type"];
  kind: FileKind;
  before?: TreeEntry;
  after?: TreeEntry;
  /** Lines of `after` that are new, and lines of `before` that are gone. */
  added: LineRange[];
  removed: LineRange[];
  /** Unmasked. Patches are empty where `elided`; the ranges above stay exact. */
  hunks: Hunk[];
  elided: boolean;
}

const MAX_PATCH_LINES = 4000;
const MAX_PATCH_BYTES = 512 * 1024;
const MAX_TOTAL_PATCH_BYTES = 8 * 1024 * 1024;
const DIFF = ["diff-tree", "-r", "--find-renames", "-l5000", "--no-ext-diff", "--no-textconv"];
const HUNK_HEADER = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;
const [NEWLINE, PLUS, MINUS, SPACE, AT, BACKSLASH] = Buffer.from("\n+- @\\");

export function lineCount(ranges: LineRange[]): number {
  return ranges.reduce((sum, { start, end }) => sum + end - start + 1, 0);
}

/** Whether any of the sorted `ranges` meets the lines `start` to `end`. */
export function overlaps(ranges: LineRange[], start: number, end: number = start): boolean {
  let [low, high] = [0, ranges.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ranges[middle]?.end ?? 0) < start) low = middle + 1;
    else high = middle;
  }
  return (ranges[low]?.start ?? Number.POSITIVE_INFINITY) <= end;
}

function extend(ranges: LineRange[], line: number): void {
  const last = ranges.at(-1);
  if (last?.end === line - 1) last.end = line;
  else ranges.push({ start: line, end: line });
}

/** Git prints one section for each file, and two where a file became a symlink or the reverse. */
function* sections(patch: Buffer): Generator<Buffer, undefined> {
  for (let start = 0; start < patch.length; ) {
    const end = patch.indexOf("\ndiff --git ", start) + 1 || patch.length;
    yield patch.subarray(start, end);
    start = end;
  }
}

function readSection(section: Buffer, file: FileChange): void {
  let hunk: Hunk | undefined;
  let [oldLine, newLine, bodyStart] = [0, 0, 0];
  const closeHunk = (end: number): void => {
    if (hunk && !file.elided) hunk.patch = decodeText(section.subarray(bodyStart, end - 1));
  };
  for (let start = 0, end = 0; start < section.length; start = end) {
    end = section.indexOf(NEWLINE as number, start) + 1 || section.length;
    const marker = section[start];
    if (marker === AT) {
      closeHunk(start);
      const [, oldStart, oldLines = 1, newStart, newLines = 1] =
        HUNK_HEADER.exec(section.toString("latin1", start, end)) ?? [];
      [oldLine, newLine, bodyStart] = [Number(oldStart), Number(newStart), end];
      hunk = { old_start: oldLine, old_lines: +oldLines, new_start: newLine, new_lines: +newLines, patch: "" };
      file.hunks.push(hunk);
    } else if (!hunk) {
      if (file.kind === "text" && section.toString("latin1", start, start + 13) === "Binary files ")
        file.kind = "binary";
    } else if (marker === PLUS) extend(file.added, newLine++);
    else if (marker === MINUS) extend(file.removed, oldLine++);
    else if (marker === SPACE) [oldLine, newLine] = [oldLine + 1, newLine + 1];
    else if (marker !== BACKSLASH) throw new Error(`Cannot read git's diff of ${file.path}.`);
  }
  closeHunk(section.length);
}

function kindOf(entry: TreeEntry | undefined): FileKind {
  if (entry?.mode === SUBMODULE_MODE) return "submodule";
  return entry?.mode === SYMLINK_MODE ? "symlink" : "text";
}

function fileChange(status: string, before?: TreeEntry, after?: TreeEntry): FileChange {
  const type = !before ? "added" : !after ? "deleted" : status.startsWith("R") ? "renamed" : "modified";
  const entry = after ?? before;
  const path = entry?.path ?? "";
  return { path, type, kind: kindOf(entry), before, after, added: [], removed: [], hunks: [], elided: false };
}

/** A NUL byte makes git call a file binary. In source code, or at the base alone, that must not hide the new lines. */
async function reopenBinary(repo: Repository, file: FileChange, isSource: boolean): Promise<void> {
  if (!file.after) return;
  if (!isSource && !file.before) return;
  const bytes = await repo.scratchGit(["cat-file", "blob", file.after.blob]);
  if (!isSource && bytes.subarray(0, 8000).includes(0)) return;
  const lines = (text: Buffer): LineRange[] => {
    const end = text.toString("latin1").replace(/\n$/, "").split("\n").length;
    return text.length > 0 ? [{ start: 1, end }] : [];
  };
  Object.assign(file, { kind: "text", elided: true });
  if (file.before && kindOf(file.before) === "text") {
    readSection(await repo.scratchGit(["diff", "--text", file.before.blob, file.after.blob]), file);
  } else file.added = lines(bytes);
}

export interface DiffOptions {
  /** Whether a file is read as text whatever bytes it holds. */
  isSource(path: string): boolean;
  /** Off for an audit, whose patch would be the whole repository. */
  withPatches?: boolean;
}

/** The difference between two trees. */
export async function diffTrees(
  repo: Repository,
  base: Tree,
  head: Tree,
  { isSource, withPatches = true }: DiffOptions,
): Promise<FileChange[]> {
  const output = await repo.scratchGit([...DIFF, "-z", "--raw", "--patch", "--unified=3", base.commit, head.commit]);
  const rawEnd = output.indexOf("\0\0");
  const fields = nulSeparated(output.subarray(0, rawEnd + 1)).values();
  const patches = sections(output.subarray(rawEnd + 2));
  const entry = (tree: Tree, path: string): TreeEntry | undefined => tree.files.get(path) ?? tree.links.get(path);

  const files: FileChange[] = [];
  let budget = withPatches ? MAX_TOTAL_PATCH_BYTES : 0;
  for (const header of fields) {
    const status = header.slice(header.lastIndexOf(" ") + 1);
    const oldPath: string = fields.next().value ?? "";
    const newPath: string = status.startsWith("R") ? (fields.next().value ?? "") : oldPath;
    const before = status === "A" ? undefined : entry(base, oldPath);
    const file = fileChange(status, before, status === "D" ? undefined : entry(head, newPath));

    for (let count = status === "T" ? 2 : 1; count > 0; count--) {
      const section = patches.next().value;
      if (!section) throw new Error(`Git printed no diff for ${file.path}.`);
      file.elided ||= section.length > Math.min(budget, MAX_PATCH_BYTES);
      readSection(section, file);
      if (!file.elided) budget -= section.length;
    }
    if (file.kind === "binary") await reopenBinary(repo, file, isSource(file.path));
    file.elided ||= lineCount(file.added) + lineCount(file.removed) > MAX_PATCH_LINES;
    if (file.elided) for (const hunk of file.hunks) hunk.patch = "";
    files.push(file);
  }
  return files;
}
