import type { Node } from "web-tree-sitter";
import type { Definition, Outline } from "../../language.ts";
import {
  buildOutline,
  fieldText,
  itemsOf,
  type OutlineBuilder,
  type Visitors,
  withMentions,
} from "../../syntax/outline-builder.ts";
import type { Syntax } from "../../syntax/parse.ts";

const BRANCHES = [
  "if_statement",
  "elif_clause",
  "for_statement",
  "while_statement",
  "except_clause",
  "conditional_expression",
  "boolean_operator",
  "for_in_clause",
  "if_clause",
  "case_clause",
];
const ROUTE_DECORATOR = /^@[\w.]+\.(route|api_route|get|post|put|patch|delete|websocket)\(\s*r?["'](\/[^"']*)["']/;
const SPECIAL_CALL = /(?:importlib\.)?import_module\(|__import__\(|(?:pytest\.)?importorskip\(|(?:re_)?path\(/y;
const LOADS_BY_PATH = /[\w.]{0,30}(spec_from_file_location|SourceFileLoader)\(/y;
const TYPE_CHECKING = /^(\w+\.)?TYPE_CHECKING$/;
/** A dotted name, or its start; and a plain one where it is patched, run or kept as a module's. */
const MODULE_NAMES = [
  /["']([A-Za-z_]\w{0,80}[.:][\w.:]{0,200})["'{%]/g,
  /(?:(?:patch|multiple|run_module|resolve_name|locate|import_string)\(\s{0,80}|(?:MODULE|MOD|module) = )["'](\w{1,80})["']/g,
];

function parametersOf(node: Node): Definition["parameters"] {
  let keywordOnly = false;
  return itemsOf(node.childForFieldName("parameters")).flatMap((parameter) => {
    const name = /^\*{0,2}[\p{ID_Continue}]*/u.exec(parameter.text)?.[0] ?? "";
    const optional = parameter.type.includes("default") || name.startsWith("*");
    const entry = { name, optional, ...(keywordOnly && { keywordOnly }) };
    keywordOnly ||= name.startsWith("*");
    return name === "" || name === "*" ? [] : [entry];
  });
}

function routesOf(decorator: string): string[] {
  const [, verb, path] = ROUTE_DECORATOR.exec(decorator) ?? [];
  if (!verb) return [];
  const listed = /methods\s*=\s*[[({]([^\])}]*)/.exec(decorator)?.[1]?.match(/\w+/g);
  return (verb.endsWith("route") ? (listed ?? ["get"]) : [verb]).map((method) => `${method.toUpperCase()} ${path}`);
}

function define(node: Node, builder: OutlineBuilder): void {
  const [name, scope, parent] = [fieldText(node, "name"), builder.scope(), node.parent];
  const isPublic = !name.startsWith("_") || name.endsWith("__");
  builder.define(parent?.type === "decorated_definition" ? parent : node, node.childForFieldName("body"), {
    name,
    kind: node.type === "class_definition" ? "class" : scope?.kind === "class" ? "method" : "function",
    exported: isPublic && (!scope || (scope.kind === "class" && scope.exported)),
    parameters: parametersOf(node),
  });
}

function forTypesOnly(statement: Node): boolean {
  const block = statement.parent;
  const owner = block?.type === "block" ? block.parent : null;
  return owner?.type === "if_statement" && TYPE_CHECKING.test(fieldText(owner, "condition"));
}

function importedNames(statement: Node): string[] {
  return statement.childrenForFieldName("name").map((name) => fieldText(name, "name") || name.text);
}

const VISITORS: Visitors = {
  function_definition: define,
  class_definition: define,
  decorator: (node, { outline }) => outline.routes.push(...routesOf(node.text)),
  import_statement(node, { outline }) {
    const typeOnly = forTypesOnly(node);
    for (const specifier of importedNames(node)) outline.imports.push({ specifier, names: [], typeOnly });
  },
  import_from_statement(node, { outline }) {
    const specifier = fieldText(node, "module_name").replace(/\s/g, "");
    outline.imports.push({ specifier, names: importedNames(node), typeOnly: forTypesOnly(node) });
  },
  call(node, { outline, text }) {
    LOADS_BY_PATH.lastIndex = node.startIndex;
    if (LOADS_BY_PATH.test(text)) outline.dynamicImports = true;
    SPECIAL_CALL.lastIndex = node.startIndex;
    const callee = SPECIAL_CALL.exec(text)?.[0];
    if (!callee || `${fieldText(node, "function")}(` !== callee) return;
    const [first, second] = itemsOf(node.childForFieldName("arguments"));
    const literal = /^r?(["'])([^"']*)\1$/.exec(first?.text ?? "")?.[2];
    if (callee.endsWith("path(")) {
      if (literal !== undefined && second) outline.routes.push(`ANY /${literal}`);
    } else if (literal) outline.imports.push({ specifier: literal, names: [], typeOnly: false });
    else outline.dynamicImports = true;
  },
};

export function outlinePython(syntax: Syntax): Outline {
  return withMentions(buildOutline(syntax, VISITORS, BRANCHES), syntax.text, MODULE_NAMES);
}
