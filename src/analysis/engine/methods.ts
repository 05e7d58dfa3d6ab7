import type { Ir } from "../ir.ts";
import { update } from "./assignment.ts";
import { COLLECTION_METHODS } from "./collection-methods.ts";
import type { Run } from "./state.ts";
import { TEXT_METHODS } from "./text-methods.ts";
import type { CallSite, Value } from "./value.ts";
import { isContainer, UNKNOWN } from "./values.ts";

const METHODS = new Map(
  [...COLLECTION_METHODS, ...TEXT_METHODS].flatMap(([names, method]) =>
    names.split(" ").map((name) => [name, method] as const),
  ),
);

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
    update(run, root, value, [""], site.line);
    return value;
  };
  const value = METHODS.get(method)?.({ ...site, receiver: site.receiver ?? UNKNOWN, run, method, change });
  return value && !value.name && !value.taints && !isContainer(value) && value.constant === undefined
    ? { ...value, name: result.name }
    : value;
}
