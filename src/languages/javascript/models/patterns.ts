import type { PatternSyntax } from "../../../analysis/engine/model.ts";

export const JAVASCRIPT_PATTERNS: PatternSyntax = {
  // `replace` and `split` look for a string as it is, and a router's `match` takes a path.
  read: (source, { name, args: [, flags] }) =>
    name === "RegExp" || (/\.(match|matchAll|search)$/.test(name) && !source.startsWith("/"))
      ? { source, flags: name === "RegExp" && typeof flags?.constant === "string" ? flags.constant : "" }
      : undefined,
};
