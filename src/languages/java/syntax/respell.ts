import { editsFor, type Respeller, type Respelling, withEdits } from "../../syntax/respelling.ts";

const RESPELLINGS: Respelling[] = [
  [/\bimport\s{1,9}module\s{1,9}[\w.]{1,200}\s?;/g, ""],
  // A constructor's call to another, after other statements.
  [/\b(?:super|this)(?= ?\()/g, "constructor"],
  [/(?:@[\w.]{1,200}(?:\([^()\n]{0,200}\))?\s{0,9}){1,9}(?=\.\.\.)/g, ""],
  // Patterns: with a modifier, of a record that has a qualified name, and several to one case.
  [/(?<=\b(?:case|instanceof)\s[^;{}]{0,200})\bfinal\s/g, ""],
  [
    /(?<=\b(?:case|instanceof)\s(?:[\w\s.,()<>?[\]]{0,300}[(,]\s{0,80})?)(?<![\w.])(?:\w{1,80}\.){1,12}(?=[A-Z]\w{0,80}(?:<[^()\n]{0,80}>)?\()/g,
    "",
  ],
  [
    /\bcase\s(?:[\w.<>?[\]]{1,200}(?: _|\([\w\s.,()<>?[\]]{0,200}?\)),\s{0,80}){1,40}(?=[\w.<>?[\]]{1,200}(?: _|\([\w\s.,()<>?[\]]{0,200}?\))\s{0,80}(?:->|:|when\b))/g,
    "case ",
  ],
  [
    /\\u{1,9}([0-9a-fA-F]{4})/g,
    ({ 0: whole, 1: code = "", index }) => {
      const text = String.fromCharCode(Number.parseInt(code, 16));
      return /\p{ID_Continue}/u.test(text) ? { start: index, end: index + whole.length, text } : undefined;
    },
  ],
];

export const respellJava: Respeller = (source) => withEdits(source.text, editsFor(source, RESPELLINGS));
