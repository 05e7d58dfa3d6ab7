import { type Arm, anyOf, assign, block, type Ir, literal, opaque, operator, variable } from "../../analysis/ir.ts";
import { chainOperands, type Lowerer, type PlainNode } from "./plain-tree.ts";

const OPERATORS: Record<string, string> = { "&&": "and", "||": "or", "??": "or", "===": "==", "!==": "!=", "!": "not" };

export const operatorName = (token: string): string => OPERATORS[token] ?? token;

export function lowerBinary<State>(node: PlainNode, lower: Lowerer<State>): Ir {
  return { kind: "operator", operator: operatorName(node.tokens), operands: lower.each(chainOperands(node)) };
}

export function lowerNumber(node: PlainNode): Ir {
  const value = Number(node.text.replaceAll("_", ""));
  return Number.isFinite(value) ? literal(value) : operator("number");
}

export const lowerFirstChild = <State>(node: PlainNode, lower: Lowerer<State>): Ir => lower(node.children[0]);
export const lowerBlock = <State>(node: PlainNode, lower: Lowerer<State>): Ir => block(lower.each(node.children));
export const lowerName = (node: PlainNode): Ir => variable(node.text);

/** `x++` and its like: the variable is no longer a known number. */
export function lowerIncrement<State>(node: PlainNode, lower: Lowerer<State>): Ir {
  return assign(lower(node.children[0]), operator("number"), node.line);
}

export function lowerThrow<State>(node: PlainNode, lower: Lowerer<State>): Ir {
  return { kind: "sequence", body: [operator("thrown", ...lower.each(node.children)), { kind: "jump", to: "throw" }] };
}

export function lowerReturn<State>(node: PlainNode, lower: Lowerer<State>): Ir {
  return { kind: "return", value: node.children[0] ? lower(node.children[0]) : literal(null), line: node.line };
}

/** An `if` with its chain of `else if`, in the languages that nest each in the one before. */
export function lowerIfChain<State>(node: PlainNode, lower: Lowerer<State>): Ir {
  const arms: Arm[] = [];
  let rest: PlainNode | undefined = node;
  while (rest?.type === node.type) {
    const steps = lower.each([...rest.all("initializer"), rest.get("condition")]);
    arms.push({ test: { kind: "sequence", body: steps }, body: lower(rest.get("consequence")) });
    rest = rest.get("alternative");
    if (rest?.type === "else_clause") rest = rest.children[0];
  }
  return { kind: "if", arms, otherwise: rest && lower(rest) };
}

export interface SwitchCase {
  /** None for the default. */
  values: Ir[];
  body: Ir[];
}

/** A switch as a chain of tests. With `fallsThrough`, a case that does not jump goes on into the next few. */
export function lowerSwitch(subject: Ir, held: string, cases: SwitchCase[], fallsThrough: boolean): Ir {
  const arms: Arm[] = [];
  let otherwise: Ir | undefined;
  let labels: Ir[] = [];
  let isDefault = false;
  for (const [position, { values, body }] of cases.entries()) {
    labels.push(...values);
    isDefault ||= values.length === 0;
    if (fallsThrough && body.length === 0) continue;
    const next = fallsThrough && !endsInJump(body) ? (cases[position + 1]?.body ?? []) : [];
    // A copy of anything but simple statements could double the program at each level of nesting.
    const run = block([...body, ...next.filter(({ kind }) => kind === "call" || kind === "assign").filter(isSmall)]);
    if (isDefault) otherwise = run;
    else arms.push({ test: anyOf(labels.map((label) => operator("==", variable(held), label))), body: run });
    [labels, isDefault] = [[], false];
  }
  const chain: Ir = arms.length > 0 ? { kind: "if", arms, otherwise } : (otherwise ?? opaque());
  return block([assign(variable(held), subject, 0, "block"), { kind: "loop", once: true, body: chain }]);
}

const isSmall = (node: Ir): boolean => JSON.stringify(node).length < 2000;

function endsInJump(body: Ir[]): boolean {
  const last = body.at(-1);
  return last?.kind === "sequence" ? endsInJump(last.body) : last?.kind === "jump" || last?.kind === "return";
}
