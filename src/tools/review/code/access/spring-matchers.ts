import type { Call, Ir } from "../../../../analysis/ir.ts";
import { lastName, nodesIn, stringsIn } from "../../../../analysis/ir-search.ts";
import type { Fault } from "./faults.ts";
import { isPublicByNature, namesAdmin } from "./names.ts";
import { chainOf, receiverOf } from "./nodes.ts";

/** One address pattern of Spring Security, and whom it lets in. */
export interface Matcher {
  pattern: string;
  /** Empty for any. */
  method: string;
  /** As written: `hasRole`. */
  demand: string;
  /** 0 for anyone, 1 for any user, 2 for a role, 3 for administrators, 4 for nobody. */
  strength: number;
  line: number;
  /** The function that sets up its filter chain. */
  chain: string;
}

const MATCHES = /^((request|ant|mvc|path)Matchers|anyRequest|anyExchange)$/;

function strengthOf(demand: Call): number | undefined {
  const name = lastName(demand);
  if (/^(permitAll|anonymous|ignoring)$/.test(name)) return 0;
  if (/^(authenticated|fullyAuthenticated|rememberMe)$/.test(name)) return 1;
  if (name === "denyAll") return 4;
  if (!/^(has\w{1,20}|access)$/.test(name)) return undefined;
  const roles = demand.args.flatMap((each) => [...stringsIn(each), lastName(each)].filter(Boolean));
  return roles.length > 0 && roles.every(namesAdmin) ? 3 : 2;
}

function matchersOf(match: Call, demand: Call | undefined, chain: string): Matcher[] {
  const strength = demand && strengthOf(demand);
  if (strength === undefined || !MATCHES.test(lastName(match))) return [];
  const method = match.args.map(lastName).find((name) => /^(GET|POST|PUT|PATCH|DELETE|OPTIONS|HEAD)$/.test(name)) ?? "";
  const patterns = lastName(match).startsWith("any")
    ? ["/**"]
    : match.args.flatMap(stringsIn).filter((each) => each.startsWith("/"));
  const { line } = match;
  return patterns.map((pattern) => ({ pattern, method, demand: lastName(demand), strength, line, chain }));
}

/** In the order in which Spring tries them. */
export function matchersIn(body: Ir[]): Matcher[] {
  const methods = body.flatMap((node) => nodesIn(node)).filter((node) => node.kind === "function" && node.name);
  return methods
    .flatMap((method) => {
      const calls = nodesIn(method).filter((node) => node.kind === "call");
      const inner = new Set(calls.map(receiverOf));
      return calls
        .filter((call) => !inner.has(call))
        .map(chainOf)
        .flatMap((links) =>
          links.flatMap((link, at) => {
            const demand = lastName(links[at - 1]) === "ignoring" ? links[at - 1] : links[at + 1];
            return matchersOf(link, demand, method.kind === "function" ? method.name : "");
          }),
        )
        .sort((a, b) => a.line - b.line);
    })
    .slice(0, 500);
}

/** Whether `wider` takes every request that `other` describes. */
function takesAll(wider: Matcher, other: Matcher): boolean {
  const isUnder = wider.pattern.endsWith("/**") && `${other.pattern}/`.startsWith(wider.pattern.slice(0, -2));
  return (wider.pattern === other.pattern || isUnder) && [other.method, ""].includes(wider.method);
}

/** Spring takes the first pattern that fits, so a stricter one under an earlier, wider one is never reached. */
export function shadowedMatchers(matchers: Matcher[]): Fault[] {
  return matchers.flatMap((matcher, at): Fault[] => {
    const first = matchers.slice(0, at).find((each) => each.chain === matcher.chain && takesAll(each, matcher));
    // The same pattern twice is usually the two arms of an `if`.
    if (
      !first ||
      first.strength >= Math.min(matcher.strength, 2) ||
      (first.pattern === matcher.pattern && first.line !== matcher.line)
    )
      return [];
    return [
      {
        rule: "auth-check-ineffective",
        line: matcher.line,
        identity: `matcher ${matcher.pattern}`,
        severity: "high",
        explanation: `${first.pattern} comes first with ${first.demand} and takes these requests too, so ${matcher.demand} on ${matcher.pattern} is never reached.`,
        fix: `Put ${matcher.pattern} before ${first.pattern}.`,
        flow: [{ file: "", line: first.line, note: `${first.pattern} is tried first` }],
      },
    ];
  });
}

export interface Opening {
  pattern: string;
  line: number;
  severity: "high" | "medium";
  explanation: string;
  lost: string;
}

const ASSETS = /\.\w{2,5}$|^\/$|^\/(css|js|img|images|fonts|webjars|resources)\//;
const EVERYTHING = /^(\/api(\/v\d)?|\/actuator)?\/\*\*$/;

/** The patterns whose requests need less than they did. */
export function openedMatchers(before: Matcher[], after: Matcher[]): Opening[] {
  const opened = new Map<string, Opening>();
  for (const each of [...after, ...before]) {
    // Several chains may each end in a pattern for all the rest.
    const deciding = (all: Matcher[]): Matcher | undefined =>
      all.find((other) => other.chain === each.chain && takesAll(other, each)) ??
      (all.some(({ chain }) => chain === each.chain) ? undefined : all.find((other) => takesAll(other, each)));
    const [was, now] = [deciding(before), deciding(after)];
    if (!was || !now || now.strength >= was.strength || was.strength === 4 || each.method === "OPTIONS") continue;
    const isGrave = EVERYTHING.test(each.pattern) || namesAdmin(each.pattern);
    const wasNamed = was.pattern === each.pattern;
    if (!isGrave && !wasNamed && (ASSETS.test(each.pattern) || isPublicByNature(each.pattern))) continue;
    if (opened.has(each.pattern) || [...opened.values()].some(({ line }) => line === now.line)) continue;
    opened.set(each.pattern, {
      pattern: each.pattern,
      line: now.line,
      severity: (isGrave || wasNamed) && now.strength < 2 ? "high" : "medium",
      explanation: `Requests for ${each.pattern} needed ${was.demand}. After this change they fall under ${now.demand}, which lets more callers in.`,
      lost: was.demand,
    });
  }
  return [...opened.values()];
}
