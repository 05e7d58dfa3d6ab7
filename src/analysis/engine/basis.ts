import { append } from "../../git/folders.ts";
import { answerDigest, partDigest } from "./digests.ts";
import type { Basis } from "./hits.ts";
import type { Sheet } from "./sheet.ts";
import { functionId, type Run } from "./state.ts";

export function splitId(id: string): [path: string, part: string] {
  return [id.slice(0, id.lastIndexOf("#")), id.slice(id.lastIndexOf("#") + 1)];
}

/** Whether a file's own summary will say what this function of it returns. It analyses a route only as a route. */
function isReported({ codebase, modules }: Run, id: string): boolean {
  const [path] = splitId(id);
  const own = modules.get(path)?.pending.filter(({ closure }) => functionId(closure) === id) ?? [];
  return own.length === 1 && codebase.answer(`analysed\n${path}`) === true;
}

/** All that the work for one file depends on. It ends at the result of another file's function, where there is one. */
export function basisOf(run: Run, root: Sheet, path: string, digests: Map<string, string>): Basis {
  const [sheets, asked, parts] = [new Set([root]), new Set<string>(), new Set<string>()];
  const results: Basis["results"] = [];
  for (const { general, owner, uses, asked: questions, ran } of sheets) {
    if (general?.result && owner !== path && isReported(run, general.function)) {
      results.push([...splitId(general.function), general.result.digest]);
      for (const module of general.result.modules) sheets.add(module);
      continue;
    }
    if (general) parts.add(general.function);
    for (const part of ran) parts.add(part);
    for (const question of questions) asked.add(question);
    for (const used of uses) sheets.add(used);
  }
  const read: Basis["read"] = Object.create(null);
  for (const [file, part] of [...parts].map(splitId)) {
    read[file] ??= [];
    read[file].push([part, partDigest(run.codebase.program(file), part)]);
  }
  for (const question of asked)
    if (!digests.has(question)) digests.set(question, answerDigest(run.codebase.answer(question)));
  return { asked: [...asked].map((question) => [question, digests.get(question) as string]), read, results };
}

/** Marks the work that relied on any of these questions, directly or not, so that it is done again. */
export function markStale(roots: Sheet[], questions: ReadonlySet<string>): void {
  const [sheets, users] = [new Set(roots), new Map<Sheet, Sheet[]>()];
  const stale = new Set<Sheet>();
  for (const sheet of sheets) {
    for (const question of sheet.asked) if (questions.has(question)) stale.add(sheet);
    for (const used of sheet.uses) {
      sheets.add(used);
      append(users, used, sheet);
    }
  }
  for (const sheet of stale) {
    sheet.isStale = true;
    for (const user of users.get(sheet) ?? []) stale.add(user);
  }
}
