import type { Node } from "web-tree-sitter";
import type { Outline } from "../../language.ts";
import { buildOutline, fieldText, itemsOf, type OutlineBuilder, type Visitors } from "../../syntax/outline-builder.ts";
import type { Syntax } from "../../syntax/parse.ts";

const BRANCHES = [
  "if_statement",
  "for_statement",
  "enhanced_for_statement",
  "while_statement",
  "do_statement",
  "switch_label",
  "catch_clause",
  "ternary_expression",
  "&&",
  "||",
];
const MAPPING = /^@(Get|Post|Put|Patch|Delete|Request)Mapping\s*\([^"]*"([^"]*)"/;

function define(node: Node, builder: OutlineBuilder): void {
  const modifiers = node.firstChild?.type === "modifiers" ? node.firstChild.children : [];
  const isCallable = node.type === "method_declaration" || node.type === "constructor_declaration";
  builder.define(node, node.childForFieldName("body"), {
    name: fieldText(node, "name"),
    kind: isCallable ? "method" : "class",
    exported: modifiers.some((modifier) => modifier.type === "public") && (builder.scope()?.exported ?? true),
    parameters: itemsOf(node.childForFieldName("parameters")).map((parameter) => ({
      name: fieldText(parameter, "type") || (parameter.firstNamedChild?.text ?? ""),
      optional: parameter.type === "spread_parameter",
    })),
  });
}

function readImport(node: Node, { outline }: OutlineBuilder): void {
  const name = itemsOf(node).find((child) => child.type.endsWith("identifier"))?.text ?? "";
  const wholePackage = node.type === "package_declaration" || node.text.includes("*");
  outline.imports.push({ specifier: wholePackage ? `${name}.*` : name, names: [], typeOnly: false });
}

const VISITORS: Visitors = {
  class_declaration: define,
  interface_declaration: define,
  enum_declaration: define,
  record_declaration: define,
  method_declaration: define,
  constructor_declaration: define,
  package_declaration: readImport,
  import_declaration: readImport,
  annotation(node, { outline }) {
    const [, verb, path] = MAPPING.exec(node.text) ?? [];
    if (verb) outline.routes.push(`${verb === "Request" ? "ANY" : verb.toUpperCase()} ${path}`);
  },
};

export function outlineJava(syntax: Syntax): Outline {
  const outline = buildOutline(syntax, VISITORS, BRANCHES);
  // A class's own package and `import a.*` load only the classes that the file mentions.
  const mentioned = [...new Set(syntax.text.match(/\b[A-Z]\w*/g))];
  for (const imported of outline.imports) if (imported.specifier.endsWith("*")) imported.names = mentioned;
  return outline;
}
