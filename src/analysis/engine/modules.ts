import type { Ir, Program } from "../ir.ts";
import { named, readMember } from "./access.ts";
import { evaluate } from "./evaluate.ts";
import { isolated } from "./paths.ts";
import { type Module, newFrame, type Run, read } from "./state.ts";
import type { Value } from "./values.ts";

/** Modules that load each other this deep are left for their own turn. */
const MAX_STACK = 60;

export function loadModule(run: Run, path: string): Module | undefined {
  const known = run.modules.get(path);
  const program = run.codebase.program(path);
  if (known || !program || run.stack > MAX_STACK) return known;
  const module: Module = {
    path,
    scope: { cells: new Map() },
    reassigned: new Set(program.reassigned),
    wildcards: [],
    pending: [],
  };
  run.modules.set(path, module);
  const frame = { ...newFrame(module, module.scope, { path, name: "" }), pending: module.pending };
  const { budget } = run;
  run.budget = Number.POSITIVE_INFINITY;
  isolated(run, frame, () => {
    for (const node of program.body) {
      evaluate(run, node);
      // What follows an exit that we misjudged must still be defined.
      run.dead = false;
    }
  });
  run.budget = budget;
  return module;
}

const declarations = new WeakMap<Program, Set<string>>();

function declares(program: Program | undefined, name: string): boolean {
  if (!program) return false;
  const namesIn = (node: Ir): string[] => {
    if (node.kind === "sequence") return node.body.flatMap(namesIn);
    if (node.kind === "function" && node.owner?.kind === "name") return [`${node.owner.name}.${node.name}`];
    return node.kind === "assign" && node.target.kind === "name" && node.value.kind !== "import"
      ? [node.target.name]
      : [];
  };
  if (!declarations.has(program)) declarations.set(program, new Set(program.body.flatMap(namesIn)));
  return declarations.get(program)?.has(name) ?? false;
}

function ownName(run: Run, module: Module | undefined, name: string, seen: Set<Module>): Value | undefined {
  if (!module || seen.has(module)) return undefined;
  seen.add(module);
  const [exported, cell] = [module.scope.cells.get("exports")?.value, module.scope.cells.get(name)];
  const value = exported?.fields?.get(name) ?? (cell && read(cell));
  if (value && Object.keys(value).length > 0) return value.constant === undefined ? value : { ...value, soft: true };
  for (const path of module.wildcards.flatMap(({ imported }) => imported?.paths ?? [])) {
    const found = ownName(run, loadModule(run, path), name, seen);
    if (found) return found;
  }
  return undefined;
}

/** A name that `module` sees without declaring it: from a wildcard import, or from a file of the same package. */
export function visibleName(run: Run, module: Module, name: string): Value | undefined {
  const home = run.codebase.neighbours(module.path).find((path) => declares(run.codebase.program(path), name));
  if (home) return ownName(run, loadModule(run, home), name, new Set());
  return module.wildcards.length > 0 || name.includes(".") ? ownName(run, module, name, new Set()) : undefined;
}

export function moduleMember(
  run: Run,
  { from, specifier, paths }: NonNullable<Value["imported"]>,
  name: string,
): Value | undefined {
  for (const path of paths.length > 1 ? paths.filter((each) => declares(run.codebase.program(each), name)) : paths) {
    const found = ownName(run, loadModule(run, path), name, new Set());
    if (found) return found;
  }
  if (!run.model.hasSubmodules) return undefined;
  const submodule = specifier.endsWith(".") ? specifier + name : `${specifier}.${name}`;
  return run.codebase.resolve(from, submodule).length > 0
    ? importValue(run, from, { specifier: submodule })
    : undefined;
}

export function importValue(run: Run, from: string, { specifier, name }: { specifier: string; name?: string }): Value {
  const imported = { from, specifier, paths: run.codebase.resolve(from, specifier) };
  const isOwn = specifier.startsWith(".") || (imported.paths.length > 0 && !run.model.hasSubmodules);
  const module: Value = { ...(isOwn ? undefined : named(run, run.model.moduleName(specifier), 1)), imported };
  // CommonJS: the module is whatever it assigned to `module.exports`.
  const [path] = imported.paths;
  const exported =
    path && !run.model.hasSubmodules ? loadModule(run, path)?.scope.cells.get("exports")?.value : undefined;
  const whole = exported
    ? {
        ...exported,
        name: exported.name === "exports" ? undefined : exported.name,
        imported: exported.imported ?? imported,
      }
    : module;
  if (name === "default") return moduleMember(run, imported, name) ?? whole;
  if (name && run.model.hasImplicitSelf) return moduleMember(run, imported, name) ?? named(run, name, 1);
  return name ? readMember(run, whole, name, 1) : whole;
}
