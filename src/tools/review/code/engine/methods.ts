import type { Ir } from "../../../languages/ir.ts";
import { readItem, readMember } from "./access.ts";
import { update, withEntry } from "./assignment.ts";
import {
  checksOn,
  harmlessWithout,
  isTrusted,
  matchVerdict,
  membershipVerdict,
  prefixVerdict,
  URL_HAZARDS,
  verdict,
} from "./guards.ts";
import type { Site } from "./model.ts";
import { appended, applyOperator, elementOf, extended, keyOf, numberFrom, slice, unordered } from "./operators.ts";
import type { Run } from "./state.ts";
import { cleared, hazards, INPUT, partOf, unite } from "./taint.ts";
import { concatenate, format, joinWith } from "./text.ts";
import {
  afterChecks,
  HARMLESS,
  isContainer,
  join,
  joinAll,
  shapeOf,
  taintsOfAll,
  UNKNOWN,
  type Value,
} from "./values.ts";

interface MethodCall extends Site {
  run: Run;
  receiver: Value;
  method: string;
  /** Replaces the receiver where it is kept. */
  change(value: Value): Value;
}
type Method = (call: MethodCall) => Value | undefined;

const isRegex = ({ name, regex }: Value): boolean =>
  regex !== undefined || /^(RegExp|re\.compile|regexp\.\w+)\(\)$/.test(name ?? "");
const isCollection = (value: Value): boolean => isContainer(value) && !value.instanceOf && !value.imported;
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
  if (!receiver.items) return args.length > 0 ? get(call) : undefined;
  const position = args[0]?.constant ?? (args.length > 0 ? undefined : method === "pop" ? -1 : 0);
  const item = typeof position === "number" && !receiver.element ? receiver.items.at(position) : undefined;
  change(item ? { ...receiver, items: receiver.items.toSpliced(position as number, 1) } : unordered(receiver));
  return item ?? elementOf(receiver);
};

const replace: Method = ({ run, receiver, args: [pattern = UNKNOWN, replacement = UNKNOWN], method }) => {
  const isEverywhere = !run.model.replacesOnce || method === "replaceAll" || pattern.marks?.includes("global");
  const isPattern = pattern.regex !== undefined || (method === "replaceAll" && !run.model.replacesOnce);
  const removed = pattern.regex ?? shapeOf(pattern);
  // Taking `../` out of `....//` leaves `../`.
  const harmless = isEverywhere && !/^(\\?\.){2}\\?\/$/.test(removed) ? harmlessWithout(removed, isPattern) : 0;
  const kept = {
    taints: cleared(receiver.taints, harmless),
    shape: harmless && !receiver.taints ? "0" : shapeOf(receiver),
  };
  return replacement.taints ? concatenate([kept, replacement]) : kept;
};

const substitute: Method = ({ receiver, args }) => {
  const [pattern, replacement, subject] = receiver.name === "re" ? args : [receiver, ...args];
  const source = pattern?.regex ?? shapeOf(pattern);
  const harmless = harmlessWithout(source, true);
  return {
    taints: unite(cleared(subject?.taints, harmless), replacement?.taints),
    shape: harmless === INPUT ? "0" : undefined,
  };
};

const match: Method = ({ receiver, args, method }) => {
  if (receiver.name === "Matcher()") return matchVerdict({ regex: receiver.regex }, receiver.element, "both");
  const isModule = receiver.name === "re" || receiver.name === "regexp";
  const isOnText = !isModule && !isRegex(receiver) && (receiver.taints !== undefined || method === "matches");
  if (!isModule && !isOnText && !isRegex(receiver) && !/^(test|fullmatch|match|MatchString)$/.test(method))
    return undefined;
  const [pattern, subject] = isModule ? args : isOnText ? [args[0], receiver] : [receiver, args[0]];
  const anchors = /^(fullmatch|matches)$/.test(method) ? "both" : method === "match" && !isOnText ? "start" : "none";
  const result = matchVerdict(pattern, subject, anchors);
  if (/^(test|matches|MatchString)$/.test(method)) return result;
  const groups = afterChecks({ taints: subject?.taints }, matchVerdict(pattern, subject, "both").ifTrue ?? []);
  return { ...result, shape: undefined, taints: partOf(groups.taints, "match()") };
};

const contains: Method = ({ receiver, args: [needle = UNKNOWN] }) => applyOperator("in", [needle, receiver]);

const position: Method = ({ receiver, args: [needle = UNKNOWN] }) => {
  if (needle.fields || (!receiver.taints && !receiver.items && !needle.taints)) return undefined;
  return { ...membershipVerdict(needle, receiver), name: "position", element: prefixVerdict(receiver, needle) };
};

const sameText: Method = ({ receiver }) => {
  if (isContainer(receiver) && !receiver.buffer) return receiver.instanceOf ? undefined : receiver;
  return {
    taints: cleared(receiver.taints, hazards("nosql")),
    shape: shapeOf(receiver),
    speaksFor: receiver.speaksFor,
    name: receiver.name?.startsWith("pathlib.") ? receiver.name : undefined,
  };
};

const METHODS: [string, Method][] = [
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
  [
    "keys keySet",
    ({ receiver, args }) => ({
      items: [],
      element: keyOf(receiver.name === "Object" ? (args[0] ?? UNKNOWN) : receiver),
    }),
  ],
  [
    "values",
    ({ receiver, args }) =>
      receiver.name === "Object" || isCollection(receiver) || receiver.taints
        ? { items: [], element: elementOf(args[0] ?? receiver) }
        : undefined,
  ],
  [
    "items entries",
    ({ receiver, args: [object = receiver] }) => ({
      items: [],
      element: { items: [keyOf(object), elementOf(object)] },
    }),
  ],
  [
    "join",
    ({ receiver, args: [other = { constant: "," }] }) =>
      receiver.items || (receiver.taints && !other.items && !other.taints)
        ? joinWith(other, receiver)
        : receiver.constant !== undefined || other.items
          ? joinWith(receiver, other)
          : undefined,
  ],
  [
    "concat",
    ({ receiver, args }) => (receiver.items ? args.reduce(extended, receiver) : concatenate([receiver, ...args])),
  ],
  [
    "format format_map formatted",
    ({ receiver, args, keywords, method }) =>
      receiver.name && !receiver.name.startsWith("$") && !receiver.taints
        ? undefined
        : format(receiver, args, keywords, method === "formatted" ? "%" : "{"),
  ],
  ["replace replaceAll", replace],
  ["sub", substitute],
  [
    "substitute safe_substitute",
    ({ receiver, args, keywords }) => concatenate([receiver, ...args, ...(keywords?.values() ?? [])]),
  ],
  [
    "getattr",
    ({ run, receiver, args: [name], line }) =>
      typeof name?.constant === "string" ? readMember(run, receiver, name.constant, line) : undefined,
  ],
  ["hasOwn", ({ args: [object = UNKNOWN, key = UNKNOWN] }) => membershipVerdict(key, object)],
  ["assign", ({ receiver, args }) => (receiver.name === "Object" ? joinAll(args) : undefined)],
  ["matcher", ({ receiver, args }) => ({ name: "Matcher()", regex: receiver.regex, element: args[0] })],
  [
    "match fullmatch search test matches MatchString exec",
    (call) => (call.method === "exec" && !isRegex(call.receiver) ? undefined : match(call)),
  ],
  ["includes has contains containsKey hasOwnProperty", contains],
  ["indexOf find", position],
  ["equals equalsIgnoreCase", ({ receiver, args }) => applyOperator("==", [receiver, args[0] ?? UNKNOWN])],
  ["startswith startsWith is_relative_to", ({ receiver, args }) => prefixVerdict(receiver, args[0])],
  [
    "endswith endsWith",
    ({ receiver, args }) =>
      verdict(receiver, receiver.speaksFor && isTrusted(args[0]) && /^[.\0]/.test(shapeOf(args[0])) ? URL_HAZARDS : 0),
  ],
  [
    "isdigit isdecimal isnumeric isalnum isalpha isidentifier",
    ({ receiver }) => ({ ...HARMLESS, ifTrue: checksOn(receiver, INPUT) }),
  ],
  [
    "getHost Hostname",
    ({ run, receiver, line }) => (receiver.taints ? readMember(run, receiver, "host", line) : undefined),
  ],
  ["slice substring", ({ receiver, args }) => slice(receiver, args[0], args[1])],
  [
    "split",
    ({ receiver, args }) =>
      receiver.name === "re"
        ? { taints: taintsOfAll(args) }
        : {
            taints: cleared(
              partOf(receiver.taints, "split()"),
              hazards("nosql") | (harmlessWithout(shapeOf(args[0])) & hazards("path")),
            ),
            shape: shapeOf(receiver),
          },
  ],
  [
    "count index rfind lastIndexOf size length isEmpty charCodeAt getTime toFixed",
    ({ receiver }) => (receiver.taints || isCollection(receiver) ? numberFrom([receiver]) : undefined),
  ],
  [
    "lower upper strip lstrip rstrip casefold encode decode trim trimStart trimEnd toLowerCase toUpperCase toString valueOf getvalue String getBytes copy clone flat stream toList toArray",
    (call) => (call.args.some(({ taints }) => taints) ? undefined : sameText(call)),
  ],
];

const BY_NAME = new Map(METHODS.flatMap(([names, method]) => names.split(" ").map((name) => [name, method])));

/** The methods of text, lists and maps, which the languages spell differently and mean alike. */
export function callMethod(
  run: Run,
  site: Site,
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
  const value = BY_NAME.get(method)?.({ ...site, receiver: site.receiver ?? UNKNOWN, run, method, change });
  return value && !value.name && !value.taints && !isContainer(value) && value.constant === undefined
    ? { ...value, name: result.name }
    : value;
}
