// Reads markup just far enough to find its code. An HTML parser would not do: Svelte's braces may hold any character.

export interface Attribute {
  name: string;
  /** Without its quotes. Svelte's braces stay. */
  value: string;
  at: number;
}

export interface Tag {
  kind: "tag";
  name: string;
  attributes: Attribute[];
  at: number;
  end: number;
  /** The text of a script, which begins at `end`. */
  content: string;
}

/** What stands between a pair of Svelte's braces. */
export interface Braces {
  kind: "braces";
  code: string;
  at: number;
}

const RAW_TEXT = /^(script|style)$/i;
const QUOTED_OR_COMMENT = /"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'|\/\/[^\n]*|\\./y;

/** The place after the next `text`, or the end. */
function after(source: string, text: string, from: number): number {
  const at = source.indexOf(text, from);
  return at < 0 ? source.length : at + text.length;
}

function matchAt(pattern: RegExp, source: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(source)?.[0] ?? "";
}

/** The place after the bracket that closes the one at `start`. */
export function afterBrackets(source: string, start: number): number {
  const [opening, closing] = source[start] === "[" ? "[]" : "{}";
  const open: string[] = [];
  for (let at = start; at < source.length; at++) {
    const sign = source[at] as string;
    if (open.at(-1) === "`") {
      if (sign === "`") open.pop();
      else if (sign === "\\") at++;
      else if (source.startsWith("${", at)) open.push(source[++at] as string);
    } else if (sign === opening || sign === "`") open.push(sign);
    else if (sign === closing && open.pop() && open.length === 0) return at + 1;
    else if (source.startsWith("/*", at)) at = after(source, "*/", at + 2) - 1;
    else if (`"'/\\`.includes(sign)) at += Math.max(matchAt(QUOTED_OR_COMMENT, source, at).length - 1, 0);
  }
  return source.length;
}

function afterValue(source: string, start: number, hasBraces: boolean): number {
  const quote = /["']/.test(source[start] ?? "") ? source[start] : undefined;
  for (let at = quote ? start + 1 : start; at < source.length; at++) {
    const sign = source[at] as string;
    if (hasBraces && sign === "{") {
      at = afterBrackets(source, at) - 1;
      if (!quote) return at + 1;
    } else if (quote ? sign === quote : /[\s>]/.test(sign)) return quote ? at + 1 : at;
  }
  return source.length;
}

function readTag(source: string, start: number, hasBraces: boolean): Tag {
  const name = matchAt(/[^\s/>]*/y, source, start + 1);
  const attributes: Attribute[] = [];
  let at = start + 1 + name.length;
  for (;;) {
    at += matchAt(/[\s/]*/y, source, at).length;
    if (at >= source.length || source[at] === ">") break;
    const key = hasBraces && source[at] === "{" ? "" : matchAt(/=?[^\s/>=]*/y, source, at);
    const equals = key && matchAt(/\s{0,99}=\s{0,99}/y, source, at + key.length);
    const from = at + key.length + equals.length;
    at = equals || !key ? afterValue(source, from, hasBraces) : from;
    const isQuoted = at > from && /["']/.test(source[from] ?? "");
    attributes.push({ name: key, value: isQuoted ? source.slice(from + 1, at - 1) : source.slice(from, at), at: from });
  }
  const end = at + 1;
  const closing = new RegExp(`</${RAW_TEXT.test(name) ? name : ""}`, "gi");
  closing.lastIndex = end;
  const content = RAW_TEXT.test(name) && source[at - 1] !== "/" ? source.slice(end, closing.exec(source)?.index) : "";
  return { kind: "tag", name, attributes, at: start, end, content };
}

/** The opening tags, and the braces in the text between them, in their order. */
export function* piecesOf(source: string, hasBraces: boolean): Generator<Tag | Braces> {
  const starts = hasBraces ? /<!--|<[a-z]|\{/gi : /<!--|<[a-z]/gi;
  for (let found = starts.exec(source); found; found = starts.exec(source)) {
    const { 0: start, index: at } = found;
    if (start === "<!--") starts.lastIndex = after(source, "-->", at + 2);
    else if (start === "{") {
      // `{/if}` is no code, and `{/* */}` holds none.
      starts.lastIndex = source[at + 1] === "/" ? after(source, "}", at) : afterBrackets(source, at);
      yield { kind: "braces", code: source.slice(at + 1, starts.lastIndex - 1), at: at + 1 };
    } else {
      const tag = readTag(source, at, hasBraces);
      starts.lastIndex = tag.end + tag.content.length;
      yield tag;
    }
  }
}

export const attributeOf = ({ attributes }: Tag, wanted: string): Attribute | undefined =>
  attributes.find(({ name }) => name.toLowerCase() === wanted);
