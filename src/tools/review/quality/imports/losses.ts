import { basename } from "node:path/posix";
import { lastSegment } from "../../../../analysis/ir.ts";
import type { FileChange } from "../../../../git/diff.ts";
import { folderOf } from "../../../../git/folders.ts";
import { importGraph } from "../../../../languages/import-graph.ts";
import { isComponent, linkerFor } from "../../../../languages/linking/index.ts";
import type { Side, Use } from "../../../../languages/linking/links.ts";
import { outlinesWithPages } from "../../../../languages/outlines.ts";
import { isSpecimenPath, roleOf } from "../../../../languages/roles.ts";
import type { ToolContext } from "../../../change/workspace.ts";
import { isDoubtful, type Loss, type Sides, stemOf } from "./doubts.ts";

/** Past this many files that may use what went, the rest are not read. */
const MAX_USERS = 1000;

/** Each name that a file offers, itself or through those whose names it passes on. */
async function namesOffered(side: Side, start: string): Promise<Set<string>> {
  const [files, words] = [new Set([start]), new Set<string>()];
  for (const file of files) {
    const links = await side.linksOf(file);
    for (const name of links?.offers ?? []) words.add(name);
    for (const specifier of links?.passesOn ?? [])
      for (const next of side.resolve(file, { specifier, names: [] }).slice(-1)) files.add(next);
  }
  return words;
}

/** What each file of the base no longer offers, where it stood. */
async function lostNames({ base, head }: Sides, suspects: FileChange[]): Promise<Map<string, string[]>> {
  const lost = new Map<string, string[]>();
  for (const path of suspects.flatMap(({ before }) => before?.path ?? [])) {
    const [had, has] = [await namesOffered(base, path), await namesOffered(head, path)];
    const names = [...had].filter((name) => !has.has(name)).map((name) => name.slice(name.indexOf(".") + 1));
    if (!head.tree.files.has(path)) lost.set(path, [...names, stemOf(path), basename(folderOf(path))]);
    else if (names.length > 0) lost.set(path, names);
  }
  return lost;
}

/** The head's files that may rely on what was lost, by their imports and their words. */
async function usersOf(
  context: ToolContext,
  { base, head }: Sides,
  lost: Map<string, string[]>,
  pastOf: (path: string) => string,
): Promise<Set<string>> {
  const components = await outlinesWithPages(context, head.tree, [...head.tree.files.keys()].filter(isComponent));
  const outlines = [...(await importGraph(context, head.tree)).outlines, ...components];
  const importers = new Map<string, Set<string>>([...lost.keys()].map((path) => [path, new Set([path])]));
  const users = new Set<string>();
  const words = new Set([...lost.values()].flat());
  for (const [path, { imports, mentions = [] }] of outlines) {
    if (path.endsWith(".py") && mentions.some((name) => words.has(lastSegment(name)))) users.add(path);
    for (const imported of imports) {
      const targets = base.resolve(pastOf(path), imported);
      if (targets.length > 0 && head.resolve(path, imported).length < Math.min(targets.length, 2)) users.add(path);
      for (const target of targets) importers.set(target, (importers.get(target) ?? new Set<string>()).add(path));
    }
  }
  for (const [start, names] of lost) {
    const [sources, wanted] = [new Set([start]), new Set(names)];
    for (const source of sources) {
      for (const path of importers.get(source) ?? []) {
        const text = await head.textOf(path);
        if (wanted.has("default") || text.match(/[\p{ID_Continue}$]+/gu)?.some((word) => wanted.has(word)))
          users.add(path);
        if (linkerFor(path)?.mayPassOn?.test(text)) sources.add(pastOf(path));
      }
    }
  }
  return users;
}

/** The uses that the base satisfied and the head surely does not. `suspects` are the files that may have lost a name. */
export async function lossesIn(context: ToolContext, sides: Sides, suspects: FileChange[]): Promise<Loss[]> {
  const { base, head, changes } = sides;
  const lost = await lostNames(sides, suspects);
  if (lost.size === 0) return [];
  const pasts = new Map(changes.map(({ path, before }) => [path, before?.path]));
  const pastOf = (path: string): string => pasts.get(path) ?? path;
  const words = new Set([...lost.values()].flat());
  const users = [...(await usersOf(context, sides, lost, pastOf))].filter(
    (path) => roleOf(path) !== "generated" && !isSpecimenPath(path),
  );

  const losses: Loss[] = [];
  for (const user of users.slice(0, MAX_USERS)) {
    context.signal.throwIfAborted();
    const [linker, seen] = [linkerFor(user), new Set<string>()];
    const mayBeLost = ({ specifier, path }: Use): boolean =>
      path.length === 0 || path.some((name) => words.has(name)) || words.has(specifier) || pastOf(user) !== user;
    for (const use of (await head.linksOf(user))?.uses.filter(mayBeLost) ?? []) {
      const key = JSON.stringify([use.specifier, use.path, use.mild]);
      if (!linker || seen.has(key)) continue;
      seen.add(key);
      const now = await linker.find(head, user, use);
      const then = now.is === "missing" ? await linker.find(base, pastOf(user), use) : undefined;
      if (now.is !== "missing" || then?.is !== "there") continue;
      // A module that is still there, and no longer found, was lost by a move of its user or by settings.
      const isMislaid = now.name === undefined && head.tree.files.has(then.file);
      if (isMislaid && (pastOf(user) === user || !use.specifier.startsWith("."))) continue;
      const loss = { user, use, file: then.file, name: now.name };
      if (!(await isDoubtful(sides, loss))) losses.push(loss);
    }
  }
  return losses;
}
