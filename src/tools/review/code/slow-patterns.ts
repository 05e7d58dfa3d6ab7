// What is said of a pattern that backtracks.
import type { Slowness } from "../../../analysis/backtracking/verdict.ts";
import type { Hit } from "../../../analysis/engine/hits.ts";
import { patternOf } from "../../../analysis/engine/slow-patterns.ts";
import type { Origin } from "../../../analysis/origins.ts";
import type { Severity } from "../../../contracts/review/findings.ts";

const MAX_QUOTED = 30;
const GROWS = {
  exponential: "exponentially with the length",
  cubic: "at least with the cube of the length",
  quadratic: "with the square of the length",
};
const REMEDIES = {
  nested: "Leave the repeated group only one way to read a text: (\\w+\\s?)* becomes \\w+(\\s\\w+)*.",
  shared: "Let no two neighbouring repeats match the same characters: \\d*\\.?\\d+ becomes (\\d*\\.)?\\d+.",
  restart: "Anchor the pattern, limit the repeat ({1,100}), or let it start only where a run begins: (?<!\\s)\\s+$.",
};

const quoted = (text: string): string =>
  JSON.stringify(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text);

export function attackOn({ growth, prefix, pump, suffix }: Slowness): string {
  const parts = [prefix && quoted(prefix), `${quoted(pump)} many times`, suffix && quoted(suffix)];
  return `Its time grows ${GROWS[growth]} of a text such as ${parts.filter(Boolean).join(", then ")}.`;
}

export const remedyFor = ({ cause }: Slowness): string => REMEDIES[cause];

/** A polynomial needs a long text, which few sources but a request allow. A page hangs only its own visitor. */
export function worstOf({ growth }: Slowness, origin: Origin | undefined): Severity {
  if (!origin || origin === "client") return growth === "exponential" ? "medium" : "low";
  if (growth === "exponential" || (growth === "cubic" && origin === "remote")) return "high";
  return origin === "stored" ? "low" : "medium";
}

/** Of the hits on one pattern without input, those worth a finding: none, if every match that was seen is harmless. */
export function unexplained(hits: Hit[]): Hit[] {
  const usedAs = (use?: string): Hit[] => hits.filter(({ rule }) => patternOf(rule)?.use === use);
  return usedAs("harmless").length > 0 && usedAs("open").length === 0 ? [] : [...usedAs("open"), ...usedAs()];
}
