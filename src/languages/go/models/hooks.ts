import { optionsOf, wordsIn } from "../../../analysis/conditions.ts";
import { OR } from "../../../analysis/engine/checks.ts";
import {
  checksOn,
  harmlessWithout,
  matchVerdict,
  membershipVerdict,
  URL_HAZARDS,
  verdict,
} from "../../../analysis/engine/guards.ts";
import type { Behaviour, Caller, Hooks } from "../../../analysis/engine/model.ts";
import { appended } from "../../../analysis/engine/operators.ts";
import { cleared, hazards, INPUT, partOf } from "../../../analysis/engine/taint.ts";
import { concatenate } from "../../../analysis/engine/text.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { afterChecks, HARMLESS, isContainer, shapeOf, taintsIn, UNKNOWN } from "../../../analysis/engine/values.ts";
import { namesSecret } from "../../../analysis/secret-words.ts";
import { STORED_COLUMNS } from "./stored-columns.ts";

const GIT: Value = { constant: "git" };
const OPTIONS_ENDED = "options-ended";

const results = (...items: Value[]): Value => ({ name: "results", items });
const without = (value: Value, bits: number): Value =>
  value.taints ? { ...value, taints: cleared(value.taints, bits) } : value;

/** A list that branches add to forgets its order, so what follows `--` is made harmless as it goes in. */
function append({ args: [list = UNKNOWN, ...added] }: CallSite): Value {
  if (!isContainer(list) && /[a-z<]/i.test(shapeOf(list))) return concatenate([list, ...added]);
  const hasEnded = list.marks?.includes(OPTIONS_ENDED) || list.items?.some(({ constant }) => constant === "--");
  const exposed = hasEnded ? [] : (optionsOf(GIT, added)?.items ?? []);
  const items = added.map((item) => (exposed.includes(item) ? item : without(item, hazards("option"))));
  const longer = appended(list.items ? list : { ...list, items: [], element: list.element ?? UNKNOWN }, items);
  return hasEnded || added.some(({ constant }) => constant === "--") ? { ...longer, marks: [OPTIONS_ENDED] } : longer;
}

/** A URL that was parsed or written out, and whose fields may have been set since. Only its start decides the host. */
function urlText({ receiver = UNKNOWN }: CallSite): Value {
  const { fields, taints, shape } = receiver;
  if (!fields) return { taints, shape };
  const host = fields.get("Host");
  const start = host ? [{ constant: "//" }, { ...host, constant: undefined, shape: shapeOf(host) }] : [];
  const parsed = { taints: host ? cleared(taints, URL_HAZARDS) : taints, shape: host ? "" : shape };
  const rest = ["Path", "RawQuery", "Fragment"].map((name) => without(fields.get(name) ?? HARMLESS, URL_HAZARDS));
  return concatenate([...start, parsed, { constant: "/" }, ...rest]);
}

/** A regular expression or a Replacer takes characters out. */
function replaced({ receiver, args: [subject = UNKNOWN, replacement] }: CallSite, call: Caller): Value {
  if (receiver?.regex && subject.taints)
    return call({ name: "regexp.sub" }, [receiver, replacement ?? UNKNOWN, subject]);
  const removed = receiver?.items?.filter((_, at) => at % 2 === 0).map(shapeOf) ?? [];
  const harmless = receiver?.regex
    ? harmlessWithout(receiver.regex, true)
    : removed.reduce((bits, text) => bits | (text === "../" ? 0 : harmlessWithout(text)), 0);
  const kept = { taints: cleared(taintsIn(subject), harmless), shape: harmless === INPUT ? "0" : subject.shape };
  return replacement?.taints ? concatenate([kept, replacement]) : kept;
}

const SUMMARIES: Record<string, NonNullable<Behaviour["result"]>> = {
  append,
  replaced,
  "url-text": urlText,
  /** The rules describe the results of `strings.Cut` as the calls `strings.Cut.first` and `strings.Cut.second`. */
  "each-result": ({ name, args }, call) =>
    results(call({ name: `${name}.first` }, args), call({ name: `${name}.second` }, args)),
  /** Its text is harmless too, but only where the error is nil. */
  parsed: ({ args }) => results(HARMLESS, { ifFalse: args.flatMap((arg) => checksOn(arg, INPUT) ?? []) }),
  "ip-address": ({ args: [text = UNKNOWN] }) => ({
    taints: cleared(text.taints, INPUT & ~URL_HAZARDS),
    ifTrue: checksOn(text, INPUT & ~URL_HAZARDS),
  }),
  /** One address or a list of them. A check on its `IP` is a check on the host that was looked up. */
  "resolved-address"({ args: [, host] }) {
    const address = { fields: new Map([["IP", { taints: cleared(host?.taints, INPUT & ~URL_HAZARDS) }]]) };
    return { ...address, element: address };
  },
  "is-internal": ({ receiver }) => verdict(receiver, 0, hazards("ssrf")),
  "contains-any": ({ args: [text, signs] }) =>
    membershipVerdict({ shape: [...shapeOf(signs)].join(OR) }, text ?? UNKNOWN),
  matched({ receiver, args: [text] }) {
    const checks = receiver?.regex
      ? matchVerdict(receiver, text, "both").ifTrue?.filter(({ doubt }) => !doubt)
      : undefined;
    return afterChecks({ taints: checks ? text?.taints : partOf(text?.taints, "match()") }, checks ?? []);
  },
  page: ({ args: [source = UNKNOWN] }) => concatenate([{ constant: "<p>" }, source]),
  reply: ({ args }) => ({
    name: args.some((arg) => arg.taints?.some(({ live }) => live & hazards("ssrf"))) ? "fetchedPage" : "reply",
  }),
};

export const HOOKS: Hooks = {
  summaries: {
    ...STORED_COLUMNS,
    ...Object.fromEntries(Object.entries(SUMMARIES).map(([name, result]) => [name, { result }])),
  },
  tests: {
    "on-buffer": ({ receiver }) => receiver?.buffer === true,
    "to-buffer": ({ args }) => args[0]?.buffer === true,
    "from-request": ({ receiver, args }) =>
      [receiver, ...args].some((value) => value?.taints?.some(({ kind, sealed }) => kind === "remote" && !sealed)),
    "allows-raw-html": ({ node }) => wordsIn(node).includes("WithUnsafe"),
    "fills-secret": ({ node }, within) =>
      [...wordsIn(node), within?.name ?? ""].some((name) => namesSecret(name, "random")),
  },
  picks: {
    "git-options": ({ args }) => optionsOf(GIT, args),
    // ServeFile refuses a request whose own path holds `..`.
    "served-file": ({ args }) => ({ taints: taintsIn(args[2]).filter(({ id }) => !id.startsWith("request.URL.Path")) }),
  },
};
