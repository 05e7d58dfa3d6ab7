import { childrenOf, dottedName, type Ir, type Program } from "../../../analysis/ir.ts";

/** A module, or one name from it. */
export interface Taken {
  specifier: string;
  name?: string;
}

/** One top-level statement of a file: what it gives a name to, and what it refers to. */
export interface Statement {
  /** The names that it binds or whose objects it may alter. Empty where it does more than that. */
  declares: string[];
  /** The methods of the classes in it, which a caller may reach without naming the class. */
  methods: string[];
  variables: Set<string>;
  members: Set<string>;
  imports: Taken[];
}

function declaredBy(node: Ir): string[] {
  if (node.kind !== "assign") return [];
  const names: string[] = [];
  const queue: Ir[] = [node];
  for (const part of queue) {
    if (part.kind === "assign") {
      // CommonJS `exports` holds every name that the file is imported by.
      if (part.target.kind !== "name" || part.target.name === "exports") return [];
      names.push(part.target.name);
    } else if (part.kind === "call" && part.callee.kind === "member") {
      const [receiver] = dottedName(part.callee).split(".");
      if (receiver) names.push(receiver);
    }
    if (part.kind !== "function") for (const child of childrenOf(part)) queue.push(child);
  }
  return names;
}

function describe(node: Ir): Statement {
  const [variables, members] = [new Set<string>(), new Set<string>()];
  const found: Statement = { declares: declaredBy(node), methods: [], variables, members, imports: [] };
  // Types, decorators and default values count too, so this walks more than `childrenOf` does.
  const queue: object[] = [node];
  for (const part of queue as Ir[]) {
    if (part.kind === "name") variables.add(part.name);
    else if (part.kind === "member") members.add(part.name);
    else if (part.kind === "import") found.imports.push(part);
    else if (part.kind === "class") for (const { name } of part.members) found.methods.push(name);
    for (const inner of Object.values(part)) if (inner && typeof inner === "object") queue.push(inner);
  }
  return found;
}

function flattened(node: Ir): Ir[] {
  if (node.kind === "sequence" && !node.scoped) return node.body.flatMap(flattened);
  return node.kind === "literal" ? [] : [node];
}

export function statementsOf({ body }: Program): Statement[] {
  return body.flatMap(flattened).map(describe);
}

function keysOf(node: Ir): string[] {
  const names = new Set(declaredBy(node));
  return names.size > 0 ? [...names] : [""];
}

/** The code of each declared name, and under "" that of all other statements, without its place in the file. */
function codeByName({ body, reassigned }: Program): Map<string, string> {
  const code = new Map<string, string>(reassigned.map((name) => [name, "reassigned"]));
  for (const node of body.flatMap(flattened)) {
    const text = JSON.stringify(node).replaceAll(/"(line|end)":\d+/g, "");
    for (const name of keysOf(node)) code.set(name, (code.get(name) ?? "") + text);
  }
  return code;
}

/** The top-level names that were added, removed or given other code. "" stands for the other statements, and their order. */
export function redefinedNames(before: Program, after: Program): Set<string> {
  const [was, is] = [codeByName(before), codeByName(after)];
  const names = new Set([...was.keys(), ...is.keys()].filter((name) => was.get(name) !== is.get(name)));
  const orderIn = ({ body }: Program): string =>
    body
      .flatMap(flattened)
      .flatMap(keysOf)
      .filter((name) => !names.has(name))
      .join();
  return orderIn(before) === orderIn(after) ? names : names.add("");
}
