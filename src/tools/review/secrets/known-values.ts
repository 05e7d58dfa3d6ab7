import { isPlaceholder, readsAsWords } from "./randomness.ts";

export interface Span {
  start: number;
  end: number;
}

const GRAM = 8;
/** The pieces that pytest leaves of a long value have 12 and 13 characters. */
const MIN_PIECE = 10;
/** Any piece of that length holds a whole indexed gram. */
const STRIDE = MIN_PIECE - GRAM + 1;
/** Text does not agree with this much of a value by chance. */
const LONG = 2 * GRAM;
/** A gram that this many values share is a prefix or a header, and their other grams will find them. */
const MAX_SHARERS = 8;
const WORD_CHARACTER = /[A-Za-z0-9]/;
/** `github_pat_` begins every key of its kind, and tells nothing of one. */
const PREFIX = /^[a-z_.:/-]*[_.:/-]$/;
/** How runners mark what they left out. */
const [CUT_AFTER, CUT_BEFORE] = [/^(\.{3}|…|\[\d+ chars\])/, /(\.{3}|…| chars\])$/];

/** Depends on the last eight characters alone: older ones are shifted out. */
const roll = (hash: number, code: number): number => ((hash << 4) ^ code) & 0x3fffffff;

function hashAt(text: string, start: number): number {
  let hash = 0;
  for (let index = start; index < start + GRAM; index++) hash = roll(hash, text.charCodeAt(index));
  return hash;
}

/** The longest stretch around `at` in which `text` agrees with `value`, where `at` faces `offset`. */
function agreement(text: string, at: number, value: string, offset: number): Span {
  let [start, end] = [at, at];
  while (start > 0 && text[start - 1] === value[offset + start - 1 - at]) start--;
  while (end < text.length && text[end] === value[offset + end - at]) end++;
  return { start, end };
}

function isTellingPiece(text: string, { start, end }: Span, value: string): boolean {
  const piece = text.slice(start, end);
  if (piece.length < GRAM || PREFIX.test(piece)) return false;
  if (piece.length >= LONG) return !readsAsWords(piece);
  const isHead = value.startsWith(piece) && CUT_AFTER.test(text.slice(end, end + LONG));
  const isTail = value.endsWith(piece) && CUT_BEFORE.test(text.slice(Math.max(start - GRAM, 0), start));
  if (isHead || isTail) return !readsAsWords(piece) || !readsAsWords(value);
  // Digits alone may be a date or an id.
  return piece.length >= MIN_PIECE && /[a-z]/i.test(piece) && !readsAsWords(piece) && !isPlaceholder(piece);
}

function revealsValue(text: string, { start, end }: Span, value: string): boolean {
  if (end - start < value.length) return isTellingPiece(text, { start, end }, value);
  // A short password that is part of a longer word, id or number is a coincidence.
  return value.length >= LONG || !WORD_CHARACTER.test(text.charAt(start - 1) + text.charAt(end));
}

/**
 * Returns a function that finds the values, and long pieces of them, in one pass over a text. Pieces matter: a hunk
 * shows a few lines of a private key, and a test runner shortens what it prints.
 */
export function valueFinder(values: Iterable<string>): (text: string) => Span[] {
  const grams = new Map<number, { value: string; offset: number }[]>();
  for (const value of values) {
    let indexed = false;
    for (let next = value.length - GRAM; value.length >= GRAM && next > -STRIDE; next -= STRIDE) {
      const offset = Math.max(next, 0);
      const hash = hashAt(value, offset);
      const sharers = grams.get(hash) ?? [];
      if (sharers.length >= MAX_SHARERS && (indexed || offset > 0)) continue;
      grams.set(hash, sharers);
      sharers.push({ value, offset });
      indexed = true;
    }
  }
  return (text) => {
    const spans: Span[] = [];
    for (let index = 0, hash = 0, covered = 0; grams.size > 0 && index < text.length; index++) {
      hash = roll(hash, text.charCodeAt(index));
      const sharers = index >= covered ? grams.get(hash) : undefined;
      if (!sharers || index < GRAM - 1) continue;
      for (const { value, offset } of sharers) {
        const span = agreement(text, index - GRAM + 1, value, offset);
        if (!revealsValue(text, span, value)) continue;
        spans.push(span);
        covered = Math.max(covered, span.end);
      }
    }
    return spans;
  };
}
