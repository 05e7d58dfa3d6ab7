import { option } from "../../../analysis/conditions.ts";
import { checksOn } from "../../../analysis/engine/guards.ts";
import type { Behaviour, Caller } from "../../../analysis/engine/model.ts";
import { elementOf, keyOf, negate, numberFrom } from "../../../analysis/engine/operators.ts";
import { cleared, hazards, INPUT, partOf } from "../../../analysis/engine/taint.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { anyElement, HARMLESS, joinAll, shapeOf, taintsOfAll, UNKNOWN } from "../../../analysis/engine/values.ts";

const isNumber = ({ args: [value] }: CallSite): Value => ({
  ...HARMLESS,
  ifTrue: checksOn(value, INPUT) ?? value?.ifTrue,
});

function fromEntries({ args: [entries = UNKNOWN] }: CallSite): Value {
  const [keys, element] = anyElement(entries)?.items ?? [];
  return element ? { fields: new Map(), keys, element } : { taints: taintsOfAll([entries]) };
}

/** Bytes cannot be a query's operator, whatever they were made from. */
function asBytes({ args }: CallSite): Value {
  return { taints: cleared(taintsOfAll(args), hazards("nosql")), shape: shapeOf(args[0]) };
}

const fieldOf = (object: Value, key: string): Value =>
  object.fields?.get(key) ?? object.items?.[Number(key)] ?? object.element ?? { taints: partOf(object.taints, key) };

function picked({ args: [object = UNKNOWN, ...rest] }: CallSite): Value {
  const names = rest.flatMap((each) => each.items ?? each).map(shapeOf);
  return { fields: new Map(names.map((name) => [name, fieldOf(object, name)])) };
}

function atPath({ args: [object = UNKNOWN, path, fallback] }: CallSite): Value {
  const keys = typeof path?.constant === "string" ? path.constant.match(/[^.[\]]+/g) : undefined;
  return joinAll([keys ? keys.reduce(fieldOf, object) : elementOf(object), fallback]) ?? UNKNOWN;
}

function settled({ args: [list = UNKNOWN] }: CallSite): Value {
  const outcome = (value: Value): Value => ({ fields: new Map([["value", value]]) });
  return { items: list.items?.map(outcome) ?? [], element: list.element && outcome(list.element) };
}

function visitEntries({ args: [object = UNKNOWN, visit] }: CallSite, call: Caller): Value {
  if (visit) call(visit, [elementOf(object), object.items ? HARMLESS : keyOf(object)]);
  return object;
}

/** Unlike `new URL`, the older parser leaves `..` in a path, so its result must not pass for a URL's. */
const legacyUrl = ({ args: [address] }: CallSite): Value => ({
  ...address,
  name: address?.name === "request.url" ? "request.rawUrl" : undefined,
});

/** multer asks these functions where an upload goes, and they answer through a callback. */
function diskStorage(site: CallSite, call: Caller): Value {
  for (const ask of [option(site, "destination"), option(site, "filename")])
    if (ask?.closure) call(ask, [{ name: "request" }, { name: "upload" }, { name: "storeUpload" }]);
  return UNKNOWN;
}

/** The summaries that YAML cannot spell out, by the names under which it asks for them. */
export const BUILT_IN_SUMMARIES: Record<string, Behaviour> = {
  // Unlike parseInt, Number takes only text that is a number from end to end.
  number: { result: ({ args }) => ({ ...numberFrom(args), ifTrue: checksOn(args[0], INPUT) }) },
  "is-number": { result: isNumber },
  "is-not-number": { result: (site) => negate(isNumber(site)) },
  "needs-time-zone": { ensures: (site) => checksOn(option(site, "timeZone"), INPUT) ?? [] },
  "legacy-url": { result: legacyUrl },
  bytes: { result: asBytes },
  extension: { passes: "part", clears: ["path"] },
  "from-entries": { result: fromEntries },
  "picks-keys": { result: picked },
  "reads-path": { result: atPath },
  merges: { result: ({ args }) => joinAll(args.filter(({ constant }) => constant === undefined)) ?? UNKNOWN },
  settled: { result: settled },
  "visits-entries": { result: visitEntries },
  "disk-storage": { result: diskStorage },
};
