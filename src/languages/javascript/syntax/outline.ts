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
  "for_statement",
  "for_in_statement",
  "while_statement",
  "do_statement",
  "switch_case",
  "catch_clause",
  "ternary_expression",
  "&&",
  "||",
  "??",
];
const LOADER =
  /^(import|require(\.resolve)?|(jest|vi)\.(mock|doMock|requireActual|importActual|(require|import)Mock|unstable_mockModule|createMockFromModule))$/;
const FOLDER_LOADER = /^(import\.meta\.glob(Eager)?|require\.context)$/;
const RELATIVE_PATH = /["'`](\.\.?\/[^"'`\s]{1,200})["'`]/g;
const VERBS = new Set(["get", "post", "put", "patch", "delete", "all"]);
const SERVER_NAME = /(app|router|server|fastify|routes)$/i;
const COMMONJS_EXPORT = /^(module\.)?exports\b/;
const FUNCTIONS = new Set(["arrow_function", "function_expression", "generator_function"]);

function literalOf(node: Node | null | undefined): string | undefined {
  const isPlain = node?.type === "string" || (node?.type === "template_string" && !node.text.includes("${"));
  return isPlain ? node.text.slice(1, -1) : undefined;
}

function parametersOf(node: Node): Definition["parameters"] {
  const single = node.childForFieldName("parameter");
  return (single ? [single] : itemsOf(node.childForFieldName("parameters"))).map((parameter) => {
    const pattern = parameter.childForFieldName("pattern") ?? parameter.childForFieldName("left") ?? parameter;
    const hasDefault = parameter.type === "assignment_pattern" || parameter.childForFieldName("value") !== null;
    const optional = hasDefault || parameter.type === "optional_parameter" || pattern.type === "rest_pattern";
    return { name: pattern.type.endsWith("_pattern") ? pattern.type : pattern.text, optional };
  });
}

interface Binding {
  name: string;
  /** The whole declaration, and what stands around it. */
  holder: Node;
  exported: boolean;
}

/** The name that a function or class is declared with or assigned to. A callback has none. */
function bindingOf(node: Node): Binding | undefined {
  const parent = node.parent;
  if (!parent) return undefined;
  if (node.type.endsWith("_declaration") || parent.type === "export_statement") {
    const exported = parent.type === "export_statement";
    return { name: fieldText(node, "name") || "default", holder: exported ? parent : node, exported };
  }
  switch (parent.type) {
    case "variable_declarator": {
      const exported = parent.parent?.parent?.type === "export_statement";
      return { name: fieldText(parent, "name"), holder: parent, exported };
    }
    case "assignment_expression": {
      const target = fieldText(parent, "left");
      const name =
        target === "module.exports" ? "default" : target.replace(/^(module\.)?exports\.|(?<=\.)prototype\./, "");
      return { name, holder: parent, exported: COMMONJS_EXPORT.test(target) };
    }
    case "pair":
      return { name: fieldText(parent, "key"), holder: parent, exported: inExportedObject(parent) };
    case "field_definition":
    case "public_field_definition":
      return { name: fieldText(parent, "name") || fieldText(parent, "property"), holder: parent, exported: false };
    default:
      return undefined;
  }
}

function inExportedObject(member: Node): boolean {
  return fieldText(member.parent?.parent, "left") === "module.exports";
}

function define(node: Node, builder: OutlineBuilder): void {
  const binding =
    node.type === "method_definition"
      ? { name: fieldText(node, "name"), holder: node, exported: inExportedObject(node) }
      : node.isNamed && bindingOf(node);
  if (!binding) return;
  const { name, holder } = binding;
  const scope = builder.scope();
  const isMember = scope?.kind === "class";
  const isHidden =
    /^[#_]/.test(name) || /^(private|protected)\b/.test(builder.text.slice(holder.startIndex, holder.startIndex + 10));
  builder.define(holder, node.childForFieldName("body"), {
    name,
    kind: node.type.includes("class") ? "class" : isMember ? "method" : "function",
    exported: isMember ? scope.exported && !isHidden : binding.exported && !scope,
    parameters: parametersOf(node),
  });
}

function readImport(node: Node, { outline, text }: OutlineBuilder): void {
  const specifier = literalOf(node.childForFieldName("source"));
  if (specifier === undefined) return;
  const names = node.descendantsOfType(["import_specifier", "export_specifier"]).map((item) => fieldText(item, "name"));
  const typeOnly = /^(import|export)\s+type\s+(?!from\s*["'])/.test(text.slice(node.startIndex, node.endIndex));
  const takesDefault = names.length > 0 && itemsOf(node)[0]?.firstNamedChild?.type === "identifier";
  outline.imports.push({ specifier, names, typeOnly, ...(takesDefault && { takesDefault }) });
}

function readCall(node: Node, { outline }: OutlineBuilder): void {
  const callee = node.childForFieldName("function");
  if (!callee) return;
  if (callee.endIndex - callee.startIndex < 24 && FOLDER_LOADER.test(callee.text)) outline.dynamicImports = true;
  if (callee.endIndex - callee.startIndex < 20 && LOADER.test(callee.text)) {
    const [first] = itemsOf(node.childForFieldName("arguments"));
    const specifier = literalOf(first);
    if (specifier !== undefined) outline.imports.push({ specifier, names: [], typeOnly: false });
    else if (!first?.text.startsWith("import(")) outline.dynamicImports = true;
    return;
  }
  const verb = callee.type === "member_expression" ? fieldText(callee, "property") : "";
  if (!VERBS.has(verb)) return;
  const [first, ...handlers] = itemsOf(node.childForFieldName("arguments"));
  const [path, last] = [literalOf(first), handlers.at(-1)];
  if (!path?.startsWith("/") || !last) return;
  // An HTTP client is called the same way, but not with a function.
  if (FUNCTIONS.has(last.type) || SERVER_NAME.test(fieldText(callee, "object").slice(-10))) {
    outline.routes.push(`${verb.toUpperCase()} ${path}`);
  }
}

/** Names exported apart from their declarations: `export { a }`, `export default a`, `module.exports = { a }`. */
function namesExportedLater(root: Node): Set<string> {
  const names = root.namedChildren.flatMap((statement) => {
    if (statement.type === "export_statement") {
      if (statement.childForFieldName("source") || statement.childForFieldName("declaration")) return [];
      const value = fieldText(statement, "value");
      return value ? [value] : statement.descendantsOfType("export_specifier").map((item) => fieldText(item, "name"));
    }
    const assignment = statement.type === "expression_statement" ? statement.firstNamedChild : null;
    const value = COMMONJS_EXPORT.test(fieldText(assignment, "left")) ? assignment?.childForFieldName("right") : null;
    if (value?.type !== "object") return value ? [value.text] : [];
    return itemsOf(value).map((item) => fieldText(item, "value") || item.text);
  });
  return new Set(names);
}

const VISITORS: Visitors = {
  function_declaration: define,
  generator_function_declaration: define,
  function_expression: define,
  generator_function: define,
  arrow_function: define,
  method_definition: define,
  class_declaration: define,
  abstract_class_declaration: define,
  class: define,
  import_statement: readImport,
  import_require_clause: readImport,
  export_statement: readImport,
  call_expression: readCall,
};

export function outlineJavaScript(syntax: Syntax): Outline {
  const outline = buildOutline(syntax, VISITORS, BRANCHES);
  const exported = namesExportedLater(syntax.root);
  for (const definition of outline.definitions) {
    const [owner = "", member = "", deeper] = definition.name.split(".");
    const isPublicMember = definition.kind === "method" && !deeper && !/^[#_]/.test(member);
    definition.exported ||= exported.has(owner) && (member === "" || isPublicMember);
  }
  return withMentions(outline, syntax.text, [RELATIVE_PATH]);
}
