import {
  assign,
  block,
  dottedName,
  type FunctionIr,
  type Ir,
  operator,
  type Parameter,
  variable,
} from "../../../analysis/ir.ts";
import type { PlainNode } from "../../syntax/plain-tree.ts";
import { declare } from "./lower-variables.ts";
import { isExported, type Lower, listOf, TYPE_ARGUMENT } from "./state.ts";

/** The decorator of a parameter that is a pointer. */
export const POINTER = "*";

function lowerParameters(list: PlainNode | undefined, lower: Lower): Parameter[] {
  return (list?.children ?? []).flatMap((declaration) => {
    const [names, type] = [declaration.all("name").map(({ text }) => text), declaration.get("type")];
    const rest = declaration.type.startsWith("variadic") ? ("positional" as const) : undefined;
    const decorators = type?.type === "pointer_type" ? [variable(POINTER)] : undefined;
    for (const name of names) lower.state.locals?.types.set(name, rest ? undefined : type);
    return (names.length > 0 ? names : ["_"]).map((name) => ({ name, type: lower(type), rest, decorators }));
  });
}

const pointedAtIn = ({ text }: PlainNode): Set<string> =>
  new Set(Array.from(text.matchAll(/[^&]&(\w+)/g), ([, name = ""]) => name));

export function lowerFunction(node: PlainNode, lower: Lower): FunctionIr {
  const { state } = lower;
  const { locals, results } = state;
  state.locals ??= { types: new Map(), pointedAt: pointedAtIn(node) };
  const [receiver] = lowerParameters(node.get("receiver"), lower);
  const parameters = lowerParameters(node.get("parameters"), lower);
  const named = (node.get("result")?.ofType("parameter_declaration") ?? []).flatMap((declaration) =>
    declaration.all("name").map((name) => ({ name, type: declaration.get("type") })),
  );
  state.results = named.map(({ name }) => name.text);
  const start = named.map(({ name, type }) => declare(name, type, undefined, lower));
  const generic = node.get("type_parameters")?.children[0]?.get("name")?.text;
  if (generic) {
    parameters.push({ name: TYPE_ARGUMENT });
    start.unshift(assign(variable(generic), variable(TYPE_ARGUMENT), node.line, "block"));
  }
  // The results share the body's scope: there, `rows, err := ...` assigns the result `err`.
  const body = block([...start, ...lower.each(node.get("body")?.children)]);
  Object.assign(state, { locals, results });

  const name = node.get("name")?.text ?? "";
  const internal = receiver && !(isExported(name) && isExported(dottedName(receiver.type))) ? true : undefined;
  return {
    kind: "function",
    name,
    parameters,
    body,
    self: receiver?.name,
    owner: receiver?.type,
    internal,
    line: node.line,
  };
}

export function lowerReturn(node: PlainNode, lower: Lower): Ir {
  const written = lower.each(listOf(node.children[0]));
  const values = written.length > 0 ? written : lower.state.results.map(variable);
  const [first, second] = values;
  // In `return rows, db.Find(&rows)` the call comes first.
  if (first?.kind === "name" && second && values.length === 2 && node.text.includes(`&${first.name}`)) {
    const held = variable(lower.temporary());
    const result: Ir = { kind: "return", value: operator("results", first, held), line: node.line };
    return block([assign(held, second, node.line, "block"), result]);
  }
  return { kind: "return", value: values.length > 1 ? operator("results", ...values) : first, line: node.line };
}
