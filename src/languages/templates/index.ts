// To add a template language, write its `Dialect` and list it here.
import { extname } from "node:path/posix";
import type { Library } from "../../analysis/library/schema.ts";
import type { Escaping, Template } from "../../analysis/template.ts";
import { Builder, type Dialect, type Shown } from "./builder.ts";
import { ejs } from "./dialects/ejs.ts";
import { go } from "./dialects/go.ts";
import { handlebars } from "./dialects/handlebars.ts";
import { jinja } from "./dialects/jinja.ts";
import { jsp } from "./dialects/jsp.ts";
import { pug } from "./dialects/pug.ts";
import { thymeleaf } from "./dialects/thymeleaf.ts";
import type { Helpers } from "./filters.ts";
import { withoutIdleTags } from "./pruning.ts";

export const MAX_TEMPLATE_BYTES = 1024 * 1024;

interface Kind {
  dialect: Dialect;
  /** The languages whose programs fill it, the likeliest first. */
  hosts: Library["language"][];
  extensions?: RegExp;
  /** What gives it away in a file with another extension. */
  sign?: RegExp;
}

const KINDS: Kind[] = [
  { dialect: pug, hosts: ["javascript"], extensions: /pug|jade/ },
  { dialect: jsp, hosts: ["java"], extensions: /jsp/, sign: /<%@ ?(tag|attribute)/ },
  { dialect: thymeleaf, hosts: ["java"], sign: /\s(th:|data-th-)[a-z]{2,12}=|xmlns:th=|\[[[(]\$\{/ },
  {
    dialect: jinja,
    hosts: ["python", "javascript", "go"],
    extensions: /j2|jinja|njk|nunjucks|swig/,
    sign: /\{%[-+]? ?[a-z]/,
  },
  {
    dialect: go,
    hosts: ["go"],
    extensions: /gohtml|gotmpl/,
    sign: /\{\{-? ?((define|template) ["`]|end ?-?\}\}|([\w (]{0,60}[ (])?\$?\.[A-Za-z]|\. ?\|)/,
  },
  { dialect: handlebars, hosts: ["javascript"], extensions: /hbs|handlebars|mustache|hjs/, sign: /\{\{[{#>&]/ },
  { dialect: ejs, hosts: ["javascript"], extensions: /ejs|eta/, sign: /<%[-=]/ },
  { dialect: jinja, hosts: ["python", "javascript", "go"], sign: /\{\{/ },
];

const MARKUP =
  /<\/?(html|head|body|div|span|p|a|ul|ol|li|t[dhr]|table|h[1-6]|form|input|button|option|textarea|label|img|script|meta|title|b|i|em|strong|small|pre|code|section|article|main|nav|header|footer|d[dlt]|svg|iframe|blockquote)[\s>/]/i;
const MESSAGE = /(^|[/_.-])(e?mails?|mailers?|newsletters?)([/_.-])/i;
/** A template that is named as the text of a message, or for another format than HTML. */
const PLAIN =
  /[_.-](subject|text|txt|plain|sms)\.\w+$|\.(md|json|ya?ml|conf|ini|sh|py|go|java|[jt]s|css|sql|tex)\.\w+$/i;
/** Jinja, as Flask sets it up, escapes in files with these endings only. */
const ESCAPED_EXTENSION = /\.(x?html?|xml|svg)$/i;

export interface ReadTemplate extends Template, Pick<Kind, "hosts"> {
  shown: Shown[];
  input?: RegExp;
  /** Another engine reads the same tags the other way round, so only a call that fills it shows what they mean. */
  isAmbiguous: boolean;
}

function kindOf(path: string, text: string): [Kind | undefined, isSniffed: boolean] {
  const extension = extname(path).toLowerCase();
  const named = KINDS.find(({ extensions }) => extensions?.test(extension));
  if (named) return [named, false];
  const fitting = KINDS.filter(({ sign }) => sign?.test(text));
  return [
    (extension === ".go" && fitting.length > 0 && KINDS.find(({ dialect }) => dialect === go)) || fitting[0],
    true,
  ];
}

/** `path` is the template's own, or that of the code in which it is written. */
export function readTemplate(
  path: string,
  text: string,
  helpers: Helpers,
  escaping: Escaping,
): ReadTemplate | undefined {
  const [kind, isSniffed] = text.length > MAX_TEMPLATE_BYTES ? [] : kindOf(path, text);
  if (!kind) return undefined;
  const { dialect, hosts } = kind;
  const isOn =
    escaping === "always" ||
    (escaping === "off-in-settings" && dialect !== jinja) ||
    (escaping === "by-extension" && ESCAPED_EXTENSION.test(path));
  const page = new Builder(dialect, helpers, isOn || !dialect.isConfigurable);
  dialect.read(text, page);
  const inheritsMarkup = page.hasParent && (dialect === pug || /html?\b|\.njk$/i.test(path));
  const isView = !isSniffed && /(^|\/)views\//.test(path) && !MESSAGE.test(path);
  const parent = /\{%-? ?extends ["']([^"']{1,200})/.exec(text)?.[1];
  return {
    body: withoutIdleTags(page.body),
    names: [...page.names],
    isPage: (inheritsMarkup || isView || MARKUP.test(text)) && !PLAIN.test(path),
    isMessage: MESSAGE.test(path) && !/<form\b/i.test(text) && MESSAGE.test(parent ?? path),
    hosts,
    shown: page.shown,
    input: dialect.input,
    isAmbiguous: dialect === ejs && isSniffed === true,
  };
}
