import type { Node } from "web-tree-sitter";
import type { Outline } from "../../language.ts";
import { buildOutline, fieldText, itemsOf, type OutlineBuilder, type Visitors } from "../../syntax/outline-builder.ts";
import type { Syntax } from "../../syntax/parse.ts";

const BRANCHES = ["if_statement", "for_statement", "expression_case", "type_case", "communication_case", "&&", "||"];
const ROUTE_METHOD = /^(Handle|HandleFunc|GET|POST|PUT|PATCH|DELETE|Get|Post|Put|Patch|Delete)$/;

function define(node: Node, builder: OutlineBuilder): void {
  const receiver = node.childForFieldName("receiver")?.descendantsOfType("type_identifier")[0]?.text;
  const names = [receiver, fieldText(node, "name")].filter((name) => name !== undefined);
  // Callers depend on a parameter's type, not on its name.
  const parameters = itemsOf(node.childForFieldName("parameters")).flatMap((group) =>
    Array.from({ length: Math.max(group.childrenForFieldName("name").length, 1) }, () => ({
      name: fieldText(group, "type"),
      optional: group.type.startsWith("variadic"),
    })),
  );
  builder.define(node, node.childForFieldName("body"), {
    name: names.join("."),
    kind: receiver ? "method" : "function",
    exported: names.every((name) => /^\p{Lu}/u.test(name)),
    parameters,
  });
}

const VISITORS: Visitors = {
  function_declaration: define,
  method_declaration: define,
  // The files of a package see each other without an import.
  package_clause: (_, { outline }) => outline.imports.push({ specifier: ".", names: [], typeOnly: false }),
  import_spec: (node, { outline }) =>
    outline.imports.push({ specifier: fieldText(node, "path").slice(1, -1), names: [], typeOnly: false }),
  call_expression(node, { outline }) {
    const method = fieldText(node.childForFieldName("function"), "field");
    if (!ROUTE_METHOD.test(method)) return;
    const [first, handler] = itemsOf(node.childForFieldName("arguments"));
    const [, verb, path] = /^"(?:([A-Z]+) )?(\/.*)"$/.exec(first?.text ?? "") ?? [];
    if (path && handler)
      outline.routes.push(`${verb ?? (method.startsWith("Handle") ? "ANY" : method.toUpperCase())} ${path}`);
  },
};

export function outlineGo(syntax: Syntax): Outline {
  return buildOutline(syntax, VISITORS, BRANCHES);
}
