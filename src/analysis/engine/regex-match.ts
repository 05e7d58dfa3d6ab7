// Tries a pattern of the code under review on short texts. It never backtracks, so no pattern can make it slow.
import { type AST, RegExpParser } from "@eslint-community/regexpp";

export type Anchors = "both" | "start" | "none";
export type Pattern = AST.Pattern;
type Part = AST.Element | AST.Alternative | Pattern;
type Single = AST.Character | AST.CharacterSet | AST.CharacterClass | AST.CharacterClassElement;

const MAX_SOURCE = 400;
const MAX_PROBE = 120;
const MAX_REMEMBERED = 2000;
const SETS = { any: /./, digit: /\d/, space: /\s/, word: /\w/, property: /[a-z0-9]/i };

/** Python's, Go's and Java's spellings, as JavaScript has them. */
const respelled = (source: string): string =>
  source
    .replace(/^\(\?[a-zA-Z]{1,6}\)/, "")
    .replaceAll("(?P<", "(?<")
    .replace(/\[:[a-z]{1,6}:\]/g, "\\w")
    .replace(/\\(?:p\{\w{1,30}\}|.)/g, (each) =>
      each === "\\A" ? "^" : /^\\[Zz]$/.test(each) ? "$" : each.length > 2 ? "\\w" : each,
    );

const parsed = new Map<string, Pattern | undefined>();

export function parsePattern(source: string): Pattern | undefined {
  if (source.length > MAX_SOURCE) return undefined;
  if (parsed.size >= MAX_REMEMBERED) parsed.clear();
  if (!parsed.has(source)) {
    try {
      parsed.set(source, new RegExpParser().parsePattern(respelled(source)));
    } catch {
      parsed.set(source, undefined);
    }
  }
  return parsed.get(source);
}

function fits(node: Single, character: string): boolean {
  const code = character.charCodeAt(0);
  if (node.type === "Character") return node.value === code;
  if (node.type === "CharacterClassRange") return node.min.value <= code && code <= node.max.value;
  if (node.type === "CharacterSet") return SETS[node.kind].test(character) !== ("negate" in node && node.negate);
  return node.type === "CharacterClass" && node.elements.some((each) => fits(each, character)) !== node.negate;
}

/** Gives every place in `text` at which a part that starts at `at` can end. */
function matcherOn(text: string): (part: Part, at: number) => number[] {
  const known = new Map<Part, number[][]>();
  const after = (part: Part, starts: number[]): number[] => [...new Set(starts.flatMap((at) => ends(part, at)))];
  const anyOf = (parts: Part[], at: number): number[] => [...new Set(parts.flatMap((each) => ends(each, at)))];
  const isWord = (at: number): boolean => SETS.word.test(text[at] ?? "");

  function holds(node: AST.Assertion, at: number): boolean {
    if (node.kind === "word") return (isWord(at - 1) !== isWord(at)) !== node.negate;
    if (!("alternatives" in node)) return at === (node.kind === "start" ? 0 : text.length);
    if (node.kind === "lookahead") return anyOf(node.alternatives, at).length > 0 !== node.negate;
    const starts = Array.from({ length: at + 1 }, (_, from) => from);
    return starts.some((from) => anyOf(node.alternatives, from).includes(at)) !== node.negate;
  }

  function repeated({ element, min, max }: AST.Quantifier, at: number): number[] {
    let last = [at];
    for (let count = 0; count < Math.min(min, text.length + 1); count++) last = after(element, last);
    const all = new Set(last);
    for (let count = min; count < max && last.length > 0; count++) {
      last = after(element, last).filter((end) => !all.has(end));
      for (const end of last) all.add(end);
    }
    return [...all];
  }

  function step(part: Part, at: number): number[] {
    if (part.type === "Assertion") return holds(part, at) ? [at] : [];
    if ("alternatives" in part) return anyOf(part.alternatives, at);
    if (part.type === "Alternative") return part.elements.reduce((starts, each) => after(each, starts), [at]);
    if (part.type === "Quantifier") return repeated(part, at);
    if (part.type === "Backreference") return [at];
    return at < text.length && fits(part, text.charAt(at)) ? [at + 1] : [];
  }

  function ends(part: Part, at: number): number[] {
    const row = known.get(part) ?? [];
    known.set(part, row);
    row[at] ??= step(part, at);
    return row[at];
  }
  return ends;
}

const answers = new WeakMap<Pattern, Map<string, boolean>>();

export function accepts(pattern: Pattern, whole: string, anchors: Anchors): boolean {
  const known = answers.get(pattern) ?? new Map<string, boolean>();
  answers.set(pattern, known);
  const [text, key] = [whole.slice(0, MAX_PROBE), `${anchors} ${whole}`];
  if (!known.has(key)) {
    const ends = matcherOn(text);
    const starts = Array.from({ length: anchors === "none" ? text.length + 1 : 1 }, (_, at) => at);
    const isFound = starts.some((at) => ends(pattern, at).some((end) => anchors !== "both" || end === text.length));
    known.set(key, isFound);
  }
  return known.get(key) as boolean;
}

/** Each match is taken to be the longest. */
export function replaceIn(text: string, pattern: Pattern, by: string, isEverywhere: boolean): string {
  const ends = matcherOn(text);
  let result = "";
  for (let at = 0; at < text.length; ) {
    const end = Math.max(at, ...ends(pattern, at));
    if (end > at && !isEverywhere) return result + by + text.slice(end);
    result += end > at ? by : text[at];
    at = Math.max(end, at + 1);
  }
  return result;
}

/** Whether a match may hold this character anywhere. */
export function mayHold(part: Part, character: string): boolean {
  if (part.type === "Assertion" || part.type === "Backreference") return false;
  if (part.type === "Quantifier") return mayHold(part.element, character);
  if (part.type === "Alternative") return part.elements.some((each) => mayHold(each, character));
  return "alternatives" in part ? part.alternatives.some((each) => mayHold(each, character)) : fits(part, character);
}

/** Whether every match begins at the start of the text, or else ends at its end. */
export function isAnchored(part: Part | undefined, side: "start" | "end"): boolean {
  if (!part || part.type === "Assertion") return part?.kind === side;
  if (part.type === "Alternative") return isAnchored(part.elements.at(side === "start" ? 0 : -1), side);
  return "alternatives" in part && part.alternatives.every((each) => isAnchored(each, side));
}

/** A text that the part matches. A bare `.` gives a dot, as its author most likely meant. */
export function sampleOf(part: Part | undefined): string {
  if (!part || part.type === "Assertion" || part.type === "Backreference") return "";
  if (part.type === "Character") return String.fromCharCode(part.value);
  if (part.type === "Alternative") return part.elements.map(sampleOf).join("").slice(0, MAX_PROBE);
  if ("alternatives" in part) return sampleOf(part.alternatives[0]);
  if (part.type !== "Quantifier") return part.raw === "." ? "." : ([..."a0A/"].find((each) => fits(part, each)) ?? "");
  const once = part.element.raw === "." ? "a" : sampleOf(part.element);
  return once.repeat(Math.min(Math.max(part.min, 1), MAX_PROBE)).slice(0, MAX_PROBE);
}
