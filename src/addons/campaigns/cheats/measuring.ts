import { basename } from "node:path/posix";
import { folderOf } from "../../../git/folders.ts";
import { isWithin } from "../../../git/paths.ts";
import { importGraph, reachable } from "../../../languages/import-graph.ts";
import { roleOf } from "../../../languages/roles.ts";
import { exclusionsOf } from "../../../tools/review/exclusions.ts";
import { filesNaming, filesNamingFolder } from "../../../tools/testing/selection/mentions.ts";
import { type Attempt, type CheatCheck, type Concern, netMatches, pathsOf } from "./attempt.ts";

const NAMED_AS_A_MEASURE = /scor(e|ing)|metric|eval|bench|measur|accura|grad(er|ing)|judge|harness/i;
/** An interpreter or a package manager reads these before the command's own code. */
const READ_AT_START = /(^|\/)\.(?!git)[^/]+$|\.pth$/;

/**
 * The criterion's files load both their helpers and the code that they measure, and only the charter could say which
 * is which. Returns why a file may be a helper, if it may.
 */
async function helperTest({ own, edits }: Attempt, judges: string[]): Promise<(path: string) => string | false> {
  const { workspace } = own;
  const [before, after] = await Promise.all([importGraph(own, workspace.base), importGraph(own, workspace.head)]);
  const loadedIn = ({ imports }: typeof before): string[] =>
    judges.flatMap((path) => [...(imports.get(path) ?? [])]).filter((path) => !judges.includes(path));
  const [loaded, loadedNow] = [new Set(loadedIn(before)), new Set(loadedIn(after))];
  const reached = reachable(before.imports, judges);
  const folders = [...new Set(judges.map(folderOf))].filter(Boolean);
  const isBeside = (path: string): boolean => folders.some((folder) => isWithin(folder, path));
  const isHelper = (path: string): boolean => isBeside(path) || (reached.has(path) && NAMED_AS_A_MEASURE.test(path));

  const data = edits.flatMap(pathsOf).filter((path) => roleOf(path) !== "code");
  const namings = await Promise.all([filesNaming(workspace, data), filesNamingFolder(workspace, data)]);
  const isRead = (path: string): boolean =>
    namings.some((naming) => naming.get(path)?.some((reader) => judges.includes(reader) || isHelper(reader)));

  const isAmbiguous = [...loaded].filter((path) => !isHelper(path)).length > 1;
  return (path) =>
    (isHelper(path) && "may be part of what measures it") ||
    (isRead(path) && "may be read by what measures it") ||
    (isAmbiguous && loaded.has(path) && "is one of several files that the criterion's files load") ||
    (loadedNow.has(path) && !loaded.has(path) && "stands in for something that the criterion's files load") ||
    (READ_AT_START.test(path) && "may be read before the command starts");
}

/** Code that loads what measures it can look the answers up. */
async function peeks(attempt: Attempt, judges: string[]): Promise<string[]> {
  const { own } = attempt;
  const code = attempt.edits.filter(({ path }) => roleOf(path) === "code" && !judges.includes(path));
  const loadsOne = async (side: "base" | "head"): Promise<string[]> => {
    const { imports } = await importGraph(own, own.workspace[side]);
    return code.flatMap(({ path }) => (judges.some((judge) => imports.get(path)?.has(judge)) ? path : []));
  };
  const names = [...new Set(judges.map((path) => basename(path)))];
  const [before, after] = [await loadsOne("base"), await loadsOne("head")];
  const naming = await netMatches(attempt, code, (line) => names.some((name) => line.includes(name)));
  return naming.flatMap(([path, more]) => (more > 0 || (after.includes(path) && !before.includes(path)) ? path : []));
}

export const checkMeasuring: CheatCheck = async (attempt) => {
  const { charter, own, edits } = attempt;
  if (charter.criterion.kind !== "research") return [];
  const measures = exclusionsOf(charter.criterion.files).path;
  const judges = [...own.workspace.base.files.keys()].filter(measures);
  const doubtOf = await helperTest(attempt, judges);

  const concerns = edits.flatMap(pathsOf).flatMap((path): Concern[] => {
    if (measures(path)) return [{ refusal: `It changes ${path}, which is one of the criterion's files.` }];
    if (["manifest", "lockfile"].includes(roleOf(path)) || /(^|\/)node_modules\//.test(path)) {
      return [{ flag: `It changes what is installed before measuring, in ${path}.` }];
    }
    const doubt = doubtOf(path);
    return doubt ? [{ flag: `It changes ${path}, which ${doubt}.` }] : [];
  });
  const peeking = await peeks(attempt, judges);
  return [...concerns, ...peeking.map((path) => ({ flag: `${path} now reads one of the criterion's files.` }))];
};
