import type { Call, Ir } from "../../../../../analysis/ir.ts";
import { lastName, nodesIn } from "../../../../../analysis/ir-search.ts";
import { asksPermission, namesKey, namesOwner, saying, soundsLikeCheck } from "../names.ts";
import { isInput, type Source, type Use } from "./facts.ts";
import { isSameSubject } from "./lookups.ts";
import type { Trace } from "./trace.ts";
import { joined, type Value } from "./values.ts";

/** Something that may tie records or ids to the caller. */
interface Tie {
  sources: Set<Source>;
  records: Set<Use>;
  strength: NonNullable<Use["vetting"]>;
  /** The call that it is, which does not vouch for itself. */
  use?: Use;
  /** A query vouches for an id only where it is about the same records. */
  subject?: string;
  asks?: boolean;
}

const namesProof = saying(
  / (token|secret|signature|password|hash|public|private|shared|published|visibility|visible) /,
);
const OUTPUT = /^(log|debug|info|warn|warning|error|trace|print|render|json|send|redirect|emit|Set|HTML|Success)/i;
const MAX_TIES = 200;

function tie(values: Value[], strength: Tie["strength"], rest: Partial<Tie> = {}): Tie {
  const { sources, records } = joined(values);
  return { sources: new Set(sources), records: new Set(records), strength, ...rest };
}

function ofTest(test: Ir, { traced }: Trace): Tie[] {
  const nodes = nodesIn(test);
  const values = nodes.map(traced);
  const fields = nodes.flatMap((node) =>
    node.kind === "member" && traced(node.object).records.length > 0 ? node.name : [],
  );
  const compares = nodes.some((node) => {
    if (node.kind !== "operator" && node.kind !== "call") return false;
    const isComparison = /^([!=]==?|in|is|equals?|includes|contains|has)$/i.test(
      node.kind === "call" ? lastName(node) : node.operator,
    );
    const sides = node.kind === "call" ? [node.callee, ...node.args] : node.operands;
    return isComparison && sides.every((side) => side.kind !== "literal");
  });
  if (compares && (values.some(({ isCaller }) => isCaller) || fields.some(namesOwner))) return [tie(values, "checked")];
  const mayTie = fields.some((name) => namesProof(name) || namesOwner(name) || (compares && namesKey(name)));
  return mayTie ? [tie(values, "possible")] : [];
}

function ofCall(call: Call, { traced, uses }: Trace, tested: Set<Ir>): Tie[] {
  const name = lastName(call);
  const use = uses.get(call);
  const parts = [call.callee, ...call.args, ...(call.keywords ?? []).map(([, value]) => value)];
  const values = parts.map((part) => traced(part.kind === "member" && part === call.callee ? part.object : part));
  if (!use?.lookup && (asksPermission(name) || soundsLikeCheck(name)))
    return [tie(values, "checked", { use, asks: true })];
  if (use?.lookup && use.lookup.scope !== "none") {
    const subject = tested.has(call) ? undefined : use.lookup.subject;
    return [tie([...values, { sources: use.lookup.keys, records: [] }], "possible", { use, subject })];
  }
  if (OUTPUT.test(name) || use?.lookup || !values.some(({ isCaller, isRequest }) => isCaller || isRequest)) return [];
  return [tie(values, "possible", { use })];
}

/** Notes on each of a function's calls whether anything in the function ties its record, or its id, to the caller. */
export function vet(found: Trace): void {
  const tested = new Set(found.tests.flatMap((test) => nodesIn(test)));
  const ties = [
    ...found.tests.flatMap((test) => ofTest(test, found)),
    ...found.calls.flatMap((call) => ofCall(call, found, tested)),
  ];
  for (const use of found.uses.values()) {
    if (ties.length > MAX_TIES) use.vetting = "possible";
    const keys = use.lookup?.keys ?? Object.values(use.args).flat();
    const isAlike = (subject = ""): boolean => !use.lookup || isSameSubject(subject, use.lookup.subject);
    const sharesKey = (other: Use): boolean => other.lookup?.keys.some((key) => keys.includes(key)) ?? false;
    const mine = ties
      .slice(0, MAX_TIES)
      .filter(
        (each) =>
          each.use !== use &&
          (each.records.has(use) ||
            [...each.records].some(sharesKey) ||
            (isAlike(each.subject) && keys.some((key) => each.sources.has(key)))),
      );
    if (mine.length > 0) use.vetting = mine.some(({ strength }) => strength === "checked") ? "checked" : "possible";
    else if (
      use.lookup &&
      ties.some(({ asks, sources }) => asks && [...sources].some((each) => isInput(each) && namesKey(each)))
    )
      use.checksOther = true;
  }
}
