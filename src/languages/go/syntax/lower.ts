import {
  assign,
  block,
  type ClassIr,
  type FunctionIr,
  type Ir,
  literal,
  opaque,
  operator,
  type Parameter,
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
  lowerIncrement,
  lowerSwitch,
} from "../../syntax/shared-lowerings.ts";
import { EXPRESSIONS, type GoState, type Lower } from "./lower-expressions.ts";

const lowerAll = (node: PlainNode, lower: Lower): Ir => sequence(lower.each(node.children));
const listOf = (node: PlainNode | undefined): PlainNode[] =>
  node?.type === "expression_list" ? node.children : node ? [node] : [];

function bind(targets: PlainNode[], values: Ir[], declares: boolean, lower: Lower, type?: PlainNode): Ir {
  const one = (target: PlainNode, value: Ir): Ir => {
    if (!declares && target.type === "identifier") lower.state.reassigned.add(target.text);
    return assign(lower(target), value, target.line, declares ? "block" : undefined, type && lower(type));
  };
  const [first] = targets;
  if (!first || values.length !== 1 || targets.length === 1)
    return sequence(targets.map((target, at) => one(target, values[at] ?? opaque())));
  const held = variable(lower.temporary());
  const results = targets.map((target, at) => one(target, operator("result", held, literal(at))));
  return sequence([assign(held, values[0] as Ir, first.line, "block"), ...results]);
}

function lowerAssignment(node: PlainNode, lower: Lower): Ir {
  const [targets, values] = [listOf(node.get("left")), lower.each(listOf(node.get("right")))];
  const compound = /^[^:]+(?==$)/.exec(node.tokens)?.[0];
  return bind(
    targets,
    compound ? [operator(compound, lower(targets[0]), ...values)] : values,
    node.tokens === ":=",
    lower,
  );
}

function lowerParameters(list: PlainNode | undefined, lower: Lower): Parameter[] {
  return (list?.children ?? []).flatMap((declaration) => {
    const names = declaration.all("name").map(({ text }) => text);
    const rest = declaration.type.startsWith("variadic") ? ("positional" as const) : undefined;
    return (names.length > 0 ? names : ["_"]).map((name) => ({ name, type: lower(declaration.get("type")), rest }));
  });
}

function lowerFunction(node: PlainNode, lower: Lower): FunctionIr {
  const [receiver] = lowerParameters(node.get("receiver"), lower);
  const [parameters, body] = [lowerParameters(node.get("parameters"), lower), lower(node.get("body"))];
  return {
    kind: "function",
    name: node.get("name")?.text ?? "",
    parameters,
    body,
    self: receiver?.name,
    owner: receiver?.type,
    line: node.line,
  };
}

function lowerType(node: PlainNode, lower: Lower): Ir {
  const fields = node.get("type")?.ofType("field_declaration_list")[0]?.children ?? [];
  const members = fields.flatMap((field) =>
    field.all("name").map(({ text }) => ({
      name: text,
      value: opaque(),
      type: lower(field.get("type")),
      constraints: field.get("tag")?.text,
    })),
  );
  const bases = fields.filter((field) => !field.get("name")).map((field) => lower(field.get("type")));
  const type: ClassIr = { kind: "class", name: node.get("name")?.text ?? "", bases, members, line: node.line };
  return assign(variable(type.name), type, node.line, "block");
}

function lowerFor(node: PlainNode, lower: Lower): Ir {
  const clause = node.children.find(({ field }) => field !== "body");
  const body = lower(node.get("body"));
  if (clause?.type === "range_clause") {
    const over = lower(clause.get("right"));
    const binding = bind(listOf(clause.get("left")), [operator("key", over), operator("element", over)], true, lower);
    return { kind: "loop", body: block([binding, body]) };
  }
  const test = lower(clause?.type === "for_clause" ? clause.get("condition") : clause);
  return block([
    lower(clause?.get("initializer")),
    { kind: "loop", test, body: sequence([body, lower(clause?.get("update"))]) },
  ]);
}

function lowerCases(node: PlainNode, lower: Lower): Ir {
  const value = node.get("value");
  const cases = node.children
    .filter(({ type }) => type.endsWith("_case"))
    .map((each) => ({
      values:
        each.type === "expression_case"
          ? lower.each(listOf(each.get("value")))
          : each.type === "default_case"
            ? []
            : [opaque()],
      body: lower.each(each.children.filter(({ field }) => !field)),
    }));
  const isOnValue = node.type === "expression_switch_statement";
  const alias = bind(listOf(node.get("alias")), [lower(value)], true, lower);
  const subject = !isOnValue ? opaque() : value ? lower(value) : literal(true);
  return block([lower(node.get("initializer")), alias, lowerSwitch(subject, lower.temporary(), cases, false)]);
}

const lowerSpec = (node: PlainNode, lower: Lower): Ir =>
  bind(node.all("name"), lower.each(listOf(node.get("value"))), true, lower, node.get("type"));
const LOWERINGS: Lowerings<GoState> = {
  ...EXPRESSIONS,
  func_literal: lowerFunction,
  import_declaration: lowerAll,
  import_spec_list: lowerAll,
  import_spec: (node) => {
    const specifier = node.get("path")?.text.slice(1, -1) ?? "";
    const name = node.get("name")?.text ?? specifier.replace(/[/.]v\d+$/, "").replace(/^.*[/-]/, "");
    return assign(variable(name), { kind: "import", specifier }, node.line, "block");
  },
  function_declaration: (node, lower) =>
    assign(variable(node.get("name")?.text ?? ""), lowerFunction(node, lower), node.line, "block"),
  method_declaration: lowerFunction,
  type_declaration: lowerAll,
  type_spec: lowerType,
  var_declaration: lowerAll,
  var_spec_list: lowerAll,
  const_declaration: lowerAll,
  var_spec: lowerSpec,
  const_spec: lowerSpec,
  block: lowerBlock,
  statement_list: lowerAll,
  expression_statement: lowerFirstChild,
  short_var_declaration: lowerAssignment,
  assignment_statement: lowerAssignment,
  inc_statement: lowerIncrement,
  dec_statement: lowerIncrement,
  if_statement: (node, lower) => block([lowerIfChain(node, lower)]),
  for_statement: lowerFor,
  expression_switch_statement: lowerCases,
  type_switch_statement: lowerCases,
  select_statement: lowerCases,
  return_statement: (node, lower) => {
    const values = lower.each(listOf(node.children[0]));
    return { kind: "return", value: values.length > 1 ? operator("results", ...values) : values[0], line: node.line };
  },
  break_statement: () => ({ kind: "jump", to: "break" }),
  continue_statement: () => ({ kind: "jump", to: "continue" }),
};

export function lowerGo(syntax: Syntax): Program {
  const state: GoState = { reassigned: new Set() };
  // Declarations have no order, so variables, which may call the rest, come last.
  const declarations = plainTree(syntax).children.toSorted(
    (a, b) => Number(a.type === "var_declaration") - Number(b.type === "var_declaration"),
  );
  return {
    body: lowerer(LOWERINGS, state).each(declarations),
    reassigned: [...state.reassigned],
  };
}
