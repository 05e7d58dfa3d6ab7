import { assign, block, choice, type Ir, literal, opaque, operator, sequence, variable } from "../../../analysis/ir.ts";
import type { Lowerings, PlainNode } from "../../syntax/plain-tree.ts";
import {
  lowerBlock,
  lowerFirstChild,
  lowerIfChain,
  lowerIncrement,
  lowerSwitch,
  type SwitchCase,
} from "../../syntax/shared-lowerings.ts";
import { lowerSend, orSent } from "./lower-channels.ts";
import { asserted } from "./lower-expressions.ts";
import { lowerFunction, lowerReturn } from "./lower-functions.ts";
import { elementType, isNamed } from "./lower-types.ts";
import { bind, evidentType, lowerAssignment, lowerConstants, lowerVariables } from "./lower-variables.ts";
import { type GoState, type Lower, listOf, typed } from "./state.ts";

const lowerAll = (node: PlainNode, lower: Lower): Ir => sequence(lower.each(node.children));

function lowerRange(clause: PlainNode, lower: Lower): Ir {
  const [targets, source] = [listOf(clause.get("left")), clause.get("right")];
  const [over, type] = [variable(lower.temporary()), evidentType(source, lower)];
  const [held, itemType] = [assign(over, lower(source), clause.line, "block"), elementType(type)];
  const [key, any] = [operator("key", over), operator("element", over)];
  const element = isNamed(itemType) ? typed(any, lower(itemType), clause.line, lower) : any;
  const values =
    type?.type === "channel_type" ? [element] : targets.length === 1 ? [orSent(key, source, lower)] : [key, element];
  return sequence([held, bind(targets, values, true, lower)]);
}

function lowerFor(node: PlainNode, lower: Lower): Ir {
  const clause = node.children.find(({ field }) => field !== "body");
  if (clause?.type === "range_clause")
    return { kind: "loop", body: block([lowerRange(clause, lower), lower(node.get("body"))]) };
  const start = lower(clause?.get("initializer"));
  const test = lower(clause?.type === "for_clause" ? clause.get("condition") : clause);
  return block([
    start,
    { kind: "loop", test, body: sequence([lower(node.get("body")), lower(clause?.get("update"))]) },
  ]);
}

/** `opening` is what a case does before its own statements. */
function casesOf(node: PlainNode, lower: Lower, opening: (each: PlainNode) => Ir[]): SwitchCase[] {
  return node.children
    .filter(({ type }) => type.endsWith("_case"))
    .map((each) => ({
      values:
        each.type === "expression_case"
          ? lower.each(listOf(each.get("value")))
          : each.type === "default_case"
            ? []
            : [opaque()],
      body: [...opening(each), ...lower.each(each.children.filter(({ field }) => !field))],
    }));
}

function lowerValueSwitch(node: PlainNode, lower: Lower): Ir {
  const [start, value] = [lower(node.get("initializer")), node.get("value")];
  const subject = value ? lower(value) : literal(true);
  return block([
    start,
    lowerSwitch(
      subject,
      lower.temporary(),
      casesOf(node, lower, () => []),
      false,
    ),
  ]);
}

function lowerTypeSwitch(node: PlainNode, lower: Lower): Ir {
  const [start, held] = [lower(node.get("initializer")), variable(lower.temporary())];
  const cases = casesOf(node, lower, (each) => {
    const types = each.all("type");
    return [
      bind(listOf(node.get("alias")), [types.length === 1 ? asserted(held, types[0], lower) : held], true, lower),
    ];
  });
  const subject = assign(held, lower(node.get("value")), node.line, "block");
  return block([start, subject, lowerSwitch(opaque(), lower.temporary(), cases, false)]);
}

function lowerSelect(node: PlainNode, lower: Lower): Ir {
  const cases = casesOf(node, lower, (each) => lower.each(each.all("communication")));
  return lowerSwitch(opaque(), lower.temporary(), cases, false);
}

/** The function goes on however the call ends, and cannot rely on what it checks. */
const lowerPutOff = (node: PlainNode, lower: Lower): Ir => choice(opaque(), lower(node.children[0]));

export const STATEMENTS: Lowerings<GoState> = {
  func_literal: lowerFunction,
  function_declaration: (node, lower) =>
    assign(variable(node.get("name")?.text ?? ""), lowerFunction(node, lower), node.line, "block"),
  method_declaration: lowerFunction,
  type_declaration: lowerAll,
  var_declaration: lowerAll,
  var_spec_list: lowerAll,
  const_declaration: lowerAll,
  var_spec: lowerVariables,
  const_spec: lowerConstants,
  block: lowerBlock,
  statement_list: lowerAll,
  expression_statement: lowerFirstChild,
  labeled_statement: (node, lower) => lower(node.children[1]),
  short_var_declaration: lowerAssignment,
  assignment_statement: lowerAssignment,
  receive_statement: lowerAssignment,
  send_statement: lowerSend,
  inc_statement: lowerIncrement,
  dec_statement: lowerIncrement,
  go_statement: lowerPutOff,
  defer_statement: lowerPutOff,
  if_statement: (node, lower) => block([lowerIfChain(node, lower)]),
  for_statement: lowerFor,
  expression_switch_statement: lowerValueSwitch,
  type_switch_statement: lowerTypeSwitch,
  select_statement: lowerSelect,
  return_statement: lowerReturn,
  break_statement: () => ({ kind: "jump", to: "break" }),
  continue_statement: () => ({ kind: "jump", to: "continue" }),
};
