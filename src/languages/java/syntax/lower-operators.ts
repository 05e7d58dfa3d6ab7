import { type Ir, literal, operator } from "../../../analysis/ir.ts";
import { chainOperands, type PlainNode } from "../../syntax/plain-tree.ts";
import { lowerBinary } from "../../syntax/shared-lowerings.ts";
import type { Lower } from "./scope.ts";

/** The engine reads the other languages' meanings into these: a path, a format, a union. */
const ARITHMETIC: Record<string, string> = { "/": "//", "%": "number", "|": "number" };
const ESCAPED_CHARACTER = /^'(<|\\')'$/;
const LETTER_OR_DIGIT = /^'[a-zA-Z0-9]'$/;

export const arithmeticName = (token: string): string => ARITHMETIC[token] ?? token;

/**
 * `c == '<'`, as a hand-written escape tests it. Where it is false, the character is text that lacks a `<`, which is
 * what the engine needs to know.
 */
export function isCharacter(subject: Ir, character: PlainNode, lower: Lower): Ir | undefined {
  if (!ESCAPED_CHARACTER.test(character.text)) return undefined;
  const arms = [
    { test: operator("==", subject, lower(character)), body: literal(true) },
    { test: operator("in", lower(character), subject), body: { kind: "jump", to: "throw" } satisfies Ir },
  ];
  return { kind: "if", arms, otherwise: literal(false) };
}

/** The variable that `c >= 'a'` or `'a' <= c` compares with a letter or a digit. */
function bounded(node: PlainNode | undefined): PlainNode | undefined {
  if (node?.type === "parenthesized_expression") return bounded(node.children[0]);
  if (node?.type !== "binary_expression" || !/^[<>]=$/.test(node.tokens)) return undefined;
  const [left, right] = node.children;
  const [subject, bound] = left?.type === "identifier" ? [left, right] : [right, left];
  return subject?.type === "identifier" && LETTER_OR_DIGIT.test(bound?.text ?? "") ? subject : undefined;
}

export function lowerOperation(node: PlainNode, lower: Lower): Ir {
  const [left, right, token] = [node.get("left"), node.get("right"), node.tokens];
  const ranged = token === "&&" ? bounded(left) : undefined;
  // A character within a range of letters is one of a fixed list.
  if (ranged && ranged.text === bounded(right)?.text) return operator("==", lower(ranged), operator("number"));
  if (/^[=!]=$/.test(token) && left?.type === "identifier" && right?.type === "character_literal") {
    const test = isCharacter(lower(left), right, lower);
    if (test) return token === "==" ? test : operator("not", test);
  }
  const types = token === "+" ? chainOperands(node).map((each) => each?.type) : [];
  const isCharacterSum =
    types.length === 2 && types.includes("character_literal") && types.includes("decimal_integer_literal");
  if (!isCharacterSum && !ARITHMETIC[token]) return lowerBinary(node, lower);
  return { kind: "operator", operator: ARITHMETIC[token] ?? "number", operands: lower.each(chainOperands(node)) };
}
