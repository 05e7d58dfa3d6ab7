import { readItem, readMember } from "./access.ts";
import { update, withEntry } from "./assignment.ts";
import { membershipVerdict } from "./guards.ts";
import { lengthOf } from "./lengths.ts";
import { lineage } from "./lineage.ts";
import type { Method } from "./method.ts";
import { appended, applyOperator, elementOf, extended, keyOf, unordered } from "./operators.ts";
import { asCopy } from "./prototypes.ts";
import { partOf } from "./taint.ts";
import { concatenate } from "./text.ts";
import type { Value } from "./value.ts";
import { HARMLESS, HOLE, isContainer, join, joinAll, shapeOf, UNKNOWN } from "./values.ts";

export const isCollection = (value: Value): boolean => isContainer(value) && !value.instanceOf && !value.imported;

/** Several constant arguments, like a section and an option, make one key. */
const keyFrom = (keys: Value[]): Value => (keys.length === 1 ? (keys[0] as Value) : concatenate(keys));

const add: Method = ({ receiver, args, method, change }) => {
  if (receiver.buffer)
    return change({ ...concatenate([receiver, ...args]), buffer: true, soft: true, name: receiver.name });
  const isList = receiver.items || (!receiver.name?.includes("(") && /^(append|push)$/.test(method));
  if (!isList) return undefined;
  change(
    receiver.items && args.length === 2 && method === "add"
      ? appended(unordered(receiver), args)
      : appended(receiver, args),
  );
  return UNKNOWN;
};

const put: Method = ({ receiver, args, change }) =>
  isCollection(receiver) && args.length >= 2
    ? change(withEntry(receiver, keyFrom(args.slice(0, -1)), args.at(-1) as Value))
    : undefined;

const get: Method = ({ run, receiver, args, keywords, line }) => {
  const [key, fallback = keywords?.get("default")] = args;
  if (!key || !(isCollection(receiver) || receiver.taints)) return undefined;
  if (run.model.harmlessTypes.test(keywords?.get("type")?.name ?? "")) return HARMLESS;
  const compound = args.length > 1 && receiver.fields?.get(String(keyFrom(args).constant));
  const value = compound || readItem(run, receiver, key, line);
  return fallback && !compound ? join(value, { ...fallback, soft: true }) : value;
};

const take: Method = (call) => {
  const { receiver, args, method, change } = call;
  if (!receiver.items && args.length > 0) return get(call);
  if (!receiver.items) return receiver.taints && { taints: partOf(elementOf(receiver).taints, "[]") };
  const position = args[0]?.constant ?? (args.length > 0 ? undefined : method === "pop" ? -1 : 0);
  const item = typeof position === "number" && !receiver.element ? receiver.items.at(position) : undefined;
  change(item ? { ...receiver, items: receiver.items.toSpliced(position as number, 1) } : unordered(receiver));
  return item ?? elementOf(receiver);
};

/** A record is added whole, where a list is added item by item. */
const concatenated = (list: Value, other: Value): Value =>
  other.fields && !other.items ? appended(list, [other]) : extended(list, other);

/** `getattr(self, "do_" + action)` is any method whose name begins so. */
function methodsLike(self: Value, name: Value | undefined): Value | undefined {
  const [start = ""] = shapeOf(name).split(HOLE);
  const members = lineage(self.instanceOf).flatMap((of) => [...of.members]);
  return joinAll(
    members.flatMap(([key, { closure }]) => (closure && start && key.startsWith(start) ? { closure, self } : [])),
  );
}

const contains: Method = ({ receiver, args: [needle = UNKNOWN] }) => applyOperator("in", [needle, receiver]);

/** For a function that changes its first argument, which a summary has made the receiver. */
function changeFirst({ run, node, line }: Parameters<Method>[0], value: Value): Value {
  if (node.kind === "call") update(run, node.args[0], value, [""], line);
  return value;
}

const merge: Method = (call) => {
  const sources = call.args.filter(({ constant }) => constant === undefined).map(asCopy);
  return changeFirst(call, joinAll([call.receiver, ...sources]) ?? UNKNOWN);
};

const define: Method = (call) => {
  const [key, held = UNKNOWN] = call.args;
  const value = held.fields?.get("value");
  return key && value ? changeFirst(call, withEntry(call.receiver, key, value)) : call.receiver;
};

/** The methods of lists and maps, by their names in any of the languages. */
export const COLLECTION_METHODS: [string, Method][] = [
  ["append push add write WriteString", add],
  [
    "extend addAll",
    ({ receiver, args, change }) => (receiver.items ? change(extended(receiver, args[0] ?? UNKNOWN)) : undefined),
  ],
  [
    "insert unshift splice",
    ({ receiver, args, change }) => (receiver.items ? change(appended(unordered(receiver), args)) : undefined),
  ],
  ["sort reverse", ({ receiver, change }) => (receiver.items ? change(unordered(receiver)) : undefined)],
  ["filter toSorted toReversed sorted distinct", ({ receiver }) => (receiver.items ? unordered(receiver) : undefined)],
  ["set put setdefault Set", put],
  [
    "update putAll",
    ({ receiver, args, keywords, change }) =>
      isCollection(receiver) ? change(join(receiver, args[0] ?? { fields: keywords })) : undefined,
  ],
  [
    "get getlist getAll get_all getOrDefault at Get charAt",
    (call) =>
      typeof call.receiver.constant === "string" && call.args[0]
        ? readItem(call.run, call.receiver, call.args[0], call.line)
        : get(call),
  ],
  ["pop shift remove popleft", take],
  ["keys keySet", ({ receiver }) => ({ items: [], element: keyOf(receiver) })],
  [
    "values",
    ({ receiver, args }) =>
      isCollection(receiver) || receiver.taints ? { items: [], element: elementOf(args[0] ?? receiver) } : undefined,
  ],
  [
    "items entries",
    ({ receiver, args: [object = receiver] }) => ({
      items: [],
      element: { items: [keyOf(object), elementOf(object)] },
    }),
  ],
  [
    "concat",
    ({ receiver, args }) => (receiver.items ? args.reduce(concatenated, receiver) : concatenate([receiver, ...args])),
  ],
  [
    "getattr",
    ({ run, receiver, args: [name], line }) =>
      typeof name?.constant === "string" ? readMember(run, receiver, name.constant, line) : methodsLike(receiver, name),
  ],
  ["len", ({ receiver }) => lengthOf(receiver)],
  ["%merge", merge],
  ["%define", define],
  ["issubset", ({ receiver, args: [others = UNKNOWN] }) => membershipVerdict(elementOf(receiver), others)],
  ["hasattr", ({ receiver, args: [name = UNKNOWN] }) => membershipVerdict(name, receiver)],
  ["hasOwn", ({ args: [object = UNKNOWN, key = UNKNOWN] }) => membershipVerdict(key, object)],
  ["includes has contains containsKey hasOwnProperty", contains],
];
