import { childrenOf, dottedName, type Ir, lastSegment, type Program } from "../../analysis/ir.ts";
import type { Import, Outline } from "../language.ts";
import { templateSetupIn } from "../templates/helpers.ts";

const isFunction = ({ value }: { value: Ir }): boolean => value.kind === "function";
const textOf = (key: Ir | undefined): string => (key?.kind === "literal" ? String(key.value) : "");

function methodsOf(node: Ir, isTopLevel: boolean): string[] {
  if (node.kind === "class") return node.members.filter(isFunction).map(({ name }) => name);
  if (node.kind === "function") return node.owner ? [node.name] : [];
  if (node.kind === "record") return isTopLevel ? node.entries.filter(isFunction).map(({ key }) => textOf(key)) : [];
  return node.kind === "assign" && node.target.kind === "member" && isFunction(node) ? [node.target.name] : [];
}

/** `Repository[User]` extends `Repository`. */
function baseName(base: Ir): string {
  const name = dottedName(base.kind === "index" ? base.object : base);
  return lastSegment(name);
}

export interface Declarations {
  imports: Pick<Import, "specifier" | "names">[];
  declares: Outline["declares"];
}

/** What a program imports and declares, from one walk. */
export function declarationsIn({ body }: Program): Declarations {
  const imported = new Map<string, Set<string>>();
  const [methods, bases] = [new Set<string>(), new Set<string>()];
  const [topLevel, inFunctions]: [Ir[], Ir[]] = [[...body], []];
  for (const queue of [topLevel, inFunctions]) {
    for (const node of queue) {
      if (node.kind === "import") {
        const names = imported.get(node.specifier) ?? new Set();
        imported.set(node.specifier, node.name ? names.add(node.name) : names);
      } else if (node.kind !== "name" && node.kind !== "literal") {
        for (const child of childrenOf(node)) (node.kind === "function" ? inFunctions : queue).push(child);
        for (const name of methodsOf(node, queue === topLevel)) methods.add(name);
        if (node.kind === "class") for (const base of node.bases) bases.add(baseName(base));
      }
    }
  }
  for (const names of [methods, bases]) names.delete("");
  const templates = templateSetupIn(topLevel.concat(inFunctions));
  const declaresAny = methods.size + bases.size > 0 || templates;
  return {
    imports: [...imported].map(([specifier, names]) => ({ specifier, names: [...names] })),
    declares: declaresAny ? { methods: [...methods], extends: [...bases], ...(templates && { templates }) } : undefined,
  };
}

export function topNamesIn(nodes: Ir[]): string[] {
  return nodes.flatMap((node) => {
    if (node.kind === "sequence") return topNamesIn(node.body);
    if (node.kind === "function" && node.owner?.kind === "name") return `${node.owner.name}.${node.name}`;
    const isOwn = node.kind === "assign" && node.value.kind !== "import";
    return isOwn && node.target.kind === "name" ? node.target.name : [];
  });
}
