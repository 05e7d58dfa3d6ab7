import type { Ir, Program } from "../../languages/ir.ts";

/** A module, or one name from it. */
export interface Taken {
  specifier: string;
  name?: string;
}

/** One top-level statement of a file: what it gives a name to, and what it refers to. */
export interface Statement {
  node: Ir;
  /** Empty where it does something other than declare. */
  declares: string[];
  /** The methods of the classes in it, which a caller may reach without naming the class. */
  methods: string[];
  variables: Set<string>;
  members: Set<string>;
  imports: Taken[];
}

function declaredBy(node: Ir): string[] {
  return node.kind === "assign" && node.target.kind === "name" ? [node.target.name, ...declaredBy(node.value)] : [];
}

function describe(node: Ir): Statement {
  const [variables, members] = [new Set<string>(), new Set<string>()];
  const found: Statement = { node, declares: declaredBy(node), methods: [], variables, members, imports: [] };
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

/** The code of each declared name, and under "" that of all other statements, without its place in the file. */
function codeByName({ body, reassigned }: Program): Map<string, string> {
  const code = new Map<string, string>(reassigned.map((name) => [name, "reassigned"]));
  for (const node of body.flatMap(flattened)) {
    const text = JSON.stringify(node).replaceAll(/"(line|end)":\d+/g, "");
    const names = declaredBy(node);
    for (const name of names.length > 0 ? names : [""]) code.set(name, (code.get(name) ?? "") + text);
  }
  return code;
}

/** The top-level names that were added, removed or given other code. "" stands for the other statements. */
export function redefinedNames(before: Program, after: Program): Set<string> {
  const [was, is] = [codeByName(before), codeByName(after)];
  return new Set([...was.keys(), ...is.keys()].filter((name) => was.get(name) !== is.get(name)));
}
