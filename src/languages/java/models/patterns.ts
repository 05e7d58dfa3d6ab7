import { mentions, wordsIn } from "../../../analysis/conditions.ts";
import type { PatternSyntax } from "../../../analysis/engine/model.ts";
import { asJavaScript } from "../../pattern-dialects.ts";

const FLAGS = { i: "CASE_INSENSITIVE", m: "MULTILINE", s: "DOTALL", x: "COMMENTS" };

export const JAVA_PATTERNS: PatternSyntax = {
  read(text, { node }) {
    const words = node.kind === "call" ? node.args.slice(1).flatMap(wordsIn) : [];
    const flags = Object.entries(FLAGS).flatMap(([flag, name]) => (words.includes(name) ? flag : []));
    return words.includes("LITERAL") ? undefined : asJavaScript(text, flags.join(""), true);
  },
  // What a matcher does shows only in its later calls.
  anchoring({ name }, within) {
    if (!name.endsWith(".matcher")) return name.endsWith(".matches") ? "both" : "none";
    if (mentions(within, /\b(find|replaceAll|replaceFirst|results)\b/)) return "none";
    return mentions(within, /\bmatches\b/) ? "both" : "start";
  },
};
