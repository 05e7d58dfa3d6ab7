import { childrenOf, dottedName, type FunctionIr, type Ir, lastSegment } from "../../../../analysis/ir.ts";
import { textOf } from "../../../../analysis/ir-search.ts";
import { append } from "../../../../git/folders.ts";
import type { Import } from "../../../../languages/language.ts";
import { pathOf } from "./spelling.ts";

export interface Definition {
  value: Ir;
  type?: Ir;
  line: number;
}

/** A named function with the unnamed ones inside it, a class's fields, or the top of a file. */
export interface Unit {
  file: SourceFile;
  /** With the names of the units around it. */
  label: string;
  name: string;
  line: number;
  node: Ir;
  parent?: Unit;
  parameters: string[];
  /** What is assigned to each variable or field. */
  definitions: Map<string, Definition[]>;
}

export interface SourceFile {
  path: string;
  units: Unit[];
  /** The nodes at which a unit starts. */
  starts: Set<Ir>;
  imports: Pick<Import, "specifier" | "names">[];
}

export const REGISTERS = /^(get|post|put|patch|delete|all|on|use|handle|handleFunc|route)$/i;

/** The name that an unnamed function takes from the route that it serves, or from what it is assigned to. */
function nameFor(parent: Ir, inherited: string): string {
  if (parent.kind === "assign") return lastSegment(pathOf(parent.target) ?? "");
  if (parent.kind !== "call") return "";
  const [method, route] = [lastSegment(dottedName(parent)), textOf(parent.args[0])];
  return route !== undefined && REGISTERS.test(method) ? `${method}("${route}")` : inherited;
}

export function sourceFile(path: string, body: Ir[], imports: SourceFile["imports"]): SourceFile {
  const file: SourceFile = { path, units: [], starts: new Set(), imports };
  function open(node: Ir, name: string, line: number, parent?: Unit): Unit {
    const fn: Partial<FunctionIr> = node.kind === "function" ? node : {};
    const label = [parent?.label, dottedName(fn.owner), name].filter(Boolean).join(".");
    const parameters = fn.parameters?.map((each) => each.name) ?? [];
    const unit: Unit = { file, label, name, line, node, parent, parameters, definitions: new Map() };
    file.units.push(unit);
    file.starts.add(node);
    return unit;
  }
  const top: Ir = { kind: "sequence", body };
  const queue: [Ir, Unit, string][] = [[top, open(top, "", 1), ""]];
  for (const [node, outer, offered] of queue) {
    let unit = outer;
    if (node.kind === "function" || node.kind === "class") {
      const name = node.name || (outer.node.kind !== "function" || offered.includes("(") ? offered : "");
      if (name) unit = open(node, name, node.line, outer);
    }
    if (node.kind === "function") {
      for (const { name, type } of node.parameters)
        if (type) append(unit.definitions, name, { value: { kind: "list", items: [] }, type, line: node.line });
    } else if (node.kind === "class") {
      for (const { name, value, type } of node.members)
        append(unit.definitions, name, { value, type, line: node.line });
    } else if (node.kind === "assign") {
      const target = pathOf(node.target);
      if (target) append(unit.definitions, target, node);
    }
    const name = nameFor(node, offered);
    for (const child of childrenOf(node)) queue.push([child, unit, name]);
  }
  for (const { definitions } of file.units)
    for (const each of definitions.values()) each.sort((a, b) => a.line - b.line);
  return file;
}

/** What a variable was last given before `line`, here or in a unit around this one. */
export function definitionOf(unit: Unit | undefined, path: string, line: number): Definition | undefined {
  if (!unit) return undefined;
  const own = unit.definitions.get(unit.node.kind === "class" ? path.replace(/^(this|self|cls)\./, "") : path);
  if (own) return own.findLast((each) => each.line <= line) ?? (unit.parameters.includes(path) ? undefined : own[0]);
  return unit.parameters.includes(path) ? undefined : definitionOf(unit.parent, path, Number.POSITIVE_INFINITY);
}

/** Whether a path starts at a module or a function, and so holds no data. */
export function isDeclared(unit: Unit, path: string, line: number): boolean {
  const value = definitionOf(unit, path.split(".", 1)[0] ?? "", line)?.value;
  return value?.kind === "function" || (value?.kind === "member" ? value.object : value)?.kind === "import";
}

const MAX_HOPS = 12;

/** A callee or a property as the libraries' files name it: by its import, its type, or the call that made it. */
export function fullName(unit: Unit, node: Ir, line: number, hops = 0): string {
  const inner = (part: Ir, at = line): string => (hops < MAX_HOPS ? fullName(unit, part, at, hops + 1) : "?");
  if (node.kind === "member") return `${inner(node.object)}.${node.name}`;
  if (node.kind === "call") return `${inner(node.callee)}()`;
  if (node.kind === "import") {
    const module = node.specifier.replace(/^node:/, "");
    if (unit.file.path.endsWith(".java")) return node.name ?? module;
    return node.name && node.name !== "default" ? `${module}.${node.name}` : module;
  }
  if (node.kind !== "name") return "?";
  const { value, type, line: at = line } = definitionOf(unit, node.name, line) ?? {};
  if (type) return `${inner(type)}()`;
  const isAlias = value && ["import", "member", "call"].includes(value.kind);
  return isAlias ? inner(value, at - 1) : node.name;
}
