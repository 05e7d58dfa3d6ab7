import type { ChangedFunction } from "../../contracts/change/change-profile.ts";
import type { FileChange, LineRange } from "../../git/diff.ts";
import type { Definition, Outline } from "../../languages/language.ts";
import { outlinesOf } from "../../languages/outlines.ts";
import type { ToolContext } from "./workspace.ts";

export interface OutlinedChange extends FileChange {
  outlineBefore?: Outline;
  outlineAfter?: Outline;
}

export async function withOutlines(context: ToolContext, changes: FileChange[]): Promise<OutlinedChange[]> {
  const { base, head } = context.workspace;
  const paths = (side: "before" | "after"): string[] => changes.flatMap((change) => change[side]?.path ?? []);
  const [before, after] = await Promise.all([
    outlinesOf(context, base, paths("before")),
    outlinesOf(context, head, paths("after")),
  ]);
  return changes.map((change) => ({
    ...change,
    outlineBefore: change.before && before.get(change.before.path),
    outlineAfter: change.after && after.get(change.after.path),
  }));
}

/** The innermost definition around each of the lines. */
export function definitionsAt(outline: Outline | undefined, ranges: LineRange[]): Set<Definition> {
  // Definitions come in source order, so an inner one paints over the one around it.
  const owners: (Definition | undefined)[] = [];
  for (const definition of outline?.definitions ?? []) {
    owners.length = Math.max(owners.length, definition.end + 1);
    owners.fill(definition, definition.start, definition.end + 1);
  }
  return new Set(
    ranges.flatMap(({ start, end }) => owners.slice(start, end + 1)).filter((owner) => owner !== undefined),
  );
}

/** The definitions at the head that are new, or gained or lost a line. */
export function changedFunctions(change: OutlinedChange): ChangedFunction[] {
  const namesBefore = new Set(change.outlineBefore?.definitions.map(({ name }) => name));
  const grown = definitionsAt(change.outlineAfter, change.added);
  const shrunk = new Set([...definitionsAt(change.outlineBefore, change.removed)].map(({ name }) => name));
  return (change.outlineAfter?.definitions ?? [])
    .filter((definition) => grown.has(definition) || shrunk.has(definition.name) || !namesBefore.has(definition.name))
    .map(({ name, kind, start, end }) => ({
      name,
      kind,
      line_start: start,
      line_end: end,
      is_new: !namesBefore.has(name),
    }));
}
