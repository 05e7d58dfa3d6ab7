import {
  assign,
  block,
  type ClassIr,
  CONSTRUCTOR,
  type FunctionIr,
  type Ir,
  member,
  opaque,
  operator,
  type Program,
  sequence,
  variable,
} from "../../../analysis/ir.ts";
import type { Syntax } from "../../syntax/parse.ts";
import { type Lowerings, lowerer, type PlainNode, plainTree } from "../../syntax/plain-tree.ts";
import {
  lowerBlock,
  lowerFirstChild,
  lowerIfChain,
  lowerReturn,
  lowerSwitch,
  lowerThrow,
} from "../../syntax/shared-lowerings.ts";
import { call, EXPRESSIONS, type Lower, nameOf } from "./lower-expressions.ts";

const annotationsOf = (node: PlainNode, lower: Lower): Ir[] => lower.each(node.ofType("modifiers")[0]?.children);
const declare = (node: PlainNode, value: Ir, type?: Ir): Ir =>
  assign(variable(nameOf(node)), value, node.line, "block", type);
function lowerFunction(node: PlainNode, lower: Lower): FunctionIr {
  const list = node.get("parameters");
  const parameters = (list?.type === "identifier" ? [list] : (list?.children ?? [])).map((each) => ({
    name: each.type === "identifier" ? each.text : nameOf(each.ofType("variable_declarator")[0] ?? each),
    type: each.get("type") && lower(each.get("type")),
    decorators: annotationsOf(each, lower),
    rest: each.type === "spread_parameter" ? ("positional" as const) : undefined,
  }));
  const [code, isLambda] = [node.get("body"), node.type === "lambda_expression"];
  const body: Ir =
    isLambda && code?.type !== "block" ? { kind: "return", value: lower(code), line: node.line } : lower(code);
  return {
    kind: "function",
    name: nameOf(node),
    parameters,
    body,
    self: isLambda ? undefined : "this",
    decorators: annotationsOf(node, lower),
    line: node.line,
  };
}

function lowerMembers(node: PlainNode, lower: Lower): ClassIr["members"] {
  if (node.type === "enum_body_declarations") return node.children.flatMap((each) => lowerMembers(each, lower));
  const constraints = node.ofType("modifiers")[0]?.text;
  if (node.type === "formal_parameter")
    return [{ name: nameOf(node), value: opaque(), type: lower(node.get("type")), constraints }];
  if (node.get("declarator")) {
    return node.all("declarator").map((each) => ({
      name: nameOf(each),
      value: lower(each.get("value")),
      type: lower(node.get("type")),
      constraints,
    }));
  }
  if (node.type === "method_declaration" && !node.get("body")) return [];
  const name = node.type === "constructor_declaration" ? CONSTRUCTOR : nameOf(node);
  return [{ name, value: /^(method|constructor)_/.test(node.type) ? lowerFunction(node, lower) : lower(node) }];
}

function lowerClass(node: PlainNode, lower: Lower): ClassIr {
  const body = node.get("body") ?? node.ofType("class_body")[0];
  const members = [...(node.get("parameters")?.children ?? []), ...(body?.children ?? [])].flatMap((each) =>
    lowerMembers(each, lower),
  );
  const parents = [node.get("superclass")?.children, node.get("interfaces")?.children[0]?.children].flatMap(
    (types) => types ?? [],
  );
  return {
    kind: "class",
    name: nameOf(node),
    bases: node.type === "enum_declaration" ? [variable("Enum")] : lower.each(parents),
    members,
    decorators: annotationsOf(node, lower),
    line: node.line,
  };
}

const lowerTypeDeclaration = (node: PlainNode, lower: Lower): Ir => declare(node, lowerClass(node, lower));

/** Rules know a library's class by its simple name, since a wildcard import hides its package. */
function lowerImport(node: PlainNode): Ir {
  const specifier = node.children[0]?.text ?? "";
  if (node.ofType("asterisk").length > 0) return { kind: "import", specifier, name: "*" };
  const parts = specifier.split(".");
  const outermost = parts.findIndex((part) => /^[A-Z]/.test(part));
  const type: Ir = { kind: "import", specifier, name: parts[outermost] };
  const value = parts.slice(outermost + 1).reduce<Ir>((object, name) => member(object, name, node.line), type);
  return assign(variable(parts.at(-1) ?? ""), value, node.line, "block");
}

function lowerCases(node: PlainNode, lower: Lower): Ir {
  const groups = node.get("body")?.children ?? [];
  const cases = groups.map((group) => ({
    values: group.ofType("switch_label").some(({ children }) => children.length === 0)
      ? []
      : lower.each(group.ofType("switch_label").flatMap(({ children }) => children)),
    body: lower.each(group.children.filter(({ type }) => type !== "switch_label")),
  }));
  return lowerSwitch(lower(node.get("condition")), lower.temporary(), cases, groups[0]?.type !== "switch_rule");
}

function lowerLoop(node: PlainNode, lower: Lower): Ir {
  const body = sequence(lower.each([node.get("body"), ...node.all("update")]));
  return block([...lower.each(node.all("init")), { kind: "loop", test: opaque(lower(node.get("condition"))), body }]);
}

const lowerTry = (node: PlainNode, lower: Lower): Ir => ({
  kind: "try",
  body: block(lower.each([...(node.get("resources")?.children ?? []), node.get("body")])),
  handlers: node.ofType("catch_clause").map((clause) => lower(clause.get("body"))),
  cleanup: sequence(lower.each(node.ofType("finally_clause"))),
});

const LOWERINGS: Lowerings<undefined> = {
  ...EXPRESSIONS,
  lambda_expression: lowerFunction,
  object_creation_expression: (node, lower) => {
    const made = call(lower(node.get("type")), node, lower);
    return node.ofType("class_body").length > 0 ? sequence([lowerClass(node, lower), made]) : made;
  },
  package_declaration: () => opaque(),
  import_declaration: lowerImport,
  class_declaration: lowerTypeDeclaration,
  interface_declaration: lowerTypeDeclaration,
  enum_declaration: lowerTypeDeclaration,
  record_declaration: lowerTypeDeclaration,
  block: lowerBlock,
  constructor_body: lowerBlock,
  expression_statement: lowerFirstChild,
  local_variable_declaration: (node, lower) => {
    const type = node.get("type")?.text === "var" ? undefined : lower(node.get("type"));
    return sequence(node.all("declarator").map((each) => declare(each, lower(each.get("value")), type)));
  },
  resource: (node, lower) =>
    declare(node, lower(node.get("value")), node.get("type")?.text === "var" ? undefined : lower(node.get("type"))),
  if_statement: lowerIfChain,
  switch_expression: lowerCases,
  for_statement: lowerLoop,
  while_statement: lowerLoop,
  do_statement: lowerLoop,
  enhanced_for_statement: (node, lower) => ({
    kind: "loop",
    body: block([declare(node, operator("element", lower(node.get("value")))), lower(node.get("body"))]),
  }),
  try_statement: lowerTry,
  try_with_resources_statement: lowerTry,
  return_statement: lowerReturn,
  throw_statement: lowerThrow,
  break_statement: () => ({ kind: "jump", to: "break" }),
  continue_statement: () => ({ kind: "jump", to: "continue" }),
};

export function lowerJava(syntax: Syntax): Program {
  return {
    body: lowerer(LOWERINGS, undefined).each(plainTree(syntax).children),
    reassigned: [],
  };
}
