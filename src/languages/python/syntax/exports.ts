import { type Assignment, childrenOf, type Ir } from "../../../analysis/ir.ts";
import { stringsIn } from "../../../analysis/ir-search.ts";

function assignmentsIn(node: Ir): Assignment[] {
  if (node.kind === "assign") return [node];
  return ["sequence", "if", "try"].includes(node.kind) ? childrenOf(node).flatMap(assignmentsIn) : [];
}

/** An import offers a name again only if it takes it from a neighbour or from a private module. */
const isOwn = (value: Ir): boolean => value.kind !== "import" || /^[._]|\._/.test(value.specifier);

/** What `__all__` lists, or else every top-level name that does not start with an underscore. */
export function exportedNames(body: Ir[]): string[] {
  const named = body
    .flatMap(assignmentsIn)
    .flatMap(({ target, value }) => (target.kind === "name" ? { name: target.name, value } : []));
  const listed = named.flatMap(({ name, value }) => (name === "__all__" ? stringsIn(value) : []));
  const unlisted = named.flatMap(({ name, value }) => (/^[_%]/.test(name) || !isOwn(value) ? [] : name));
  return [...new Set(listed.length > 0 ? listed : unlisted)];
}
