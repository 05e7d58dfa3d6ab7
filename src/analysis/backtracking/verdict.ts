// Decides whether a pattern can be slow: each text that it may read in many ways is tried at several lengths.
import { firstOf } from "./alphabet.ts";
import { type Suspect, suspectsIn } from "./ambiguity.ts";
import { type Anchoring, compile, type Pattern, type Program } from "./program.ts";
import { stepsFor } from "./steps.ts";

export interface Slowness {
  growth: "exponential" | "cubic" | "quadratic";
  cause: Suspect["cause"];
  /** The time grows with the number of pumps in prefix + pump + pump + ... + suffix. */
  prefix: string;
  pump: string;
  suffix: string;
}

const MAX_SOURCE = 10_000;
const [STEPS_PER_TEXT, STEPS_PER_PATTERN] = [60_000, 1_500_000];
const PUMPS = [2, 4, 8, 16, 32];
const MAX_REMEMBERED = 5000;

type Attack = [prefix: number[], pump: number[], suffix: number[]];

/** The ways to spell a suspect. An assertion may refuse the first character of a set, and allow another. */
function* attacksOf({ alphabet, lineBreak }: Program, { cause, prefix, pump, goesOn }: Suspect): Generator<Attack> {
  const spell = (text: string): number[] => [...text].map((character) => alphabet.characters.indexOf(character));
  const stray = alphabet.matching("[^]").bits & ~goesOn;
  const stop = stray ? [firstOf(stray)] : [];
  const suffixes = [stop, [], [...stop, ...spell("a")], spell("a\n!"), spell("a"), spell("!")];
  const seen = new Set<string>();
  for (const liked of [-1n, lineBreak.bits, alphabet.matching("[^\\w\\s]").bits]) {
    const choose = (bits: bigint): number => firstOf(bits & liked || bits);
    const [start, middle] = [prefix.map(choose), pump.map(choose)];
    for (const opening of [start, cause === "restart" ? stop : [...start, ...spell("a")]])
      for (const suffix of suffixes)
        if (seen.size < seen.add([opening, middle, suffix].join(" ")).size) yield [opening, middle, suffix];
  }
}

/** Each doubling of the text adds twice the steps of the last to a linear match, four times to a quadratic one. */
function growthOf(counts: number[], cause: Suspect["cause"]): Slowness["growth"] | undefined {
  const [small = 0, middle = 0, large] = counts.slice(-3);
  const isCut = counts.length < PUMPS.length;
  if (large === undefined) return cause === "nested" ? "exponential" : "cubic";
  const ratio = middle > small ? (large - middle) / (middle - small) : 0;
  if (cause === "nested" && isCut && ratio > 9) return "exponential";
  return ratio > 6 ? "cubic" : ratio > 3 ? "quadratic" : undefined;
}

/** The shortest text of which `text` is a repeat. */
const periodOf = (text: string): string => text.slice(0, (text + text).indexOf(text, 1));

function decide(program: Program): Slowness | undefined {
  let [allowance, worst]: [number, Slowness | undefined] = [STEPS_PER_PATTERN, undefined];
  const show = (word: number[]): string => word.map((at) => program.alphabet.characters[at]).join("");
  for (const suspect of suspectsIn(program)) {
    const { cause } = suspect;
    if (worst && cause !== "nested" && (worst.growth === "cubic" || cause === "restart")) break;
    for (const [prefix, pump, suffix] of attacksOf(program, suspect)) {
      if (allowance < 0) return worst;
      const counts: number[] = [];
      for (const pumps of PUMPS) {
        const steps = stepsFor(program, prefix.concat(...Array(pumps).fill(pump), suffix), STEPS_PER_TEXT);
        allowance -= steps;
        if (steps >= STEPS_PER_TEXT) break;
        counts.push(steps);
      }
      const growth = growthOf(counts, cause);
      if (!growth) continue;
      const found = { growth, cause, prefix: show(prefix), pump: periodOf(show(pump)), suffix: show(suffix) };
      if (growth === "exponential") return found;
      if (!worst || growth === "cubic") worst = found;
      break;
    }
  }
  return worst;
}

const verdicts = new Map<string, Slowness | undefined>();

/** Undefined unless some text was shown to take more than linear time. */
export function slownessOf(pattern: Pattern, anchoring: Anchoring): Slowness | undefined {
  const { source, flags } = pattern;
  if (source.length > MAX_SOURCE || !/[*+}]/.test(source)) return undefined;
  const key = `${anchoring} ${flags}/${source}`;
  if (verdicts.has(key)) return verdicts.get(key);
  if (verdicts.size > MAX_REMEMBERED) verdicts.clear();
  const program = compile(pattern, anchoring);
  const verdict = program && decide(program);
  verdicts.set(key, verdict);
  return verdict;
}
