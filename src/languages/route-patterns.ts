// A route's own pattern is a check: its handler sees only text that matches.
import { matchVerdict } from "../analysis/engine/guards.ts";
import { type Check, INPUT, newTaint } from "../analysis/engine/taint.ts";

/** `{id:`, `:id(`, `:id{` and `:id<`, as the routers spell the start of a constraint. */
const CONSTRAINED = /\{(\w{1,60}):|:(\w{1,60})([({<])/g;
const NARROW_TYPE = /^(int|uint\d{0,2}|float|bool|uuid|guid|alpha|alphabetical)(;|$)/;
const CLOSERS: Record<string, string> = { "{": "}", "(": ")", "<": ">" };

function enclosed(text: string, opener: string): string {
  let depth = 1;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else depth += text[at] === opener ? 1 : text[at] === CLOSERS[opener] ? -1 : 0;
    if (depth === 0) return text.slice(0, at);
  }
  return "";
}

/** `holders` are the sources from which a handler reads the route's parameters by name. */
export function routePatternChecks(route: string, holders: string[]): Check[] {
  return [...route.matchAll(CONSTRAINED)].flatMap(
    ({ 0: start, 1: braced, 2: name = braced, 3: opener = "{", index }) => {
      const regex = enclosed(route.slice(index + start.length), opener);
      const taints = holders.map((holder) => newTaint(`${holder}.${name}`, INPUT, { file: "", line: 0, note: "" }));
      if (NARROW_TYPE.test(regex)) return taints.map(({ id }) => ({ id, clears: INPUT }));
      // A bare word names a converter, such as `path`.
      if (/^\w*$/.test(regex)) return [];
      return matchVerdict({ regex }, { taints }, "both").ifTrue?.filter(({ doubt }) => !doubt) ?? [];
    },
  );
}
