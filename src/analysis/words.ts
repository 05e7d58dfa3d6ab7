import { oncePer } from "../git/once-per.ts";
import { childrenOf, type FunctionIr, type Ir } from "./ir.ts";

const wordsOfFunction = oncePer((fn: FunctionIr): string => [...new Set(wordsIn(fn.body))].join(" "));

/** Whether a function names something anywhere in its body. */
export const mentions = (fn: FunctionIr | undefined, pattern: RegExp): boolean =>
  fn !== undefined && pattern.test(wordsOfFunction(fn));

export function wordsIn(node: Ir): string[] {
  const own =
    node.kind === "name" || node.kind === "member"
      ? node.name
      : node.kind === "literal" && typeof node.value === "string" && /^[\w-]+$/.test(node.value)
        ? node.value
        : "";
  return [own, ...childrenOf(node).flatMap(wordsIn)];
}
