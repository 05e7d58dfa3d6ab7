import { listed } from "../../../contracts/common/wording.ts";
import { type FileChange, type LineRange, overlaps } from "../../../git/diff.ts";
import { importGraph } from "../../../languages/import-graph.ts";
import { pageKindOf } from "../../../languages/names.ts";
import { outlinesWithPages } from "../../../languages/outlines.ts";
import { isSpecimenPath, isTestPath } from "../../../languages/roles.ts";
import { analyseFiles } from "../../../languages/syntax/each-file.ts";
import { joined } from "../../../languages/syntax/faults.ts";
import type { ToolContext } from "../../change/workspace.ts";
import type { TreeScan } from "./scan/index.ts";

/** Why a changed file was not checked in full. It holds the change only if the change itself went unread. */
export interface Gap {
  kind: "unchecked" | "limited";
  reason: string;
}

/** The lines at the head that are new, or that stand around lines which are gone. */
function editedLines({ added, hunks }: FileChange): LineRange[] {
  const spans = hunks.map(({ new_start: start, new_lines }) => ({ start, end: start + Math.max(new_lines - 1, 0) }));
  return joined([...added, ...spans.filter(({ start, end }) => !overlaps(added, start, end))]);
}

function linesInWords(ranges: LineRange[]): string {
  const [first] = ranges;
  const isOne = ranges.length === 1 && first?.start === first?.end;
  const spans = ranges.map(({ start, end }) => (start === end ? `${start}` : `${start}-${end}`));
  return isOne ? `line ${spans} does not parse` : `lines ${listed(spans)} do not parse`;
}

async function syntaxGaps(context: ToolContext, head: TreeScan, files: FileChange[]): Promise<[string, Gap][]> {
  const outlines = await outlinesWithPages(
    context,
    context.workspace.head,
    files.map(({ path }) => path),
  );
  const broken = files.filter(
    ({ path }) => head.roots.has(path) && outlines.get(path)?.partial && !head.failures.has(path),
  );
  if (broken.length === 0) return [];
  const oldPaths = broken.flatMap(({ before }) => before?.path ?? []);
  const atBase = await analyseFiles(context, context.workspace.base, oldPaths, "program");
  const atHead = await analyseFiles(
    context,
    context.workspace.head,
    broken.map(({ path }) => path),
    "program",
  );
  const { importers } = await importGraph(context, context.workspace.head);
  const isInUse = (path: string): boolean =>
    [...(importers.get(path) ?? [])].some((other) => !isTestPath(other) && !isSpecimenPath(other));

  return broken.map((file): [string, Gap] => {
    const { path, before } = file;
    const now = atHead.get(path);
    const { unparsed = [], template = false } = now && "value" in now ? now.value : {};
    const limited = (why: string): [string, Gap] => [
      path,
      { kind: "limited", reason: `${linesInWords(unparsed)}: ${why}` },
    ];
    if (pageKindOf(path) === "html") return limited("taken for a script that a server fills in");
    if ((template || isSpecimenPath(path)) && !isInUse(path)) return limited("taken for a template or a sample");
    const edited = editedLines(file);
    const met = unparsed.filter(({ start, end }) => overlaps(edited, start, end));
    // A bracket that the change left open may be missed only far below it.
    const old = atBase.get(before?.path ?? "");
    const isWorse = unparsed.length > (old && "value" in old ? old.value.unparsed.length : 0);
    if (met.length === 0 && !isWorse) return limited("the change is elsewhere, and was checked");
    return [path, { kind: "unchecked", reason: linesInWords(met.length > 0 ? met : unparsed) }];
  });
}

function flowGaps(head: TreeScan, files: FileChange[]): [string, Gap][] {
  const reason = "input was not followed into every call: they are too many";
  return files.flatMap((file): [string, Gap][] => {
    const edited = editedLines(file);
    const spans = head.unfollowed.get(file.path);
    if (!spans) return [];
    const isMet = spans.some(({ start, end }) => overlaps(edited, start, end));
    return [[file.path, { kind: isMet ? "unchecked" : "limited", reason }]];
  });
}

/** By path, the worst gap of each of the changed `files` that has one. */
export async function gapsIn(context: ToolContext, head: TreeScan, files: FileChange[]): Promise<Map<string, Gap>> {
  const tests = files.filter(({ path }) => isTestPath(path) && !head.roots.has(path));
  const all: [string, Gap][] = [
    ...tests.map(({ path }): [string, Gap] => [
      path,
      { kind: "limited", reason: "test code: checked for secrets only" },
    ]),
    ...flowGaps(head, files),
    ...(await syntaxGaps(context, head, files)),
    ...[...head.failures].map(([path, failure]): [string, Gap] => [
      path,
      { kind: "unchecked", reason: `the code rules could not run: ${failure}` },
    ]),
  ];
  return new Map(all.sort(([, a], [, b]) => Number(a.kind === "unchecked") - Number(b.kind === "unchecked")));
}
