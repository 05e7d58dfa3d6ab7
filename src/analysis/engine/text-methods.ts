import { readMember } from "./access.ts";
import { isCollection } from "./collection-methods.ts";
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
import type { Method } from "./method.ts";
import { applyOperator, iterable, numberFrom, slice } from "./operators.ts";
import { cleared, hazards, INPUT, partOf, unite } from "./taint.ts";
import { concatenate, format, joinWith } from "./text.ts";
import type { Value } from "./value.ts";
import { afterChecks, HARMLESS, isContainer, shapeOf, taintsOfAll, UNKNOWN } from "./values.ts";

const isRegex = ({ name, regex }: Value): boolean =>
  regex !== undefined || /^(RegExp|re\.compile|regexp\.\w+)\(\)$/.test(name ?? "");

const replace: Method = ({ run, receiver, args: [pattern = UNKNOWN, replacement = UNKNOWN], method }) => {
  const isEverywhere = !run.model.replacesOnce || method === "replaceAll" || pattern.marks?.includes("global");
  const isPattern = pattern.regex !== undefined || (method === "replaceAll" && !run.model.replacesOnce);
  const removed = pattern.regex ?? shapeOf(pattern);
  // Taking `../` out of `....//` leaves `../`.
  const harmless = isEverywhere && !/^(\\?\.){2}\\?\/$/.test(removed) ? harmlessWithout(removed, isPattern) : 0;
  const quotesForShell = isEverywhere && removed === "'" && /^'(\\{1,2}'|"'")'$/.test(shapeOf(replacement));
  const kept = {
    taints: cleared(receiver.taints, harmless | (quotesForShell ? hazards("command") : 0)),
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

/** What comes before the last separator, and what follows it: a file's name or its extension. */
export function cutAtLast({ taints }: Value, separator: string): Value {
  const tail = cleared(partOf(taints, "tail"), harmlessWithout(separator) & hazards("path"));
  return { items: [{ taints: partOf(taints, "head") }, { taints: tail }] };
}

/** The methods of text and of regular expressions, by their names in any of the languages. */
export const TEXT_METHODS: [string, Method][] = [
  [
    "join",
    ({ receiver, args: [other = { constant: "," }] }) =>
      receiver.items || (receiver.taints && !other.items && !other.taints)
        ? joinWith(other, receiver)
        : receiver.constant !== undefined || other.items
          ? joinWith(receiver, iterable(other))
          : undefined,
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
  ["matcher", ({ receiver, args }) => ({ name: "Matcher()", regex: receiver.regex, element: args[0] })],
  [
    "match fullmatch search test matches MatchString exec",
    (call) => (call.method === "exec" && !isRegex(call.receiver) ? undefined : match(call)),
  ],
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
    "rsplit",
    ({ receiver, args: [separator, limit] }) =>
      limit?.constant === 1 ? cutAtLast(receiver, shapeOf(separator)) : undefined,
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
