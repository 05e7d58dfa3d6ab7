import { childrenOf, type Ir } from "../ir.ts";
import type { Exit, Frame } from "./state.ts";
import { bothChecks, type Check, type Hazard, hazards, INPUT, type Step, type Taint } from "./taint.ts";
import { fixesHost } from "./text.ts";
import type { Value } from "./value.ts";
import { HARMLESS, isContainer, MAX_TEXT, shapeOf, taintsIn } from "./values.ts";

export const URL_HAZARDS = hazards("ssrf", "redirect");

/** Input that lacks the character or sequence is harmless for the hazards beside it. */
// Bounded: only the first 200 characters are tested.
const DANGEROUS_TEXT: [RegExp, Hazard[]][] = [
  [/<(?![a-z/\\]{3})/i, ["xss"]],
  [/'(?! ?\w)/, ["sql", "xpath"]],
  [/\.\.|^[/.]$|\[[^\]]*\/|\\\/\|/, ["path"]],
  [/(?=.*\$)(?=.*`)(?=.*;)/, ["command"]],
  [/(?=.*\*)(?=.*\()/, ["ldap"]],
  [/(?<!:)\/\//, ["redirect"]],
  [/__proto__/, ["prototype"]],
];

export function hazardBits(names: Hazard[] | "all"): number {
  return names === "all" ? INPUT : hazards(...names);
}

export function checksOn(subject: Value | undefined, bits: number): Check[] | undefined {
  const clears = bits & (subject?.speaksFor ?? INPUT);
  return clears && subject?.taints ? subject.taints.map(({ id }) => ({ id, clears })) : undefined;
}

export function verdict(subject: Value | undefined, whenTrue: number, whenFalse = 0): Value {
  return subject?.taints
    ? { ...HARMLESS, ifTrue: checksOn(subject, whenTrue), ifFalse: checksOn(subject, whenFalse) }
    : HARMLESS;
}

/** `value` as the test of a branch: input that is empty harms nothing. */
export function asCondition(value: Value): Value {
  return value.taints && !value.ifFalse ? { ...value, ifFalse: checksOn(value, INPUT) } : value;
}

const isDirect = ({ live, sealed, kind }: Taint): boolean =>
  Boolean(live & INPUT) && !sealed && kind !== "stored" && kind !== "library";

/** `beside` is the input that is compared with it. For a request's, a stored list or a caller's folder is good enough. */
export function isTrusted(value: Value | undefined, beside?: Value): boolean {
  const taints = taintsIn(value);
  return taintsIn(beside).some(isDirect) ? !taints.some(isDirect) : !taints.some(({ live }) => live & INPUT);
}

/** A check that cannot be shown to suffice. */
export function doubted(subject: Value | undefined, ground: Hazard, doubt: Step): Check[] {
  return (subject?.taints ?? []).map(({ id }) => ({ id, clears: hazards(ground), doubt }));
}

const has = (subject: Value, form: Hazard): boolean =>
  subject.taints?.some(({ live }) => live & hazards(form)) ?? false;

/** The hazards that are gone once `text`, or all that a pattern matches, is absent from the input. */
export function harmlessWithout(text: string, isPattern = false): number {
  const negated = isPattern ? /^\(?(?:\[\^([^\]]*)\]|\\[WD])[+*]?\)?$/.exec(text) : null;
  if (negated && text.length <= MAX_TEXT) return harmlessWithin(`[${negated[1] ?? ""}]`);
  const plain = (isPattern ? text.replaceAll("\\.", ".") : text).slice(0, 200);
  return hazards(...DANGEROUS_TEXT.flatMap(([sign, names]) => (sign.test(plain) ? names : [])));
}

/** The hazards that are gone once the whole input matches `pattern`. */
function harmlessWithin(pattern: string): number {
  // Bounded: callers pass at most MAX_TEXT characters.
  const outsideClasses = pattern.replace(/\\[^SWD]/g, "").replace(/\[(?!\^)[^\]]*\]/g, "");
  if (/\.[*+{]|\[\^|\\[SWD]/.test(outsideClasses)) return 0;
  // Bounded: as above.
  const classes = pattern.match(/\[[^\]]*\]/g)?.join("") ?? "";
  const allowsPaths = classes.includes(".") && classes.includes("/");
  return INPUT & ~(allowsPaths ? hazards("path") : 0) & ~harmlessWithout(classes.replace(/[./]/g, ""));
}

/** `anchors` are those that the matching function supplies by itself. */
export function matchVerdict(
  pattern: Value | undefined,
  subject: Value | undefined,
  anchors: "both" | "start" | "none",
): Value {
  const source = pattern?.regex ?? (typeof pattern?.constant === "string" ? pattern.constant : undefined);
  if (source === undefined || source.length > MAX_TEXT) return verdict(subject, isTrusted(pattern) ? INPUT : 0);
  const starts = anchors !== "none" || /^(\(\?\w+\))?(\^|\\A)/.test(source);
  const ends = anchors === "both" || /(\$|\\[Zz])$/.test(source);
  // Bounded: at most MAX_TEXT characters.
  const namesHost = starts && /\/\\?\/[\w(].*\\\.\w+\)?\\?\//.test(source);
  const whenTrue =
    (starts && ends ? harmlessWithin(source) : 0) |
    (namesHost || source.startsWith("^\\/(?!") || source.startsWith("^\\/[^") ? URL_HAZARDS : 0);
  return verdict(subject, whenTrue, starts && ends ? 0 : harmlessWithout(source, true));
}

/** `name == basename(name)`: input that equals its own cleaned form is as harmless as that. */
function unchangedBy(input: Value, cleaned: Value): Check[] {
  if (input.speaksFor || cleaned.speaksFor) return [];
  return (input.taints ?? []).flatMap(({ id, live }) => {
    const twin = cleaned.taints?.find((other) => other.id === id || other.id.startsWith(`${id}.`));
    return twin && live & ~twin.live ? { id, clears: live & ~twin.live } : [];
  });
}

export function equalityVerdict(left: Value, right: Value): Value {
  const [subject, other] =
    left.taints && !isTrusted(left, right) ? [left, right] : right.taints ? [right, left] : [left, right];
  if (subject.name === "typeof") {
    const isText = other.constant === "string";
    return verdict(
      subject,
      isText ? hazards("nosql") : other.constant === "object" ? 0 : INPUT,
      other.constant === "object" ? hazards("nosql") : 0,
    );
  }
  const unchanged = [...unchangedBy(left, right), ...unchangedBy(right, left)];
  if (unchanged.length > 0) return { ...HARMLESS, ifTrue: unchanged };
  // A URL whose host is this request's own is as good as one on a list.
  if (!isTrusted(other, subject))
    return verdict(subject.speaksFor ? subject : other, subject.speaksFor || other.speaksFor ? URL_HAZARDS : 0);
  return verdict(subject, INPUT, other.constant === "__proto__" ? hazards("prototype") : 0);
}

export function membershipVerdict(needle: Value, haystack: Value): Value {
  if (isTrusted(haystack, needle)) {
    const listsPrototype = haystack.items?.some(({ constant }) => constant === "__proto__");
    return listsPrototype ? verdict(needle, 0, hazards("prototype")) : verdict(needle, INPUT);
  }
  if (!isTrusted(needle, haystack)) return HARMLESS;
  if (haystack.name === "pathlib.Path().parents") return prefixVerdict(haystack, needle);
  const absent = harmlessWithout(shapeOf(needle));
  // Text that starts with a quote and holds no other is one string literal.
  const isLiteral = /^['"]$/.test(shapeOf(needle)) && !has(haystack, "unquoted");
  return verdict(haystack, 0, absent | (isLiteral ? hazards("code") : 0));
}

export function prefixVerdict(subject: Value, prefix: Value | undefined): Value {
  // A resolved path is compared with its folder, which a package's caller may have chosen too.
  const isFolder = !has(subject, "unnormalized") && !taintsIn(prefix).some(isDirect);
  if (!prefix || !(isFolder || isTrusted(prefix, subject))) return HARMLESS;
  const start = shapeOf(prefix.items?.[0] ?? prefix);
  if (/^['"]$/.test(start)) return verdict(subject, hazards("unquoted"));
  const confined = has(subject, "unnormalized") ? 0 : hazards("path");
  if (start.startsWith("..")) return verdict(subject, 0, confined);
  if (start === "//") return verdict(subject, 0, hazards("redirect"));
  return verdict(
    subject,
    (start === "/" ? 0 : confined) | (fixesHost(start) ? URL_HAZARDS : 0),
    start === "__" ? hazards("prototype") : 0,
  );
}

const mayThrow = (node: Ir): boolean => (node.kind === "jump" ? node.to === "throw" : childrenOf(node).some(mayThrow));

/**
 * A function that looks at a URL's host, then answers or throws, is too intricate to prove. That keeps a redirect on
 * the site. Names that resolve to a private address, and redirects, pass most such checks, so a request stays in doubt.
 */
export function asUrlCheck(
  { closure, module }: Frame,
  { value, checks }: Exit,
  args: (Value | undefined)[],
): Partial<Exit> {
  if (!closure) return {};
  const { name, line, body } = closure.fn;
  const doubt = {
    file: module.path,
    line,
    note: `has its host looked at by ${name || "a function"}, which may not suffice`,
  };
  const passed = args.flatMap((arg) => [
    ...(checksOn(arg, hazards("redirect")) ?? []),
    ...doubted(arg, "hostUnseen", doubt),
  ]);
  const isAnswer = value.constant === undefined && taintsIn(value).every(({ sealed }) => sealed) && !isContainer(value);
  if (mayThrow(body) && (!isAnswer || value.truthy)) return { checks: bothChecks(checks, passed) };
  if (!isAnswer) return {};
  // Which answer means "safe" is not known: `isPrivate(url)` and `error != nil` are the other way round.
  const doubts = passed.filter((check) => check.doubt);
  return {
    value: { ...value, ifTrue: [...(value.ifTrue ?? []), ...passed], ifFalse: [...(value.ifFalse ?? []), ...doubts] },
  };
}
