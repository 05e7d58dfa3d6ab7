import { extname } from "node:path/posix";
import type { FileNote } from "../../contracts/review/findings.ts";
import { type FileChange, type LineRange, overlaps } from "../../git/diff.ts";
import { grammarOf } from "../../languages/names.ts";
import { isSpecimenPath, isTestPath, roleOf } from "../../languages/roles.ts";
import { asFaulty } from "../../languages/syntax/faults.ts";
import { MAX_PARSE_BYTES, withSyntax } from "../../languages/syntax/parse.ts";
import type { Scanner } from "./scanner.ts";
import { MAX_SCAN_BYTES } from "./secrets/scan.ts";

/** From an opening marker to its closing one, or a marker that was left on its own. */
interface Conflict extends LineRange {
  /** Where its first marker begins in the text. */
  index: number;
  fenced: boolean;
}

const MAY_HAVE_MARKER = /^\+?(<{7}|>{7})/m;
const OPENING = /^<{7,}( |\r?$)/;
const DIVIDER = /^={7,}\r?$/;
const CLOSING = /^>{7,}( |\r?$)/;
const LABELLED = /^(<{7}|>{7}) \S/;
/** Around code in Markdown, AsciiDoc and HTML. */
const FENCE = /^ {0,3}(`{3,}|~{3,})|^(----|\.\.\.\.)\r?$|<\/?pre\b/;
const QUOTING_FORMATS = new Set([".diff", ".patch", ".snap", ".rej"]);

function conflictsIn(lines: string[]): Conflict[] {
  const conflicts: Conflict[] = [];
  let open: (Conflict & { divided?: boolean }) | undefined;
  let [index, fence] = [0, ""];
  for (const [row, line] of lines.entries()) {
    const here = { start: row + 1, end: row + 1, index, fenced: fence !== "" };
    const mark = FENCE.exec(line)?.[0].trim().replace("/", "");
    if (mark) fence = fence === "" ? mark : mark.startsWith(fence) ? "" : fence;
    if (open && DIVIDER.test(line)) open.divided = true;
    else if (open?.divided && CLOSING.test(line)) {
      if (conflicts.at(-1) !== open) conflicts.push(open);
      open.end = row + 1;
      open = undefined;
    } else {
      if (OPENING.test(line)) open = here;
      if (LABELLED.test(line)) conflicts.push(here);
    }
    index += line.length + 1;
  }
  return conflicts;
}

/** Git puts its markers around lines that were there. An example of a conflict is written whole. */
function wrapsOldLines({ start, end }: Conflict, { added }: FileChange, lines: string[]): boolean {
  const isOld = (line: string, at: number): boolean => line.trim() !== "" && !overlaps(added, start + 1 + at);
  return overlaps(added, start) && overlaps(added, end) && lines.slice(start, end - 1).some(isOld);
}

async function firstConflict(file: FileChange, text: string): Promise<Conflict | undefined> {
  const { path, added } = file;
  const lines = text.split("\n");
  const written = conflictsIn(lines).filter(({ start, end }) => overlaps(added, start) || overlaps(added, end));
  const certain = written.find((conflict) => wrapsOldLines(conflict, file, lines));
  if (certain || written.length === 0) return certain;

  const grammar = grammarOf(path);
  const isSpecimen = isSpecimenPath(path) || (isTestPath(path) && !grammar);
  const role = roleOf(path);
  if (QUOTING_FORMATS.has(extname(path)) || (isSpecimen && role !== "docs" && !/(^|\/)templates?\//.test(path)))
    return undefined;
  if (grammar && text.length <= MAX_PARSE_BYTES) {
    return withSyntax(grammar, text, (syntax) => {
      const { isCode } = asFaulty(syntax);
      return written.find(({ index }) => isCode(index));
    });
  }
  // In prose, seven of ">" may be a quotation of a quotation.
  const isProse = role === "docs" || role === "data";
  return written.find(({ start, end, fenced }) => !isProse || (end > start && !fenced));
}

/** A file with conflict markers is neither of its two versions, so no review of it says what will ship. */
export const scanConflicts: Scanner = async ({ workspace }, files) => {
  const suspects = files.filter(
    ({ kind, after, added, elided, hunks }) =>
      kind === "text" &&
      added.length > 0 &&
      (after?.size ?? 0) <= MAX_SCAN_BYTES &&
      (elided || hunks.some(({ patch }) => MAY_HAVE_MARKER.test(patch))),
  );
  const byPath = new Map(suspects.map((file) => [file.path, file]));
  const unchecked: FileNote[] = [];
  for await (const [{ path }, text] of workspace.head.texts(byPath.keys())) {
    const conflict = MAY_HAVE_MARKER.test(text) && (await firstConflict(byPath.get(path) as FileChange, text));
    if (conflict) unchecked.push({ path, reason: `a merge conflict's markers are left at line ${conflict.start}` });
  }
  return { findings: [], unchecked, limited: [] };
};
