import { option } from "../../../analysis/conditions.ts";
import { checksOn } from "../../../analysis/engine/guards.ts";
import type { Behaviour, Caller } from "../../../analysis/engine/model.ts";
import { elementOf, keyOf, negate, numberFrom } from "../../../analysis/engine/operators.ts";
import { asCopy } from "../../../analysis/engine/prototypes.ts";
import { cleared, hazards, INPUT, partOf, type Taint } from "../../../analysis/engine/taint.ts";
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

/** JSON is harmless as code, but the text in what is parsed from it is not. */
function parsed({ args: [text] }: CallSite): Value {
  const revived = (taint: Taint): Taint =>
    taint.live & INPUT ? { ...taint, live: taint.live | hazards("code") } : taint;
  return { taints: taintsOfAll([text])?.map(revived), shape: shapeOf(text) };
}

/** The first argument, with what the others hold. */
function merged({ args }: CallSite): Value {
  const objects = args.filter(({ constant }) => constant === undefined);
  return joinAll(objects.map((object, at) => (at > 0 ? asCopy(object) : object))) ?? UNKNOWN;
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
  holds: { ensures: ({ args }) => args[0]?.ifTrue ?? [] },
  "legacy-url": { result: legacyUrl },
  bytes: { result: asBytes },
  extension: { passes: "part", clears: ["path"] },
  "from-entries": { result: fromEntries },
  "picks-keys": { result: picked },
  "reads-path": { result: atPath },
  "to-json": {
    result: ({ args: [value] }) => ({ taints: cleared(taintsOfAll([value]), hazards("code")), shape: shapeOf(value) }),
  },
  "from-json": { result: parsed },
  merges: { result: merged },
  values: { result: ({ args: [object = UNKNOWN] }) => ({ items: [], element: elementOf(object) }) },
  settled: { result: settled },
  "visits-entries": { result: visitEntries },
  "disk-storage": { result: diskStorage },
};
