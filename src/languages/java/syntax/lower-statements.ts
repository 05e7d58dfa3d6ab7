import { assign, block, type Ir, literal, opaque, operator, sequence, variable } from "../../../analysis/ir.ts";
import type { Lowerings, PlainNode } from "../../syntax/plain-tree.ts";
import {
  lowerBlock,
  lowerFirstChild,
  lowerIfChain,
  lowerSwitch,
  lowerThrow,
  type SwitchCase,
} from "../../syntax/shared-lowerings.ts";
import { bindings, lowerTyped } from "./lower-expressions.ts";
import { isCharacter } from "./lower-operators.ts";
import { typeOf, withType } from "./lower-types.ts";
import { type Context, declare, type Lower, nameOf } from "./scope.ts";

const BREAK: Ir = { kind: "jump", to: "break" };
const MAX_QUOTED = 8;

function lowerVariable(declarator: PlainNode, typeNode: PlainNode | undefined, lower: Lower): Ir {
  const [type, value] = [typeOf(typeNode, lower), declarator.get("value")];
  return declare(lower, nameOf(declarator), type ? lower(value) : lowerTyped(value, lower), declarator.line, type);
}

function lowerCase(group: PlainNode, held: Ir, lower: Lower): SwitchCase {
  const labels = group.ofType("switch_label");
  const parts = labels.flatMap(({ children }) => children);
  const bound = parts.flatMap((part) => (part.type === "pattern" ? bindings(part, held, lower) : []));
  const isDefault = labels.some(({ children, text }) => children.length === 0 || /\bdefault$/.test(text));
  // A pattern does not confine its subject, so its arm is given a test that says nothing.
  const values = parts.flatMap((part) => (part.type === "pattern" ? held : part.type === "guard" ? [] : lower(part)));
  const code = group.children.filter(({ type }) => type !== "switch_label");
  const isValue = group.type === "switch_rule" && code[0]?.type === "expression_statement";
  const body = isValue ? [yielded(lower(code[0]), group.line, lower)] : lower.each(code);
  return { values: isDefault ? [] : values, body: [...bound, ...body] };
}

const yielded = (value: Ir, line: number, { state }: Lower): Ir => assign(variable(state.yields ?? "%"), value, line);

/** Where a switch has a case for `<`, its default is text without one. */
function withoutCases(cases: SwitchCase[], groups: PlainNode[], subject: Ir, lower: Lower): SwitchCase[] {
  const labels = groups.flatMap((group) => group.ofType("switch_label")).flatMap(({ children }) => children);
  const tests = labels.flatMap((label) => isCharacter(subject, label, lower) ?? []);
  if (tests.length === 0) return cases;
  const excluded: Ir = { kind: "if", arms: tests.map((test) => ({ test, body: BREAK })) };
  return cases.map((each) => (each.values.length > 0 ? each : { ...each, body: [excluded, ...each.body] }));
}

function lowerCases(node: PlainNode, lower: Lower): Ir {
  const groups = node.get("body")?.children ?? [];
  const [subject, held, result, outer] = [
    lower(node.get("condition")),
    lower.temporary(),
    lower.temporary(),
    lower.state.yields,
  ];
  lower.state.yields = result;
  const cases = groups.map((group) => lowerCase(group, variable(held), lower));
  lower.state.yields = outer;
  return block([
    assign(variable(result), literal(null), node.line, "block"),
    lowerSwitch(subject, held, withoutCases(cases, groups, variable(held), lower), groups[0]?.type !== "switch_rule"),
    variable(result),
  ]);
}

function lowerLoop(node: PlainNode, lower: Lower): Ir {
  const [start, test] = [lower.each(node.all("init")), opaque(lower(node.get("condition")))];
  return block([
    ...start,
    { kind: "loop", test, body: sequence(lower.each([node.get("body"), ...node.all("update")])) },
  ]);
}

/** The variables that code hands to calls. An exception's message often quotes one. */
function argumentsIn(node: PlainNode | undefined): Ir[] {
  const names = new Set<string>();
  const nodes = node ? [node] : [];
  for (const { type, children } of nodes)
    for (const child of children) {
      if (type === "argument_list" && child.type === "identifier") names.add(child.text);
      if (child.type !== "try_statement") nodes.push(child);
    }
  return [...names].slice(0, MAX_QUOTED).map(variable);
}

function lowerCatch(clause: PlainNode, quoted: Ir[], lower: Lower): Ir {
  const name = nameOf(clause.children[0] ?? clause);
  const declared = declare(lower, name, opaque(), clause.line);
  lower.state.caught.set(name, quoted);
  const body = lower(clause.get("body"));
  lower.state.caught.delete(name);
  return block([declared, body]);
}

function lowerTry(node: PlainNode, lower: Lower): Ir {
  const clauses = node.ofType("catch_clause");
  const quoted = clauses.length > 0 ? argumentsIn(node.get("body")) : [];
  return {
    kind: "try",
    body: block(lower.each([...(node.get("resources")?.children ?? []), node.get("body")])),
    handlers: clauses.map((clause) => lowerCatch(clause, quoted, lower)),
    cleanup: sequence(lower.each(node.ofType("finally_clause"))),
  };
}

export const STATEMENTS: Lowerings<Context> = {
  block: lowerBlock,
  constructor_body: lowerBlock,
  expression_statement: lowerFirstChild,
  labeled_statement: (node, lower) => lower(node.children.at(-1)),
  local_variable_declaration: (node, lower) =>
    sequence(node.all("declarator").map((each) => lowerVariable(each, node.get("type"), lower))),
  resource: (node, lower) => lowerVariable(node, node.get("type"), lower),
  if_statement: lowerIfChain,
  switch_expression: lowerCases,
  yield_statement: (node, lower) => sequence([yielded(lowerFirstChild(node, lower), node.line, lower), BREAK]),
  for_statement: lowerLoop,
  while_statement: lowerLoop,
  do_statement: lowerLoop,
  enhanced_for_statement: (node, lower) => {
    const element = operator("element", lower(node.get("value")));
    const declared = declare(lower, nameOf(node), element, node.line, typeOf(node.get("type"), lower));
    return { kind: "loop", body: block([declared, lower(node.get("body"))]) };
  },
  try_statement: lowerTry,
  try_with_resources_statement: lowerTry,
  return_statement: ({ children: [value], line }, lower) => ({
    kind: "return",
    value: value ? withType(lower(value), lower.state.scope?.returns, line) : literal(null),
    line,
  }),
  throw_statement: lowerThrow,
  break_statement: () => BREAK,
  continue_statement: () => ({ kind: "jump", to: "continue" }),
};
