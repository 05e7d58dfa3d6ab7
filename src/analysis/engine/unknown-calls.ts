import { lastSegment } from "../ir.ts";
import { doubted } from "./guards.ts";
import { markedBy } from "./sinks.ts";
import type { Run } from "./state.ts";
import { ANY_INJECTION, assumed, hazards, partOf, type Taint, unite } from "./taint.ts";
import type { CallSite, Value } from "./value.ts";
import { HARMLESS, taintsIn } from "./values.ts";

/** Its argument is a key, and its result is whatever is kept under that key. */
const LOOKUP =
  /^_*(get|find|fetch|load|lookup|look_up|query|select|search|read|retrieve|filter|exclude|where|first|one|all|list|count|index|by|for|delete|remove|authenticate|login)(?![a-z])/;
const PREDICATE =
  /^_*(is|has|can|should|exists?|contains?|includes?|equals?|matches|compare|check|verify|test|assert)(?![a-z])/;
/** What it refuses cannot be seen, so it lowers the confidence in a flow and does not end it. */
const VALIDATOR = /^is_?(safe|allowed|trusted|permitted|valid)/i;

const TEXT_METHOD =
  /^(pad|sub|trim|strip|repeat|normal|toLocale|title|capital|partition|rpartition|remove(pre|suf)fix|[lr]just|zfill|split|resolve|with_)/i;

const wordOf = (method: string): string => method.replace(/^[A-Z]/, (initial) => initial.toLowerCase());

/** The input in arguments that are text, or lists of it. An object of options is seldom what comes back. */
function textArguments({ args }: CallSite): Taint[] | undefined {
  // The tag of a template is given its values apart from its text, so that it can escape them.
  if (args[0]?.items?.length === 0 && !args[0].element) return undefined;
  const texts = args.filter(({ fields, instanceOf, closure }) => !fields && !instanceOf && !closure);
  const taints = texts.flatMap(taintsIn).filter(({ whole, live }) => !whole && live & ANY_INJECTION);
  return taints.length > 0 ? taints : undefined;
}

/** The result of a call that no library describes. `result` holds its name. */
export function unknownCall(run: Run, site: CallSite, callee: Value, result: Value, isSink: boolean): Value {
  const { receiver, args, line, name } = site;
  const method = lastSegment(name).replace(/^\$/, "");
  const at = { file: run.frame.module.path, line };
  if (VALIDATOR.test(method) && args[0]?.taints)
    return {
      ...HARMLESS,
      ifTrue: doubted(args[0], "unvetted", { ...at, note: `passes ${method}, which could not be read` }),
    };

  const isKeyOnly = LOOKUP.test(wordOf(method)) || PREDICATE.test(wordOf(method));
  // What a package is handed may be a connection or a plugin, and what its methods return is then not the caller's text.
  const own = (receiver ?? callee).taints?.filter(
    ({ sealed, kind }) => !(sealed && isKeyOnly) && (kind !== "library" || (receiver && TEXT_METHOD.test(method))),
  );
  const given = isKeyOnly || isSink ? undefined : textArguments(site);
  const step = { ...at, note: `is taken to pass through ${method || "a call"}` };
  const passed = given?.map((taint) => ({ ...taint, live: taint.live & ~hazards("nosql", "prototype"), sealed: true }));
  const taints = partOf(
    unite(own?.length ? own : undefined, passed && assumed(passed, step)),
    `${receiver ? method : ""}()`,
  );
  // An unknown call on one function is taken for a decorator, such as an error handler around a route.
  const closure = args.length === 1 && !receiver?.taints ? args[0]?.closure : undefined;
  return markedBy(run, site, { ...result, taints, closure, table: receiver?.table });
}
