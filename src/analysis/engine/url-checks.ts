// What a test shows of where a URL leads.
import { checksOn, failing, has, type Outcomes, partial, URL_HAZARDS } from "./checks.ts";
import { type Anchors, accepts, type Pattern, sampleOf } from "./regex-match.ts";
import { type Check, hazards } from "./taint.ts";
import { fixesHost } from "./text.ts";
import type { Value } from "./value.ts";
import { HOLE } from "./values.ts";

export const REDIRECT = hazards("redirect");
const OTHER = "evil.test";
const DOMAIN =
  /[a-z0-9]\.(com|org|net|edu|gov|info|dev|app|cloud|space|example|(?!js|ts|py|md|gz|sh|go)[a-z]{2})(?![\w.])/i;
const INTERNAL = /localhost|(^|\/)(127\.|10\.|192\.168|169\.254|172\.1|0\.0\.0\.0|\[?::1|metadata)|\.(local|internal)$/;
const LIMITED_TO_SITE = "is only tested to begin with /, which //host and /\\host pass";

const isHost = ({ speaksFor }: Value): boolean => speaksFor === URL_HAZARDS;
const hostIn = (text: string): string => /^(?:[a-z]{0,10}:?\/\/)?([^/:?#]*)/i.exec(text)?.[1]?.slice(0, 80) ?? "";

/** The input does not begin with `//`. A browser reads `/\` alike. */
export const withoutTwoSlashes = (subject: Value): Check[] =>
  has(subject, "backslash")
    ? partial(subject, REDIRECT, "is kept from beginning with //, but a browser reads /\\ alike, and that passes")
    : (checksOn(subject, REDIRECT) ?? []);

const withoutBackslash = (subject: Value): Check[] =>
  checksOn(subject, hazards("backslash") | (has(subject, "unconfined") ? 0 : REDIRECT)) ?? [];

/** What holds once the input is none of these texts, or lacks them. */
export function denied(subject: Value, texts: string[]): Check[] {
  if (!texts.some((text) => INTERNAL.test(text))) return [];
  const note = "is tested against a list of forbidden hosts, which any other name for an internal address passes";
  return failing(subject, hazards("ssrf"), note);
}

/** `target[1] != "/"` speaks of the whole target. */
export function secondCharacter(subject: Value, texts: string[]): Check[] {
  const taints = subject.taints?.flatMap((each) =>
    each.id.endsWith(".1") ? { ...each, id: each.id.slice(0, -2) } : [],
  );
  if (!taints?.length) return [];
  const [slash, backslash] = [texts.includes("/"), texts.includes("\\")];
  if (slash && backslash) return checksOn({ taints }, REDIRECT) ?? [];
  return slash ? withoutTwoSlashes({ taints }) : backslash ? withoutBackslash({ taints }) : [];
}

const passedBy = (subject: Value, how: string, example: string): Check[] =>
  failing(subject, URL_HAZARDS, `has its host tested ${how}, which ${example} passes`);

export function urlPrefix(subject: Value, start: string): Outcomes {
  if (start === "//") return { ifFalse: withoutTwoSlashes(subject) };
  if (start === "/\\") return { ifFalse: withoutBackslash(subject) };
  if (start === "/") return { ifTrue: failing(subject, REDIRECT, LIMITED_TO_SITE) };
  const ifFalse = denied(subject, [start]);
  if (fixesHost(start)) return { ifTrue: checksOn(subject, URL_HAZARDS), ifFalse };
  const isOpen = DOMAIN.test(start) && (isHost(subject) || start.includes("//"));
  return { ifTrue: isOpen ? passedBy(subject, "by its start", `${hostIn(start)}.${OTHER}`) : undefined, ifFalse };
}

export function urlSuffix(subject: Value, end: string): Outcomes {
  const ifFalse = denied(subject, [end]);
  if (isHost(subject) && (end.startsWith(".") || end.startsWith(HOLE)))
    return { ifTrue: checksOn(subject, URL_HAZARDS), ifFalse };
  if (!DOMAIN.test(end)) return { ifFalse };
  const example = isHost(subject) ? `evil${hostIn(end)}` : `${OTHER}/${hostIn(end)}`;
  return { ifTrue: passedBy(subject, "by its end", example), ifFalse };
}

export function urlSubstring(subject: Value, text: string): Outcomes {
  if (text === "//") return { ifFalse: withoutTwoSlashes(subject) };
  if (text === "\\" || text === "/\\") return { ifFalse: withoutBackslash(subject) };
  const name = DOMAIN.test(text) ? hostIn(text) : text === HOLE && isHost(subject) ? "allowed" : "";
  return {
    ifTrue: name ? passedBy(subject, "by a substring", `${name}.${OTHER}`) : undefined,
    ifFalse: denied(subject, [text]),
  };
}

/** Other hosts that look like the one in `sample`, each with the fault of a pattern that takes it. */
function lookalikes(sample: string, subject: Value): [text: string, fault: string][] {
  const host = hostIn(sample);
  const [before, after] = [sample.slice(0, sample.indexOf(host)), sample.slice(sample.indexOf(host) + host.length)];
  const domain = host.split(".").slice(-2).join(".");
  const label = host.slice(0, -domain.length - 1);
  const hosts: [string, string][] = [
    [`${host}.${OTHER}`, "that is open at its end"],
    [`evil${domain}`, "that is open at its start"],
    [label && host !== domain ? `${label}x${domain}` : OTHER, "with an unescaped dot"],
  ];
  const urls = hosts.map(([other, fault]): [string, string] => [`${before}${other}${after}`, fault]);
  if (isHost(subject)) return urls;
  return [
    ...urls,
    [`${before}${OTHER}/${host}${after}`, "whose wildcard takes a slash"],
    [`https://${OTHER}/${sample}`, "that is open at its start"],
  ];
}

/** What holds of a URL that the pattern accepts; nothing where the pattern says nothing of URLs. */
export function urlAccepted(subject: Value, pattern: Pattern, anchors: Anchors): Check[] | undefined {
  const takes = (text: string): boolean => accepts(pattern, text, anchors);
  const anywhere = isHost(subject) ? [OTHER] : [`https://${OTHER}`, `https://${OTHER}/`, `http://${OTHER}/a`];
  if (anywhere.some(takes)) return [];
  const samples = pattern.alternatives.map(sampleOf);
  const named = samples.filter((sample) => DOMAIN.test(hostIn(sample)) && !/\ba+\.\w+$/.test(hostIn(sample)));
  const [text, fault] = named.flatMap((sample) => lookalikes(sample, subject)).find(([each]) => takes(each)) ?? [];
  if (text) return passedBy(subject, `by a pattern ${fault}`, text);
  if (named.length === samples.length) return checksOn(subject, URL_HAZARDS);
  if (!samples.every((sample) => sample.startsWith("/") || named.includes(sample))) return undefined;
  if (takes(`//${OTHER}`)) return failing(subject, REDIRECT, LIMITED_TO_SITE);
  if (!takes(`/\\${OTHER}`)) return checksOn(subject, URL_HAZARDS);
  return [...(checksOn(subject, hazards("ssrf")) ?? []), ...withoutTwoSlashes(subject)];
}

/** What holds of a URL that the pattern does not match. */
export function urlRefused(subject: Value, pattern: Pattern, anchors: Anchors): Check[] {
  const takes = (text: string): boolean => accepts(pattern, text, anchors);
  if (takes("/a/b") || takes(OTHER)) return [];
  const [slashes, backslash] = [takes(`//${OTHER}`), takes(`/\\${OTHER}`)];
  if (slashes && backslash) return checksOn(subject, REDIRECT) ?? [];
  if (slashes || backslash) return slashes ? withoutTwoSlashes(subject) : withoutBackslash(subject);
  return denied(subject, ["localhost", "127.0.0.1", "http://localhost/", "http://127.0.0.1/"].filter(takes));
}
