import type { Ir } from "../ir.ts";
import { update } from "./assignment.ts";
import { COLLECTION_METHODS } from "./collection-methods.ts";
import type { CallSite } from "./model.ts";
import type { Run } from "./state.ts";
import { TEXT_METHODS } from "./text-methods.ts";
import { isContainer, UNKNOWN, type Value } from "./values.ts";

interface MethodCall extends CallSite {
  run: Run;
  receiver: Value;
  method: string;
  /** Replaces the receiver where it is kept. */
  change(value: Value): Value;
}
export type Method = (call: MethodCall) => Value | undefined;

// Built on first use: the two tables import this module, through the rest of the engine.
let byName: Map<string, Method> | undefined;
const methodsByName = (): Map<string, Method> =>
  (byName ??= new Map(
    [...COLLECTION_METHODS, ...TEXT_METHODS].flatMap(([names, method]) =>
      names.split(" ").map((name) => [name, method]),
    ),
  ));

/** The methods of text, lists and maps, which the languages spell differently and mean alike. */
export function callMethod(
  run: Run,
  site: CallSite,
  method: string,
  place: Ir | undefined,
  result: Value,
): Value | undefined {
  const change = (value: Value): Value => {
    let root = place;
    // In `text.append(a).append(b)`, each call changes `text`.
    while (value.buffer && root?.kind === "call" && root.callee.kind === "member") root = root.callee.object;
    update(run, root, value);
    return value;
  };
  const value = methodsByName().get(method)?.({ ...site, receiver: site.receiver ?? UNKNOWN, run, method, change });
  return value && !value.name && !value.taints && !isContainer(value) && value.constant === undefined
    ? { ...value, name: result.name }
    : value;
}
