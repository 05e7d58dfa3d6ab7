import { type Fixer, nextLine, type Site, shown } from "./fix.ts";

/** A form that writes a value as markup, whose first group is the value, and the form that writes it as text. */
type Swap = [files: RegExp, raw: RegExp, escaped: string];

const SCRIPTS = /\.([cm]?[jt]sx?|x?html?|vue|svelte)$/i;
const VALUE = String.raw`([\w$.[\]]{1,100})`;
const form = (source: string): RegExp =>
  new RegExp(
    source.replace("VALUE", () => VALUE),
    "g",
  );

const TAGS: Swap[] = [
  // Flask escapes only in files of these endings.
  [/\.(x?html?|njk)$/i, form(String.raw`\{\{ ?VALUE ?\| ?safe ?\}\}`), "{{ $1 }}"],
  [/\.(ejs|html)$/i, form("<%- ?VALUE ?%>"), "<%= $1 %>"],
  [/\.(hbs|handlebars|mustache|html)$/i, form(String.raw`\{\{\{ ?VALUE ?\}\}\}`), "{{$1}}"],
  [/\.(pug|jade)$/i, form(String.raw`!\{VALUE\}`), "#{$1}"],
  [
    /\.(pug|jade)$/i,
    form(String.raw`(?<=^[ \t]{0,80}(?!script|if|else|unless)[\w.#-]{0,80})!= ?VALUE(?=\r?\n?$)`),
    "= $1",
  ],
  [/\.html$/i, form(String.raw`\bth:utext="\$\{VALUE\}"`), `th:text="\${$1}"`],
  [/\.vue$/i, form(String.raw`\bv-html="VALUE"`), 'v-text="$1"'],
  [/\.svelte$/i, form(String.raw`\{@html VALUE\}`), "{$1}"],
];
const PROPERTIES: Swap[] = [
  [SCRIPTS, /(?<!(?:script|style)\w{0,20})\.innerHTML = ([^;\n]{1,200})(?=;)/gi, ".textContent = $1"],
  [SCRIPTS, /(?<=(?:\$|jQuery)\([^()]{1,200}\))\.html\(([^;\n]{1,200})\)(?=;)/g, ".text($1)"],
];
/** Words for a value that is meant to be markup, or is made of some. */
const MEANT_AS_MARKUP =
  /<|&#?\w{1,9};|html|markup|markdown|marked|render|template|content|\bbody\b(?!\.)|svg|icon|widget|embed|json|snippet|rich|format|highlight|response|\.text\(|innerHTML/i;

/** The value, and whatever its file assigns to a name in it, read as plain text. */
function isPlainText(value: string, text: string): boolean {
  const names = new Set(value.replace(/\.[\w$]+/g, "").match(/[a-z_]\w*/gi));
  const assigned = [...text.matchAll(/\b(\w{1,80}) \+?= ([^;\n]{1,300})/g)].flatMap(([, name = "", given]) =>
    names.has(name) ? (given ?? "") : [],
  );
  const callsOwn = (code: string): boolean => /(?<![.\w])(?!decodeURI|String\(|URL|\$\()\w{1,80}\(/.test(code);
  return [value, ...assigned].every((code) => !MEANT_AS_MARKUP.test(code) && !callsOwn(code));
}

/** Escaping is enough between tags, but not in a script, a style or a tag's attributes. */
function isBetweenTags({ text, finding }: Site, offset: number, isAttribute: boolean): boolean {
  const before = text
    .slice(0, offset)
    .replace(/<%[^%]{0,500}%>/g, "")
    .toLowerCase();
  if (/autoescape\s{1,9}(off|false)/.test(before)) return false;
  if (/\.(pug|jade)$/i.test(finding.file))
    return !/\bscript\b|\bstyle\./.test(before) && !/\([^)\n]{0,500}$/.test(before.slice(-500));
  const isInside = (tag: string): boolean => before.lastIndexOf(`<${tag}`) > before.lastIndexOf(`</${tag}`);
  return (
    !isInside("script") && !isInside("style") && (isAttribute || before.lastIndexOf("<") <= before.lastIndexOf(">"))
  );
}

export const fixMarkup: Fixer = (site) => {
  const { text, start, finding } = site;
  const line = text.slice(start, nextLine(text, start));
  const [found, other] = [...TAGS, ...PROPERTIES].flatMap((swap) =>
    swap[0].test(finding.file) ? [...line.matchAll(swap[1])].map((match) => ({ swap, match })) : [],
  );
  if (!found || other) return undefined;
  const { swap, match } = found;
  const [whole, value = ""] = match;
  const at = start + match.index;
  if (!isPlainText(value, text) || (TAGS.includes(swap) && !isBetweenTags(site, at, whole.endsWith('"'))))
    return undefined;
  const escaped = swap[2].replace("$1", () => value);
  const means = TAGS.includes(swap) ? shown(escaped) : shown(/\w+/.exec(escaped)?.[0] ?? "");
  return {
    advice: `Write ${shown(value)} with ${means}, which shows it as text. If it is meant to hold markup, sanitise it first.`,
    edits: [{ start: at, end: at + whole.length, text: escaped }],
  };
};
