import type { FunctionIr } from "../ir.ts";

/** What input can do harm to. */
const INJECTIONS = [
  "sql",
  "nosql",
  "command",
  "option",
  "code",
  "template",
  "ldap",
  "xpath",
  "path",
  "ssrf",
  "xss",
  "redirect",
  "deserialization",
  "xxe",
  "prototype",
] as const;
/** Facts about input that a later check relies on: it may still hold `..`, and it need not begin with a quote. */
const FORMS = ["unnormalized", "unquoted"] as const;
/** Things other than input that are followed: a guessable number, a weak digest, an object picked by input. */
const PRODUCTS = ["random", "digest", "picked"] as const;

const HAZARDS = [...INJECTIONS, ...FORMS, ...PRODUCTS];
export type Hazard = (typeof HAZARDS)[number];

/** A set of hazards, as bits. */
export const hazards = (...names: Hazard[]): number =>
  names.reduce((bits, name) => bits | (1 << HAZARDS.indexOf(name)), 0);
export const ANY_INJECTION = hazards(...INJECTIONS);
const ANY_FORM = hazards(...FORMS);
export const INPUT = ANY_INJECTION | ANY_FORM;

export interface Step {
  file: string;
  line: number;
  note: string;
  previous?: Step;
}

export interface Taint {
  /** The part of the request that it is: `request.args.name`. A check on an id covers every id below it. */
  id: string;
  /** The hazards that it has not been cleared of. */
  live: number;
  origin: Step;
  trail: Step;
  /** A whole collection of inputs, not yet one of them. */
  whole?: boolean;
  /** Text, or a collection of texts, and never an object. */
  text?: boolean;
  /** One segment of the URL's path, so it holds no slash. */
  segment?: boolean;
  /** Taken for input only because of how this function looks. Void if the function proves to be a helper. */
  guessedFor?: FunctionIr;
  /** Passed in only to learn what comes out, so it is never reported. */
  standIn?: boolean;
}

/** On this path, the input `id` is known to be harmless for `clears`. */
export interface Check {
  id: string;
  clears: number;
}

const MAX_TAINTS = 12;
const MAX_CHECKS = 64;
const MAX_ID_LENGTH = 160;

export function newTaint(id: string, live: number, origin: Step, whole = false): Taint {
  return { id, live, origin, trail: origin, whole };
}

export function unite(first: Taint[] | undefined, second: Taint[] | undefined): Taint[] | undefined {
  if (!first || first === second) return second;
  let all = first;
  for (const taint of second ?? []) {
    const twin = all.find(({ id, origin }) => id === taint.id && origin.line === taint.origin.line);
    if (!twin) all = all.length < MAX_TAINTS ? [...all, taint] : makeRoom(all, taint);
    else if (taint.live & ~twin.live)
      all = all.map((each) => (each === twin ? { ...taint, live: taint.live | twin.live } : each));
  }
  return all;
}

/** Harmless inputs must never crowd out one that is still dangerous. */
function makeRoom(all: Taint[], taint: Taint): Taint[] {
  return taint.live & ~all.reduce((bits, { live }) => bits | live, 0) ? [...all, taint] : all;
}

export function cleared(taints: Taint[] | undefined, bits: number | ((taint: Taint) => number)): Taint[] | undefined {
  const left: Taint[] = [];
  for (const taint of taints ?? []) {
    const live = taint.live & ~(typeof bits === "number" ? bits : bits(taint));
    if (live & ~ANY_FORM) left.push(live === taint.live ? taint : { ...taint, live });
  }
  return left.length > 0 ? left : undefined;
}

export function partOf(taints: Taint[] | undefined, part: string): Taint[] | undefined {
  const parts = taints?.map((taint) => ({ ...taint, id: `${taint.id}.${part}`.slice(0, MAX_ID_LENGTH), whole: false }));
  return part.endsWith("()") ? asAnything(parts) : parts;
}

/** For what is made from input, and so may be an object though the input was text. */
export function asAnything(taints: Taint[] | undefined): Taint[] | undefined {
  return taints?.some(({ text }) => text)
    ? taints.map((taint) => ({ ...taint, text: taint.text && taint.whole }))
    : taints;
}

/** The inputs that may have named fields. */
export function withoutText(taints: Taint[] | undefined): Taint[] | undefined {
  const left = taints?.filter(({ text, whole }) => whole || !text);
  return left?.length ? left : undefined;
}

export function stepped(taints: Taint[] | undefined, file: string, line: number, note: string): Taint[] | undefined {
  return taints?.map((taint) =>
    taint.trail.line === line && taint.trail.file === file
      ? taint
      : { ...taint, trail: { file, line, note, previous: taint.trail } },
  );
}

const DOT = 46;

export function clearedBy(checks: Check[], id: string): number {
  let bits = 0;
  for (const check of checks) {
    const { length } = check.id;
    if (length === id.length ? check.id === id : id.charCodeAt(length) === DOT && id.startsWith(check.id))
      bits |= check.clears;
  }
  return bits;
}

export function bothChecks(first: Check[], second: Check[] = []): Check[] {
  if (first === second) return first;
  const added = second.filter((check, at) => check !== first[at] && check.clears & ~clearedBy(first, check.id));
  return added.length > 0 ? [...first, ...added].slice(-MAX_CHECKS) : first;
}

/** What holds whichever of two paths was taken. */
export function commonChecks(first: Check[], second: Check[]): Check[] {
  if (first === second) return first;
  // Two paths mostly begin with the very same checks.
  const shared = (checks: Check[], others: Check[]): Check[] =>
    checks
      .map((check, at) =>
        check === others[at] ? check : { id: check.id, clears: check.clears & clearedBy(others, check.id) },
      )
      .filter(({ clears }) => clears);
  return bothChecks(shared(first, second), shared(second, first));
}
