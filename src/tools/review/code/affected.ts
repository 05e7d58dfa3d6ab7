import type { Program } from "../../../analysis/ir.ts";
import type { FileChange } from "../../../git/diff.ts";
import { append } from "../../../git/folders.ts";
import type { Tree } from "../../../git/tree.ts";
import { importGraph, reachable } from "../../../languages/import-graph.ts";
import { resolverOf } from "../../../languages/index.ts";
import type { Outline, Resolver } from "../../../languages/language.ts";
import { modelFor } from "../../../languages/models.ts";
import { task } from "../../../languages/programs.ts";
import { isTestPath } from "../../../languages/roles.ts";
import { analyseFiles } from "../../../languages/syntax/each-file.ts";
import type { ToolContext } from "../../change/workspace.ts";
import { hasMarker } from "../suppression.ts";
import { isLibrary, neighboursIn, partnersIn } from "./codebase.ts";
import { redefinedNames, type Statement, statementsOf, type Taken } from "./statements.ts";

/** The parts of one file that a change can make behave differently. */
interface Effect {
  /** Top-level names. With ANY among them, all that the file has. */
  names: Set<string>;
  methods: Set<string>;
}

type Effects = Map<string, Effect>;

interface Brought {
  isAffected: boolean;
  /** Through a wildcard. */
  names: Set<string>[];
  methods: Set<string>[];
}

const ANY = "";
const sizeOf = (effect: Effect | undefined): number => (effect ? effect.names.size + effect.methods.size : 0);

async function programsOf(context: ToolContext, tree: Tree, paths: Iterable<string>): Promise<Map<string, Program>> {
  const results = [...(await analyseFiles(context, tree, paths, task))];
  return new Map(results.flatMap(([path, result]) => ("value" in result ? [[path, result.value]] : [])));
}

function editedNames({ type, hunks, elided }: FileChange, before?: Program, after?: Program): Set<string> {
  // A new suppression may hide a flow that starts in any caller.
  const isPlainEdit = type === "modified" && !elided && !hunks.some(({ patch }) => hasMarker(patch));
  return isPlainEdit && before && after ? redefinedNames(before, after) : new Set([ANY]);
}

/** What one import brings into `path` of what is affected elsewhere. */
function broughtBy(path: string, { specifier, name }: Taken, effects: Effects, resolve: Resolver): Brought {
  const module = resolve(path, { specifier, names: [] });
  const isPython = modelFor(path)?.hasSubmodules;
  const loaded = name && isPython ? resolve(path, { specifier, names: [name] }) : module;
  // Python lists the packages on the way to a module before it.
  const names = (isPython ? module.slice(-1) : module).flatMap((home) => effects.get(home)?.names ?? []);
  // A module that is taken whole, or a submodule, may be used in any way.
  const whole = !name || name === "default" ? module : loaded.filter((target) => !module.includes(target));
  return {
    isAffected:
      whole.some((target) => effects.get(target)?.names.size) ||
      names.some((each) => each.has(name ?? ANY) || each.has(ANY)),
    names: name === "*" ? names : [],
    methods: loaded.flatMap((target) => effects.get(target)?.methods ?? []),
  };
}

/** Told from the outline, which is much smaller than the file's statements. */
function mayBeAffected({ imports }: Outline, bring: (taken: Taken) => Brought): boolean {
  return imports.some(({ specifier, names, takesDefault }) =>
    (names.length === 0 || takesDefault ? [undefined, ...names] : names)
      .map((name) => bring({ specifier, name }))
      .some(({ isAffected, methods }) => isAffected || methods.some(({ size }) => size > 0)),
  );
}

/** A module that is loaded and never named, as by `import a.b` in Python, may be reached under any other name. */
function loadsUnnamed(
  outline: Outline | undefined,
  statements: Statement[],
  bring: (taken: Taken) => Brought,
): boolean {
  const named = new Set(statements.flatMap(({ imports }) => imports.map(({ specifier }) => specifier)));
  return (outline?.imports ?? []).some(
    ({ specifier, typeOnly }) => !typeOnly && !named.has(specifier) && bring({ specifier }).isAffected,
  );
}

/** An import of types runs nothing, but tells the rules whose method a parameter's is. */
function typeImportersOf(outlines: ReadonlyMap<string, Outline>, resolve: Resolver): Map<string, string[]> {
  const importers = new Map<string, string[]>();
  for (const [path, { imports }] of outlines) {
    for (const imported of imports.filter(({ typeOnly }) => typeOnly))
      for (const target of resolve(path, imported)) append(importers, target, path);
  }
  return importers;
}

/** Adds to `effect` each statement that refers to something affected, in its file or in one that it imports. */
function spread(statements: Statement[], effect: Effect, bring: (taken: Taken) => Brought): void {
  const [importing, methods] = [new Set<Statement>(), new Set<string>()];
  for (const statement of statements) {
    for (const brought of statement.imports.map(bring)) {
      if (brought.isAffected) importing.add(statement);
      for (const names of brought.names) for (const name of names) effect.names.add(name);
      for (const names of brought.methods) for (const name of names) methods.add(name);
    }
  }
  const calling = statements.filter(({ members }) => [...members].some((name) => methods.has(name)));

  const users = new Map<string, Statement[]>();
  for (const statement of statements) for (const name of statement.variables) append(users, name, statement);
  const affected = new Set([...importing, ...calling, ...[...effect.names].flatMap((name) => users.get(name) ?? [])]);
  for (const statement of affected) {
    for (const name of statement.declares.length > 0 ? statement.declares : [ANY]) {
      if (!effect.names.has(name)) for (const user of users.get(name) ?? []) affected.add(user);
      effect.names.add(name);
    }
  }
  for (const statement of effect.names.has(ANY) ? statements : affected)
    for (const method of statement.methods) effect.methods.add(method);
}

/** Follows the edited names from file to file, through the statements that refer to them. */
async function usersOfEdits(context: ToolContext, changes: FileChange[]): Promise<string[]> {
  const { base, head } = context.workspace;
  const [{ imports, importers, outlines }, resolve] = await Promise.all([importGraph(context, head), resolverOf(head)]);
  const edited = changes.flatMap(({ path, type }) => (type === "modified" ? path : []));
  const [before, after] = [await programsOf(context, base, edited), await programsOf(context, head, edited)];
  const effects: Effects = new Map();
  for (const change of changes) {
    const names = editedNames(change, before.get(change.path), after.get(change.path));
    effects.set(change.path, { names, methods: new Set() });
  }

  const shipped = reachable(
    imports,
    [...imports.keys()].filter((path) => !isTestPath(path)),
  );
  const bringTo =
    (path: string) =>
    (taken: Taken): Brought =>
      broughtBy(path, taken, effects, resolve);
  const mayCallIn = (path: string): boolean => {
    const outline = outlines.get(path);
    return (
      shipped.has(path) &&
      outline !== undefined &&
      !isLibrary(head, path, outline) &&
      mayBeAffected(outline, bringTo(path))
    );
  };
  const statements = new Map([...after].map(([path, program]) => [path, statementsOf(program)]));
  const typeImporters = typeImportersOf(outlines, resolve);
  const announced = new Map<string, number>();
  const again = new Set<string>();
  for (let wave = [...effects.keys()]; wave.length > 0; ) {
    const unread = wave.filter((path) => !statements.has(path));
    for (const [path, program] of await programsOf(context, head, unread)) statements.set(path, statementsOf(program));
    const next = new Set<string>();
    for (const path of wave) {
      const effect = effects.get(path) ?? { names: new Set(statements.has(path) ? [] : [ANY]), methods: new Set() };
      const own = statements.get(path) ?? [];
      if (loadsUnnamed(outlines.get(path), own, bringTo(path))) effect.names.add(ANY);
      spread(own, effect, bringTo(path));
      if (sizeOf(effect) === (announced.get(path) ?? 0)) continue;
      effects.set(path, effect);
      announced.set(path, sizeOf(effect));
      for (const importer of [...(importers.get(path) ?? []), ...(typeImporters.get(path) ?? [])])
        (effects.has(importer) ? again : next).add(importer);
    }
    wave = [...next].filter(mayCallIn);
    // Second visits wait for the first ones to end, or a barrel would be gone through for each link of a chain.
    if (wave.length > 0) continue;
    wave = [...again].filter(mayCallIn);
    again.clear();
  }
  return [...effects.keys()];
}

/** The changed files, and all that may call into what changed. */
export async function affectedFiles(context: ToolContext, changes: FileChange[]): Promise<string[]> {
  const { base, head } = context.workspace;
  if (base.files.size === 0 || changes.length === 0) return changes.map(({ path }) => path);
  // Where a package's files see each other's names, no import says who uses one.
  const shared = changes.flatMap(({ path }) => (modelFor(path)?.sharesFolderScope ? path : []));
  const packages = shared.flatMap((path) => [path, ...neighboursIn(head, path), ...partnersIn(head, path)]);
  const { importers } = await importGraph(context, head);
  const others = changes.filter(({ path }) => !modelFor(path)?.sharesFolderScope);
  return [...reachable(importers, packages).keys(), ...(await usersOfEdits(context, others))];
}
