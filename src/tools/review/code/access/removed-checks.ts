import { patternTable } from "../../../../analysis/engine/patterns.ts";
import { lastSegment } from "../../../../analysis/ir.ts";
import { type FileChange, overlaps } from "../../../../git/diff.ts";
import type { Tree } from "../../../../git/tree.ts";
import { builtInLibraries } from "../../../../languages/libraries.ts";
import { oncePerText } from "../../../../languages/memo.ts";
import { modelFor } from "../../../../languages/models.ts";
import { isTestPath } from "../../../../languages/roles.ts";
import { analyseFiles } from "../../../../languages/syntax/each-file.ts";
import type { ToolContext } from "../../../change/workspace.ts";
import type { ScanFinding } from "../../scanner.ts";
import { teamLibraries } from "../team-rules.ts";
import { type Guarded, guardedIn, type IsListed } from "./guarded.ts";

const LOOKUP = /^(get|load|read|fetch|current)(?!.*(admin|super|staff|owner))/i;

/** The `access_checks` that count in each file. Imports are not resolved here, so only a name's last part is compared. */
async function listedChecks(context: ToolContext): Promise<(path: string) => IsListed> {
  const own = await teamLibraries(context);
  const inLanguage = oncePerText((id: string): IsListed => {
    const libraries = [...own.filter(({ language }) => language === id), ...builtInLibraries(id)];
    const names = libraries.flatMap(({ access_checks = [] }) => access_checks.flatMap((each) => each.split(/\s+/)));
    const table = patternTable(names.map((name) => [lastSegment(name).replace(/^@/, ""), true]));
    return (name) => table(lastSegment(name)).length > 0;
  });
  return (path) => {
    const id = modelFor(path)?.id;
    return id ? inLanguage(id) : () => false;
  };
}

/**
 * Each file's guarded things by label. Those that share a label count as one. A file is left out if `changes` wrote lines
 * in it that do not parse, since a check may stand there.
 */
async function guardedByFile(
  context: ToolContext,
  tree: Tree,
  paths: string[],
  listedIn: (path: string) => IsListed,
  changes: FileChange[] = [],
): Promise<Map<string, Map<string, Guarded>>> {
  const files = new Map<string, Map<string, Guarded>>();
  const written = new Map(changes.map(({ path, added }) => [path, added]));
  for (const [path, result] of await analyseFiles(context, tree, paths, "program")) {
    const labels = new Map<string, Guarded>();
    const program = "value" in result ? result.value : undefined;
    const isInDoubt = program?.unparsed.some(({ start, end }) => overlaps(written.get(path) ?? [], start, end));
    for (const each of program && !isInDoubt ? guardedIn(program, listedIn(path)) : []) {
      const twin = labels.get(each.label);
      if (twin) for (const key of ["checks", "uses"] as const) twin[key].push(...each[key]);
      else labels.set(each.label, each);
    }
    files.set(path, labels);
  }
  return files;
}

function finding(file: string, { label, line }: Guarded, lost: string, isReplaced: boolean): ScanFinding {
  return {
    kind: "security",
    rule: `${modelFor(file)?.id}/auth-check-removed`,
    category: "owasp:access-control",
    severity: isReplaced ? "medium" : "high",
    cwe: "CWE-862",
    file,
    line_start: line,
    line_end: line,
    title: "Access check removed",
    explanation: `This change takes ${lost} away from ${label}, and adds no other check for it.`,
    fix_suggestion: `Put ${lost} back. If this is meant to be open, say so: sentinel-ignore: auth-check-removed <reason>.`,
    identity: label,
    introduced: true,
  };
}

/** Routes and views that are still there, behind fewer access checks than at the base. */
export async function removedChecks(context: ToolContext, changes: FileChange[]): Promise<ScanFinding[]> {
  const shipped = changes.filter(({ path }) => !isTestPath(path));
  if (!shipped.some(({ before, after, removed }) => before && after && removed.length > 0)) return [];
  const listedIn = await listedChecks(context);
  const base = await guardedByFile(
    context,
    context.workspace.base,
    shipped.flatMap(({ before }) => before?.path ?? []),
    listedIn,
  );
  const head = await guardedByFile(
    context,
    context.workspace.head,
    shipped.map(({ path }) => path),
    listedIn,
    shipped,
  );
  const pairs = shipped.flatMap(({ path, before }) =>
    [...(head.get(path)?.values() ?? [])].map((now) => ({
      path,
      now,
      was: base.get(before?.path ?? "")?.get(now.label),
    })),
  );

  const gainers = pairs.filter(({ now, was }) => now.checks.length > (was?.checks.length ?? 0));
  const helpers = new Set(gainers.map(({ now }) => now.label.split(".").at(-1)));
  return pairs.flatMap(({ path, now, was }) => {
    const lost = was?.checks.find((check) => !now.checks.includes(check));
    if (!was || !lost || now.checks.length >= was.checks.length) return [];
    // Asking who the user is proves nothing more where another check already stands.
    const isLookup = (check: string): boolean => LOOKUP.test(check) && !listedIn(path)(check);
    if (now.checks.length > 0 && was.checks.every((check) => now.checks.includes(check) || isLookup(check))) return [];
    const added = now.uses.filter((name) => !was.uses.includes(name));
    // The check may have moved: to the router or the class, down to each route, or into a helper.
    const hasMoved = gainers.some(
      (other) =>
        (other.now.wide && (other.path === path || !/^[A-Z]/.test(other.now.label))) ||
        (now.wide && other.path === path && other.was),
    );
    if (hasMoved || added.some((name) => helpers.has(name) || now.checks.includes(name))) return [];
    return [finding(path, now, lost, added.some((name) => name !== "AllowAny") && now.uses.length >= was.uses.length)];
  });
}
