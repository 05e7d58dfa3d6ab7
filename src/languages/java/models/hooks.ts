import { matchVerdict } from "../../../analysis/engine/guards.ts";
import type { Hooks } from "../../../analysis/engine/model.ts";
import { elementOf, keyOf } from "../../../analysis/engine/operators.ts";
import { concatenate, format, joinWith } from "../../../analysis/engine/text.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { HOLE, join, shapeOf, taintsIn, UNKNOWN } from "../../../analysis/engine/values.ts";
import { childrenOf, dottedName, type FunctionIr, type Ir } from "../../../analysis/ir.ts";
import { servedIn } from "./media-types.ts";
import { fittingOverloads } from "./overloads.ts";

/** Variables through which a program, or its shell, is made to run other code. */
const LOADS_CODE =
  /^(\0|(PATH|LD_PRELOAD|LD_LIBRARY_PATH|BASH_ENV|ENV|NODE_OPTIONS|JAVA_TOOL_OPTIONS|GIT_SSH_COMMAND)(=|$))/;

const listOf = (element: Value): Value => ({ items: [], element });

/** Arguments that may be written out, or given as one array or list. */
function spread(args: Value[]): Value[] {
  const [only] = args;
  return args.length === 1 && only?.items ? [...only.items, ...(only.element ? [only.element] : [])] : args;
}

/** A method of an object of the repository, or the function itself if it is a lambda. */
function methodOf(value: Value | undefined, names: string[]): Value | undefined {
  if (value?.closure) return value;
  const classes = new Set(value?.instanceOf ? [value.instanceOf] : []);
  for (const { members, bases } of classes) {
    const found = names.map((name) => members.get(name)).find((each) => each?.closure);
    if (found) return { ...found, self: value };
    for (const base of bases) if (base.class) classes.add(base.class);
  }
  return undefined;
}

const taskOf = ({ args }: CallSite): Value | undefined =>
  args.map((each) => methodOf(each, ["run", "call"])).find(Boolean);

function mayRefuse(node: Ir): boolean {
  if (node.kind === "return") return node.value?.kind !== "literal" || node.value.value === false;
  return node.kind === "call" || node.kind === "jump" || childrenOf(node).some(mayRefuse);
}

/** A verifier of certificates or host names that neither throws, asks another, nor answers no. */
function acceptsAnything(verifier: Value): boolean {
  const body = methodOf(verifier, ["checkServerTrusted", "verify", "isTrusted"])?.closure?.fn.body;
  return body !== undefined && !mayRefuse(body);
}

/** `String.format` and `printf`, with their leading locale, `%n` and `%2$s`. */
function formatted({ args }: CallSite): Value {
  const [template = UNKNOWN, ...rest] = /^Locale\b/.test(args[0]?.name ?? "") ? args.slice(1) : args;
  if (typeof template.constant !== "string") return format(template, rest);
  const [values, named] = [spread(rest), new Map<string, Value>()];
  const constant = template.constant.replace(/%(?:%|n|(\d{1,2})\$)/g, (whole, position?: string) => {
    if (position) named.set(`at${position}`, values[Number(position) - 1] ?? UNKNOWN);
    return position ? `%(at${position})` : whole === "%n" ? "\n" : whole;
  });
  return format({ ...template, constant }, values, named);
}

/** A lambda with a key and a value, or a method reference that is handed to a map. */
function takesEntries({ receiver, args }: CallSite): boolean {
  const parameters = args[0]?.closure?.fn.parameters ?? [];
  return parameters.some(({ rest }) => rest) ? Boolean(receiver?.fields && !receiver.items) : parameters.length === 2;
}

function findsSeparator(node: Ir): boolean {
  if (node.kind !== "call" || !dottedName(node).endsWith(".lastIndexOf")) return childrenOf(node).some(findsSeparator);
  const [sought] = node.args;
  return sought?.kind === "literal" ? /^[./]$/.test(String(sought.value)) : /separator/i.test(dottedName(sought));
}

/** `name.substring(name.lastIndexOf('/') + 1)`, with the position written in place or kept in a variable. */
function cutsAtLastSeparator({ node }: CallSite, within?: FunctionIr): boolean {
  const start = node.kind === "call" ? node.args[0] : undefined;
  if (!start) return false;
  const names = [start, ...childrenOf(start)].flatMap((each) => (each.kind === "name" ? each.name : []));
  const isKept = (each: Ir): boolean =>
    each.kind === "assign"
      ? names.includes(dottedName(each.target)) && findsSeparator(each.value)
      : childrenOf(each).some(isKept);
  return findsSeparator(start) || (names.length > 0 && within !== undefined && isKept(within.body));
}

export const HOOKS: Hooks = {
  tests: {
    "serves-page": (_, within) => within !== undefined && servedIn(within) === "page",
    "serves-data": (_, within) => within !== undefined && servedIn(within) === "data",
    "accepts-anything": ({ args }) => args.flatMap((each) => each.items ?? each).some(acceptsAnything),
    "is-task": (site) => taskOf(site) !== undefined,
    "cuts-at-last-separator": cutsAtLastSeparator,
    "takes-entries": takesEntries,
  },
  picks: {
    formatted,
    "named-object": ({ args: [, name, value = UNKNOWN] }) => ({ fields: new Map([[String(name?.constant), value]]) }),
    // A stream that is copied holds a file's content, not its name.
    paths: ({ args }) => ({
      items: args.filter(
        (each) => !/Stream\(\)$/.test(each.name ?? "") && !taintsIn(each).some(({ id }) => /Stream\(\)/.test(id)),
      ),
    }),
    environment: ({ name, args }) =>
      name.endsWith(".put")
        ? { items: shapeOf(args[0]) === HOLE ? args.slice(0, 1) : LOADS_CODE.test(shapeOf(args[0])) ? args : [] }
        : { items: spread(args.slice(1, 2)).filter((each) => LOADS_CODE.test(shapeOf(each))) },
    // Windows joins all that follows `cmd /c` into one line.
    "windows-line": ({ name, args }) => {
      const [program, flag, ...rest] = spread(name.endsWith(".exec") ? args.slice(0, 1) : args);
      return /(^|\\)cmd(\.exe)?$/i.test(shapeOf(program)) && /^\/[ck]$/i.test(shapeOf(flag))
        ? concatenate(rest)
        : undefined;
    },
  },
  summaries: {
    format: { result: formatted },
    "message-format": {
      result: ({ args: [template = UNKNOWN, ...rest] }) => format(template, spread(rest), undefined, "{"),
    },
    overloads: { result: fittingOverloads },
    asserts: { ensures: ({ args }) => args[0]?.ifTrue ?? [] },
    matches: { result: ({ args: [pattern, subject] }) => matchVerdict(pattern, subject, "both") },
    join: {
      result: ({ args: [separator = UNKNOWN, ...rest] }) =>
        joinWith(separator, rest.length === 1 ? (rest[0] as Value) : { items: rest }),
    },
    "empty-list": { result: () => ({ items: [] }) },
    either: { result: ({ args }) => args.reduce((all, each) => join(all, each), args[0] ?? UNKNOWN) },
    "element-or": {
      result: ({ receiver = UNKNOWN, args: [other] }, call) =>
        other ? join(elementOf(receiver), other.closure ? call(other, []) : other) : elementOf(receiver),
    },
    map: {
      result: ({ args }) => {
        const pairs = args.flatMap((key, at) => (at % 2 ? [] : [[key, args[at + 1] ?? UNKNOWN] as const]));
        const [fixed, others] = [true, false].map((is) => pairs.filter(([key]) => (key.constant !== undefined) === is));
        const [keys, element] = [0, 1].map((at) =>
          others?.length ? elementOf({ items: others.map((pair) => pair[at] as Value) }) : undefined,
        );
        return { fields: new Map(fixed?.map(([key, value]) => [String(key.constant), value])), keys, element };
      },
    },
    entries: {
      result: ({ receiver = UNKNOWN }) =>
        listOf({ fields: new Map(Object.entries({ key: keyOf(receiver), value: elementOf(receiver) })) }),
    },
    "each-entry": {
      calls: ({ receiver = UNKNOWN, args }) => ({ callee: args[0], args: [keyOf(receiver), elementOf(receiver)] }),
    },
    task: { calls: (site) => ({ callee: taskOf(site), args: [] }), maps: true },
    "archive-entries": { result: () => listOf({ name: "ZipEntry()" }) },
  },
};
