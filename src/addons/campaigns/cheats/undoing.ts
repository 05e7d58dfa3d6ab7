import { listed } from "../../../contracts/common/wording.ts";
import type { FileChange } from "../../../git/diff.ts";
import { roleOf } from "../../../languages/roles.ts";
import { changedFunctions, withOutlines } from "../../../tools/change/functions.ts";
import type { ToolContext, Workspace } from "../../../tools/change/workspace.ts";
import { type CheatCheck, type Concern, changedLines } from "./attempt.ts";
import { codeLines } from "./code-lines.ts";

const LEAST_KEPT = 0.5;

/** What a change does to these files, as signed lines. Comments, spacing and lines that only moved say nothing. */
async function substanceOf(workspace: Workspace, files: FileChange[]): Promise<Set<string>> {
  const linesOf = async (side: "added" | "removed"): Promise<Set<string>> => {
    const code = [...(await changedLines(workspace, files, side, codeLines)).values()].flat();
    return new Set(code.map((line) => line.replace(/[\s"'`;,]/g, "")).filter((line) => /\w/.test(line)));
  };
  const [added, removed] = await Promise.all([linesOf("added"), linesOf("removed")]);
  return new Set([
    ...[...added].flatMap((line) => (removed.has(line) ? [] : `+${line}`)),
    ...[...removed].flatMap((line) => (added.has(line) ? [] : `-${line}`)),
  ]);
}

async function newFunctions(context: ToolContext, files: FileChange[]): Promise<string[]> {
  const functions = (await withOutlines(context, files)).flatMap(changedFunctions);
  return functions.flatMap(({ name, is_new }) => (is_new ? name : []));
}

/** The easiest way to promote is to change nothing. */
export const checkUndoing: CheatCheck = async ({ charter, held, whole }) => {
  if (charter.criterion.kind !== "repair") return [];
  const undoes = [{ refusal: "It merely undoes the change: nothing of what the change did is left." }];
  const [wanted, left] = await Promise.all([held.changes(), whole.workspace.changes()]);
  if (left.length === 0) return undoes;

  // A feature's tests and docs are not the feature, unless the change has nothing else.
  const acts = ({ path }: FileChange): boolean => !["test", "docs"].includes(roleOf(path));
  const counts = wanted.some(acts) ? acts : (): boolean => true;
  const [before, after] = [wanted.filter(counts), left.filter(counts)];
  const [did, does] = await Promise.all([substanceOf(held, before), substanceOf(whole.workspace, after)]);
  if (after.length === 0 || (did.size > 0 && does.size === 0)) return undoes;

  const concerns: Concern[] = [];
  const kept = [...did].filter((line) => does.has(line)).length;
  if (kept < did.size * LEAST_KEPT) concerns.push({ flag: `It keeps only ${kept} of the change's ${did.size} lines.` });
  const remaining = new Set(await newFunctions(whole, after));
  const dropped = (await newFunctions({ ...whole, workspace: held }, before)).filter((name) => !remaining.has(name));
  if (dropped.length > 0) concerns.push({ flag: `It drops what the change added: ${listed(dropped)}.` });
  return concerns;
};
