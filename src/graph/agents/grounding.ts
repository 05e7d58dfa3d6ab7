import { lastSegment } from "../../analysis/ir.ts";
import type { ChangedFile } from "../../contracts/change/change-profile.ts";
import type { LineRange } from "../../git/diff.ts";
import { importGraph } from "../../languages/import-graph.ts";
import { definitionsAt } from "../../tools/change/functions.ts";
import type { ToolContext } from "../../tools/change/workspace.ts";
import { type DiffRow, rowsOf } from "./diff-pieces.ts";
import { readableLines } from "./repository-tools.ts";

export interface Claim {
  file: string;
  line: number;
  quote: string;
}

export interface Place extends LineRange {
  /** The quote is these lines, whole, as they stand at the head. */
  wholeLines: boolean;
}

/** Models miscount lines by a few. */
const SLACK = 3;
const SHORTEST_QUOTE = 6;

const squeezed = (text: string): string => text.replace(/\s+/g, "");

function locate(rows: Omit<DiffRow, "sign">[], { line, quote }: Claim): Place | undefined {
  const wanted = squeezed(quote);
  const span = quote.trim().split("\n").length;
  const starts = [...rows.entries()].filter(([, row]) => Math.abs(row.line - line) <= SLACK);
  for (const [index, first] of starts.sort(([, a], [, b]) => Math.abs(a.line - line) - Math.abs(b.line - line))) {
    const quoted = rows.slice(index, index + span);
    const text = squeezed(quoted.map(({ code }) => code).join(""));
    if (text.includes(wanted))
      return { start: first.line, end: quoted.at(-1)?.line ?? first.line, wholeLines: text === wanted };
  }
  return undefined;
}

/** A place outside the diff counts when its function is changed, calls one that is, or is called from the diff. */
async function isReached(
  context: ToolContext,
  files: ChangedFile[],
  path: string,
  lines: string[],
  place: Place,
): Promise<boolean> {
  const { outlines, imports } = await importGraph(context, context.workspace.head);
  const [owner] = definitionsAt(outlines.get(path), [place]);
  if (!owner) return false;
  const body = lines.slice(owner.start - 1, owner.end).join("\n");
  const calls = (code: string, name: string): boolean => code.includes(`${lastSegment(name)}(`);
  return files.some((file) => {
    const sees = (from: string, to: string): boolean => from === to || imports.get(from)?.has(to) === true;
    const added = file.hunks.flatMap(rowsOf).filter(({ sign }) => sign === "+");
    return (
      (sees(path, file.path) &&
        file.functions_changed.some(({ name }) => (file.path === path && name === owner.name) || calls(body, name))) ||
      (sees(file.path, path) && added.some(({ code }) => calls(code, owner.name)))
    );
  });
}

/** Where a model's finding really is. Nowhere, unless its quote is at that place, in or reached by the change. */
export async function ground(context: ToolContext, files: ChangedFile[], claim: Claim): Promise<Place | undefined> {
  if (squeezed(claim.quote).length < SHORTEST_QUOTE) return undefined;
  const rows = files.find(({ path }) => path === claim.file)?.hunks.flatMap(rowsOf) ?? [];
  const lines = (await readableLines(context, claim.file)) ?? [];
  const place = locate(
    lines.map((code, index) => ({ line: index + 1, code })),
    claim,
  );
  if (!place) {
    // A check that the change deleted can only be quoted from the diff.
    const removed = locate(
      rows.filter(({ sign }) => sign === "-"),
      claim,
    );
    return removed && { ...removed, wholeLines: false };
  }
  const inDiff = rows.some(({ sign, line }) => sign !== " " && line >= place.start && line <= place.end);
  return inDiff || (await isReached(context, files, claim.file, lines, place)) ? place : undefined;
}
