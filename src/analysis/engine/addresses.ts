// Defences against SSRF that look at the address which a host resolves to. Such a test takes endless forms, so it is
// known by the lookup, or the hook in the client, together with the words around it.

import { dottedName, type FunctionIr } from "../ir.ts";
import { mentions } from "../words.ts";
import type { Run } from "./state.ts";
import { type Check, hazards } from "./taint.ts";
import type { CallSite, Value } from "./value.ts";
import { taintsIn } from "./values.ts";

const SSRF = hazards("ssrf");
const VETTED = hazards("ssrf", "hostUnseen");
/** The mark of a client that refuses internal addresses as it connects, and of its parts. */
const GUARDED = "guarded";
const RANGES =
  /private|loopback|(link|site|is)_?local|is_?(internal|reserved|global|public)|unicast|cidr|subnet|ssrf|(deny|block|black)_?list|(safe|blocked|denied|allowed|forbidden|restricted|public|internal)_?(ip|addr|host|net|dial|range)|(ip|addr|address)_?(allowed|blocked|denied)/i;
const VETS = /valid|check|assert|verify|ensure|safe|allow|block|deny|local|public|internal/i;
const RESOLVES = /resolv|lookup|dns|ips?$|address/i;
/** What is cut out of a host, such as the name before its port. */
const PIECE = /^(split\(\)|match\(\)|head|\d+|[\w.]*(partition|Cut|first|SplitN)\(\))$/;

const namesRanges = (fn: FunctionIr): boolean => RANGES.test(fn.name) || mentions(fn, RANGES);

function wholeOf(id: string): string {
  const parts = id.split(".");
  return parts.slice(0, parts.findLastIndex((part) => !PIECE.test(part)) + 1).join(".");
}

/** What holds once a host has been looked up in order to test its addresses, here or in the caller. */
export function vetted({ frame, running }: Run, { args }: CallSite): Check[] {
  if (!frame.closure) return [];
  // A callback belongs to the function that it is written in.
  const around = running.filter(({ module, top }) => module === frame.module && top === frame.closure?.top);
  const isVetting = [frame.closure, ...around].some(
    ({ fn }) => namesRanges(fn) || (frame.isCalled && (VETS.test(fn.name) || RESOLVES.test(fn.name))),
  );
  return isVetting ? args.flatMap(taintsIn).map(({ id }) => ({ id: wholeOf(id), clears: VETTED, lasting: true })) : [];
}

const isGuarded = (value: Value | undefined): boolean => value?.marks?.includes(GUARDED) ?? false;

function isGuard(value: Value): boolean {
  const { node } = value.instanceOf ?? value.class ?? {};
  if (isGuarded(value) || (value.closure && namesRanges(value.closure.fn))) return true;
  if (!node || node.bases.every((base) => !dottedName(base))) return false;
  return RANGES.test(node.name) || node.members.some(({ value }) => value.kind === "function" && namesRanges(value));
}

/** Whether a call is handed a dialer, a resolver or an adapter that tests addresses. */
export const takesGuard = ({ args, keywords }: CallSite): boolean =>
  [...args, ...(keywords?.values() ?? [])].some(isGuard);

/**
 * Takes back the current function's requests if this call sends through a guarded client. A request is often made, and
 * reported, before its client is seen.
 */
export function excuseRequests({ sheet, frame }: Run, { receiver, args, keywords }: CallSite): void {
  if (!isGuarded(receiver) && !args.some(isGuarded) && !(keywords && [...keywords.values()].some(isGuarded))) return;
  for (const [key, [reach]] of sheet.reached) {
    const { needs, file, sink } = reach?.target ?? {};
    if (needs === SSRF && file === frame.module.path && sink?.within === frame.closure?.fn.name)
      sheet.reached.delete(key);
  }
}
