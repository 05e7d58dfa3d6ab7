import { editsFor, type Faulty, type Respelling, withEdits } from "./syntax/respelling.ts";

/** Qt's translations and MPEG streams also end in `.ts`. */
const OTHER_FORMAT = /^\s{0,99}<(\?xml|!DOCTYPE TS|TS[ >])|^G.{0,187}\0/s;

/** Tags that stand for a statement come first; the others stand for a name or a value. */
const TAGS: Respelling[] = [
  [/^---\r?\n(?:[^\n]{0,400}\n){0,40}?---/g, ""],
  // Bounded: each try ends within 400 characters.
  [/\{%[-+ ][^\n]{1,400}?%\}|\{#[^\n]{0,400}?#\}|<%(?![=-])[^\n]{1,400}?%>|<\?php [^\n]{1,400}?\?>/g, ""],
  [/\{\{[-~]? ?(?:[#/^>!]|(?:if|else|end|range|with|define|template)\b)[^{}\n]{0,400}\}\}/g, ""],
  [/(?<!\w=)\{\{[-~]? ?[\w.$][^{}\n:,;]{0,400}\}\}|<%[=-][^\n]{1,400}?%>|<\?= [^\n]{1,400}?\?>/g, "placeholder"],
  [/(?<![`\w])\$\{[\w.]{1,80}\}|@[A-Z][A-Z_]{1,80}@/g, "placeholder"],
];

export const isOtherFormat = (text: string): boolean => OTHER_FORMAT.test(text.slice(0, 400));

/** The text with a template's tags filled in, if they are what keeps it from parsing. */
export function withoutTags(source: Faulty): string {
  return withEdits(source.text, editsFor(source, TAGS));
}
