// Python's and Java's patterns, rewritten in JavaScript's syntax. Only which texts they match, and how, is kept.
import { ATOMIC, type Pattern } from "../analysis/backtracking/program.ts";

const TOKEN =
  /\\(?:[pP]\{[^}]{0,40}\}|[xN]\{[^}]{0,80}\}|U\w{8}|u\w{4}|x\w\w|k<\w{1,80}>|.)|\(\?(?:#[^)]{0,200}\)|P?<\w{1,80}>|P=\w{1,80}\)|[a-zA-Z]{0,8}(?:-[a-z]{1,8})?[:)]|<?[=!]|>)|(?:[*+?]|\{(?:\d{1,9}|\d{0,9},\d{0,9})\})[?+]?|\[\^?\]?|./gs;
const QUANTIFIER = /^(?:[*+?]|\{[\d,]{1,19}\})/;
const NOT_ASCII = "\\u00c0-\\u1fff\\u3040-\\ud7ff";
const CLASSES: [RegExp, string][] = [
  [/^(Alnum|javaLetterOrDigit)$/, "a-zA-Z0-9"],
  [/^(Lower|Ll|Lowercase|javaLowerCase)$/, "a-z"],
  [/^(Upper|Lu|Uppercase|javaUpperCase)$/, "A-Z"],
  [/^(L|Alpha|Alphabetic|Letter|Latin|javaLetter)$/, `a-zA-Z${NOT_ASCII}`],
  [/^(N|Nd|Digit|javaDigit)$/, "0-9"],
  [/^XDigit$/, "0-9a-fA-F"],
  [/^(Space|White_?Space|javaWhitespace)$/, " \\t-\\r"],
  [/^(Z|Zs|Blank)$/, " \\t"],
  [/^(P|Punct)$/, "!-/:-@\\[-`{-~"],
  [/^Graph$/, "!-~"],
  [/^Print$/, " -~"],
  [/^ASCII$/, "\\0-\\x7f"],
];
const ESCAPES: Record<string, string> = { h: "[ \\t]", R: "(?:\\r\\n|[\\r\\n])", Z: "(?![^])", z: "(?![^])" };

/** Each class that is not listed gets a character of its own, which overlaps no other. */
function membersOf(token: string, others: string[]): string {
  const name = token.slice(3, -1).replace(/^Is/, "");
  const listed = /^\\p/i.test(token) ? CLASSES.find(([names]) => names.test(name))?.[1] : undefined;
  if (!listed && !others.includes(name)) others.push(name);
  return listed ?? String.fromCharCode(0xe000 + others.indexOf(name));
}

const isNamedSet = (token: string): boolean => /^\\([pPxN]\{|U.)/.test(token);
const quoted = (text: string): string => text.replace(/\W/g, "\\$&");

/** Java quotes what lies between \Q and \E. */
function withoutQuotes(source: string): string {
  return source.replace(/\\(?:Q(.{0,200}?)\\E|.)/gs, (whole, text?: string) => (text ? quoted(text) : whole));
}

/**
 * `flags` may hold i, m, s and x. A flag that is set inside the pattern counts for all of it. Undefined for a class
 * within a class, which `nestsClasses` says that the dialect has.
 */
export function asJavaScript(text: string, flags: string, nestsClasses = false): Pattern | undefined {
  const modes = new Set(flags);
  const [out, opened, others, groups]: [string[], number[], string[], string[]] = [[], [], [], [""]];
  let [atom, skipTo, isInClass] = [0, 0, false];
  const source = withoutQuotes(text);
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (index < skipTo) continue;
    if (isInClass) {
      if (nestsClasses && (token[0] === "[" || source.startsWith("&&", index))) return undefined;
      if (token.startsWith("\\P")) return undefined;
      out.push(isNamedSet(token) ? membersOf(token, others) : token === "\\h" ? " \\t" : token);
      isInClass = token[0] === "\\" || !token.endsWith("]");
    } else if (modes.has("x") && /^[\s#]$/.test(token)) {
      if (token === "#") skipTo = source.indexOf("\n", index) + 1 || source.length;
    } else if (QUANTIFIER.test(token)) {
      const isPossessive = token.length > 1 && token.endsWith("+");
      out.push((isPossessive ? `${token.slice(0, -1)})` : token).replace("{,", "{0,"));
      if (isPossessive) out[atom] = `(?<${ATOMIC}${index}>${out[atom]}`;
    } else if (/^\(\?[a-zA-Z-]{0,17}[:)]$/.test(token)) {
      for (const mode of token.split("-")[0] ?? "") modes.add(mode);
      if (token.endsWith(":")) opened.push(out.push("(?:") - 1);
    } else if (token === "(" || /^\(\?P?<\w/.test(token)) {
      opened.push(out.push(`(?<g${groups.push(token.slice(token.indexOf("<") + 1, -1)) - 1}>`) - 1);
    } else if (/^\(\?[<=!>]/.test(token)) {
      opened.push(out.push(token === "(?>" ? `(?<${ATOMIC}${index}>` : token) - 1);
    } else if (token === ")") {
      atom = opened.pop() ?? 0;
      out.push(token);
    } else if (!token.startsWith("(?#")) {
      atom = out.length;
      isInClass = token[0] === "[";
      if (isInClass) out.push(token.replace("]", "\\]"));
      else if (/^\\[1-9]/.test(token)) out.push(`\\k<g${token[1]}>`);
      else if (/^(\\k<|\(\?P=)/.test(token)) out.push(`\\k<g${groups.indexOf(token.replace(/^.*[<=]|.$/g, ""))}>`);
      else if (isNamedSet(token)) out.push(`[${token[1] === "P" ? "^" : ""}${membersOf(token, others)}]`);
      else if (token === "\\A") out.push(modes.has("m") ? "(?<![^])" : "^");
      else out.push((token[0] === "\\" && ESCAPES[token.slice(1)]) || token);
    }
  }
  return { source: out.join(""), flags: [..."ims"].filter((flag) => modes.has(flag)).join("") };
}
