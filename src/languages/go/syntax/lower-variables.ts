import { assign, type Ir, literal, opaque, operator, sequence, variable } from "../../../analysis/ir.ts";
import type { PlainNode } from "../../syntax/plain-tree.ts";
import { lowerKept } from "./lower-expressions.ts";
import { zeroValue } from "./lower-types.ts";
import { type Lower, listOf, pointee } from "./state.ts";

/** Assigns each value to its target, or each of one call's results. `types` are what the declaration shows. */
export function bind(
  targets: PlainNode[],
  values: Ir[],
  declares: boolean,
  lower: Lower,
  types: (PlainNode | undefined)[] = [],
): Ir {
  const { reassigned, locals } = lower.state;
  const one = (target: PlainNode, value: Ir, at: number): Ir => {
    if (declares) locals?.types.set(target.text, types[at]);
    else if (target.type === "identifier") reassigned.add(target.text);
    // After `found := false` and `row.Scan(&found)`, the constant would rule out a branch that is taken.
    const isStale = declares && value.kind === "literal" && locals?.pointedAt.has(target.text);
    const given = isStale ? operator("slice", value, opaque(), opaque()) : value;
    return assign(lower(target), given, target.line, declares ? "block" : undefined);
  };
  const [first] = targets;
  if (!first || values.length !== 1 || targets.length === 1)
    return sequence(targets.map((target, at) => one(target, values[at] ?? opaque(), at)));
  const held = variable(lower.temporary());
  const results = targets.map((target, at) => one(target, operator("result", held, literal(at)), at));
  return sequence([assign(held, values[0] as Ir, first.line, "block"), ...results]);
}

/** The type of a literal, or of what `new` or `make` gives. */
export function evidentType(value: PlainNode | undefined, lower: Lower): PlainNode | undefined {
  const made = pointee(value) ?? value;
  if (made?.type === "identifier") return lower.state.locals?.types.get(made.text);
  if (made?.type === "composite_literal") return made.get("type");
  const callee = made?.type === "call_expression" ? made.get("function") : undefined;
  return callee?.type === "identifier" && /^(new|make)$/.test(callee.text)
    ? made?.get("arguments")?.children[0]
    : undefined;
}

export function lowerAssignment(node: PlainNode, lower: Lower): Ir {
  const [targets, written] = [listOf(node.get("left")), listOf(node.get("right"))];
  const values = written.map((value) => lowerKept(value, lower));
  if (targets.length === 0) return sequence(values);
  const compound = /^[^:]+(?==$)/.exec(node.tokens)?.[0];
  const given = compound ? [operator(compound, lower(targets[0]), ...values)] : values;
  const types = written.map((value) => evidentType(value, lower));
  return bind(targets, given, node.tokens === ":=", lower, types);
}

/** A variable with a type, and with its zero value if it is given none. */
export function declare(name: PlainNode, type: PlainNode | undefined, value: Ir | undefined, lower: Lower): Ir {
  const { locals } = lower.state;
  locals?.types.set(name.text, type);
  const given = value ?? zeroValue(type, locals !== undefined && !locals.pointedAt.has(name.text), lower);
  return assign(variable(name.text), given, name.line, "block", lower(type));
}

export function lowerVariables(node: PlainNode, lower: Lower): Ir {
  const [names, type, written] = [node.all("name"), node.get("type"), listOf(node.get("value"))];
  const values = lower.each(written);
  if (type && (values.length === 0 || values.length === names.length))
    return sequence(names.map((name, at) => declare(name, type, values[at], lower)));
  return bind(
    names,
    values,
    true,
    lower,
    written.map((value) => evidentType(value, lower)),
  );
}

/** Constants that `iota` counts differ from each other and from those of other groups, so their names stand for them. */
export function lowerConstants(node: PlainNode, lower: Lower): Ir {
  const value = node.get("value");
  if (value && !/\biota\b/.test(value.text)) return lowerVariables(node, lower);
  const names = node.all("name");
  return bind(
    names,
    names.map(({ text }) => literal(text)),
    true,
    lower,
  );
}
