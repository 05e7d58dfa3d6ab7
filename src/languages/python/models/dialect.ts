import type { Dialect } from "../../../analysis/engine/dialect.ts";
import { isTrusted, prefixVerdict } from "../../../analysis/engine/guards.ts";
import { concatenate } from "../../../analysis/engine/text.ts";
import type { Value } from "../../../analysis/engine/value.ts";
import { registryOf } from "../syntax/registries.ts";
import { validatorsOf } from "./schemas.ts";

const isPath = ({ name }: Value): boolean => name?.startsWith("pathlib.") ?? false;

function joinedPath(left: Value, right: Value): Value | undefined {
  if (!isPath(left) && typeof right.constant !== "string" && (isTrusted(right) || !left.name)) return undefined;
  const name = isPath(left) || isTrusted(left) ? "pathlib.Path()" : undefined;
  return { ...concatenate([left, { constant: "/" }, right]), name };
}

export const DIALECT: Dialect = {
  encodesBackslash: true,
  validatorsOf,
  operate(operator, [left, ...rest]) {
    const [right] = rest;
    if (!left) return undefined;
    if (operator === "/") return rest.reduce<Value | undefined>((path, part) => path && joinedPath(path, part), left);
    if (operator === "in" && right?.name === "pathlib.Path().parents" && right.taints)
      return prefixVerdict(right, left, true);
    const isTar = operator === "iterable" && left.name === "tarfile.open()" && !left.taints;
    return isTar ? { items: [], element: { name: "tarfile.open().next()" } } : undefined;
  },
  hears({ fn }, parameter, resolve) {
    for (const decorator of fn.decorators ?? []) {
      const { closure } = resolve(decorator.kind === "call" ? decorator.callee : decorator);
      const registry = closure && registryOf(closure.fn);
      if (registry) return [registry, fn.parameters.indexOf(parameter)];
    }
    return undefined;
  },
};
