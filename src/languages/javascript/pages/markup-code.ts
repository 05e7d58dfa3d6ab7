// The expressions in Vue's and Svelte's markup, written as JavaScript. Raw HTML and a link's address become an entry of a
// record, which models/components.yaml knows by its key, and a component is called with its props.
import { type Attribute, afterBrackets, type Braces, type Tag } from "./tags.ts";

/** Code, and the place in the file on whose line it begins. */
export type Placed = [at: number, code: string];

const RAW_HTML = /^([vx]-html|(v-bind)?:(inner-?html(\.prop)?|srcdoc)|bind:innerHTML)$/i;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"' };

const decoded = (text: string): string =>
  text.replace(/&(amp|lt|gt|quot);/g, (_, name: string) => ENTITIES[name] ?? "");
const camelCase = (name: string): string => name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());
const entry = (key: string, code: string): string => `({ "${key}": (${code}) });`;
/** Nothing but a call or an assignment can move input. */
const statement = (at: number, code: string): Placed[] => (/[(=]/.test(code) ? [[at, `(${code});`]] : []);

const opensAddress = (tag: string, attribute: string): boolean =>
  /^(a href|iframe src|form action|object data|embed src)$/.test(`${tag} ${attribute}`);

/** The name or the pattern at the start of `text`. */
function firstBinding(text: string): string {
  return /^[[{]/.test(text) ? text.slice(0, afterBrackets(text, 0)) : (/^[\w$]*/.exec(text)?.[0] ?? "");
}

/** On one line, so that it stays ahead of the code that uses the item. */
function loop(item: string, list: string): string {
  const binding = firstBinding(item.replace(/^[\s(]+/, ""));
  return binding && `let ${binding} = (${list})[$position];`.replaceAll("\n", " ");
}

function componentCall({ name, at, end }: Tag, props: Attribute[]): Placed[] {
  const callee = camelCase(`-${name}`);
  if (props.length === 0 || !/^[\w$.]+$/.test(callee)) return [];
  const entries = props.map(
    ({ name: key, value, at: place }): Placed => [
      place,
      key ? `${JSON.stringify(camelCase(key))}: (${value}),` : `...(${value}),`,
    ],
  );
  return [[at, `${callee}({`], ...entries, [end - 1, "});"]];
}

export function vueCode(tag: Tag): Placed[] {
  const attributes = tag.attributes.flatMap((each) =>
    each.value.trim() ? { ...each, value: decoded(each.value) } : [],
  );
  const each = attributes.find(({ name }) => /^[vx]-for$/.test(name))?.value ?? "";
  const word = /\s(in|of)\s/.exec(each);
  const head: Placed[] = word ? [[tag.at, loop(each.slice(0, word.index), each.slice(word.index + 4))]] : [];
  const bound = (name: string): string | undefined => /^(?:v-bind$|(?:v-bind)?:([\w-]+))/.exec(name)?.[1];
  const props = attributes.flatMap((one) =>
    one.name === "v-bind" || bound(one.name) ? { ...one, name: bound(one.name) ?? "" } : [],
  );
  if (/^[A-Z]|-/.test(tag.name) && !attributes.some(({ name }) => RAW_HTML.test(name)))
    return [...head, ...componentCall(tag, props)];
  const own = attributes.flatMap(({ name, value, at }): Placed[] => {
    if (RAW_HTML.test(name)) return [[at, entry("v-html", value)]];
    if (opensAddress(tag.name, bound(name) ?? "")) return [[at, entry(":href", value)]];
    return /^(@|v-on:)/.test(name) && value.includes("(") ? [[at, `(() => { ${value} });`]] : [];
  });
  return [...head, ...own];
}

/** Markup that is written in Pug has no tags, but spells the directive alike. */
export function pugCode(source: string): Placed[] {
  return [...source.matchAll(/\bv-html="([^"\n]{1,400})"/g)].map(({ 1: code = "", index }) => [
    index,
    entry("v-html", code),
  ]);
}

function svelteTag(tag: Tag): Placed[] {
  const bound = tag.attributes.flatMap(({ name, value, at }): Attribute[] => {
    if (!value.startsWith("{")) return [];
    const code = value.slice(1, afterBrackets(value, 0) - 1);
    if (name) return [{ name, value: code, at }];
    const isSpread = code.startsWith("...");
    return isSpread || /^[\w$]+$/.test(code)
      ? [{ name: isSpread ? "" : code, value: code.replace("...", ""), at }]
      : [];
  });
  if (/^[A-Z]/.test(tag.name))
    return componentCall(
      tag,
      bound.map((each) => ({ ...each, name: each.name.replace(/^bind:/, "") })),
    );
  return bound.flatMap(({ name, value, at }): Placed[] => {
    if (RAW_HTML.test(name) || name === "srcdoc") return [[at, entry("@html", value)]];
    return opensAddress(tag.name, name) ? [[at, entry(":href", value)]] : statement(at, value);
  });
}

function svelteBlock({ code, at }: Braces): Placed[] {
  const keyword = /^\s{0,9}([#:@/](?:else if|\w*))/.exec(code);
  const rest = code.slice(keyword?.[0].length);
  const cut = (word: RegExp): [string, string] => {
    const last = [...rest.matchAll(word)].at(-1);
    return last ? [rest.slice(0, last.index), rest.slice(last.index + last[0].length).trimStart()] : [rest, ""];
  };
  const awaited = (binding: string): string =>
    firstBinding(binding) ? `let ${firstBinding(binding)} = $awaited;` : "";
  switch (keyword?.[1]) {
    case "@html":
      return [[at, entry("@html", rest)]];
    case "@const":
      return [[at, `let ${rest};`]];
    case "#each": {
      const [list, item] = cut(/\sas\s/g);
      return [[at, loop(item, list)]];
    }
    case "#await": {
      const [promise, binding] = cut(/\s(then|catch)\b/g);
      return [[at, `let $awaited = (${promise}); ${awaited(binding)}`]];
    }
    case ":then":
      return [[at, awaited(rest.trim())]];
    case undefined:
    case "#if":
    case ":else if":
    case "@render":
      return statement(at, rest);
    default:
      return [];
  }
}

export const svelteCode = (piece: Tag | Braces): Placed[] =>
  piece.kind === "tag" ? svelteTag(piece) : svelteBlock(piece);
