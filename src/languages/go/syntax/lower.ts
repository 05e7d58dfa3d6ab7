import { childrenOf, type Ir, type Program } from "../../../analysis/ir.ts";
import type { Syntax } from "../../syntax/parse.ts";
import { type Lowerings, lowerer, type PlainNode, plainTree } from "../../syntax/plain-tree.ts";
import { lowerImports } from "./imports.ts";
import { EXPRESSIONS } from "./lower-expressions.ts";
import { STATEMENTS } from "./lower-statements.ts";
import { TYPES } from "./lower-types.ts";
import { type GoState, isExported } from "./state.ts";

const LOWERINGS: Lowerings<GoState> = { ...EXPRESSIONS, ...TYPES, ...STATEMENTS };
const MAX_CHAIN = 200;

/** Each declaration of a group by itself. */
const ungrouped = (node: PlainNode): PlainNode[] =>
  /^((type|var|const)_declaration|var_spec_list)$/.test(node.type) ? node.children.flatMap(ungrouped) : [node];

function namesDeclared(node: Ir): string[] {
  if (node.kind === "sequence") return node.body.flatMap(namesDeclared);
  return node.kind === "assign" && node.target.kind === "name" ? [node.target.name] : [];
}

/** The names that a declaration needs at once. */
function namesNeeded(declaration: Ir): string[] {
  const [nodes, names]: [Ir[], string[]] = [[declaration], []];
  for (const node of nodes) {
    if (node.kind === "name") names.push(node.name);
    if (node.kind === "assign" && node.type) nodes.push(node.type);
    if (node.kind !== "function") for (const child of childrenOf(node)) nodes.push(child);
  }
  return names;
}

/** What may load another file comes late, since that file may need this one's functions and types. */
function stageOf(node: Ir): number {
  const value = node.kind === "assign" ? node.value : node;
  if (value.kind === "function" || value.kind === "literal") return 0;
  return value.kind === "class" ? Math.min(value.bases.length, 1) : 2;
}

/** Go's declarations have no order, and the engine runs them in one: each after those that it needs. */
function inRunningOrder(declarations: Ir[]): Ir[] {
  const byName = new Map(declarations.flatMap((node) => namesDeclared(node).map((name) => [name, node] as const)));
  const [seen, ordered]: [Set<Ir>, Ir[]] = [new Set(), []];
  const visit = (node: Ir | undefined, depth: number): void => {
    if (!node || seen.has(node) || depth > MAX_CHAIN) return;
    seen.add(node);
    for (const name of namesNeeded(node)) visit(byName.get(name), depth + 1);
    ordered.push(node);
  };
  for (const node of declarations.toSorted((a, b) => stageOf(a) - stageOf(b))) visit(node, 0);
  return ordered;
}

export function lowerGo(syntax: Syntax): Program {
  const file = plainTree(syntax);
  const nodes = file.children
    .filter(({ type }) => !/^(package_clause|import_declaration)$/.test(type))
    .flatMap(ungrouped);
  const types = new Map(
    nodes.filter(({ type }) => type === "type_spec").map((spec) => [spec.get("name")?.text ?? "", spec.get("type")]),
  );
  const state: GoState = { reassigned: new Set(), types, unnamedStructs: new Map(), results: [] };
  const declarations = lowerer(LOWERINGS, state).each(nodes);
  const isProgram = file.ofType("package_clause")[0]?.children[0]?.text === "main";
  return {
    body: [...lowerImports(file), ...inRunningOrder([...declarations, ...state.unnamedStructs.values()])],
    exported: isProgram ? [] : declarations.flatMap(namesDeclared).filter(isExported),
    reassigned: [...state.reassigned],
  };
}
