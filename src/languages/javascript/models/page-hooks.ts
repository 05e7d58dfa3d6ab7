// What the models of the DOM, jQuery and the component frameworks cannot say in YAML.
import { hasMarkup, isMarked, mentions, option } from "../../../analysis/conditions.ts";
import type { Behaviour, Caller, Hooks } from "../../../analysis/engine/model.ts";
import { elementOf, keyOf } from "../../../analysis/engine/operators.ts";
import { assumed, cleared, hazards, type Taint } from "../../../analysis/engine/taint.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { HARMLESS, HOLE, isContainer, shapeOf, taintsIn, UNKNOWN } from "../../../analysis/engine/values.ts";
import { dottedName, type Ir } from "../../../analysis/ir.ts";
import { mayNameText, namesConstant, namesEscape, namesFreeText, namesMarkup, namesNumber } from "../markup-words.ts";

const REPLY = /reply|response|request\(|http|query\(|swr|fetch|socket/i;
const MARKDOWN = /mark(ed|down)|makeHtml|snarkdown|\bmd\.render/i;
/** Objects whose `html` method sends, formats or escapes its argument. */
const NOT_AN_ELEMENT =
  /(^|[.$])(c|h|ctx|res|reply|response|\w{0,20}context|utils?|helpers?|types?|format\w{0,9}|render\w{0,9})\.html$|beaut|prett|minif|valid|cheerio|mail|pdf|^jquery\.html/i;
const USERS_ADDRESS = /web_?site|home_?page|external_?(url|link)|\.link$/i;
const LOOKS_AT_SCHEME =
  /protocol|scheme|startsWith|\b(https?|origin|hostname)\b|(safe|valid|sanitiz\w{1,5})_?(url|link|href)/i;

/** Input that a slot has kept no longer says where it was read. */
const isOfReply = ({ kind = "remote", family }: Taint): boolean =>
  kind === "content" || (kind !== "remote" && kind !== "library" && REPLY.test(family ?? "reply"));

function doubted(taint: Taint, note: string): Taint[] {
  const { file, line } = taint.trail;
  return assumed([taint], { file, line, note });
}

/** A reply holds numbers, text that its server chose and HTML that it rendered, beside the text that users wrote. */
function weighed(taint: Taint, isUsers: (id: string) => boolean): Taint[] {
  if (taint.whole) return [];
  if (!isOfReply(taint)) return [taint];
  if (namesNumber(taint.id)) return [];
  return isUsers(taint.id) ? [taint] : doubted(taint, "is taken to hold text that a stranger wrote");
}

const isTextual = (value: Value): boolean =>
  !(isContainer(value) && !value.buffer) && !value.closure && !value.class && !value.instanceOf;

/** `isSuspect` tells whether a value of which nothing is known deserves a finding. */
function asHtml(value: Value | undefined, isSuspect: (value: Value) => boolean = () => false): Value | undefined {
  if (!value || !isTextual(value)) return undefined;
  // With no tags around them, these are as a rule HTML already.
  const isUsers = (id: string): boolean =>
    namesFreeText(id) &&
    !id.includes("<key>") &&
    (hasMarkup(value) || !/(content|status_?text|details|entries)$/i.test(id));
  if (value.taints) return { ...HARMLESS, taints: value.taints.flatMap((taint) => weighed(taint, isUsers)) };
  return value.constant !== undefined ? value : shapeOf(value) === HOLE && isSuspect(value) ? UNKNOWN : HARMLESS;
}

/** The code of a call's argument, or of the value that is assigned. */
function codeOf({ node, name }: CallSite, position: number): Ir | undefined {
  if (!name.endsWith("=")) return node.kind === "call" ? node.args[position] : undefined;
  return node.kind === "assign" ? node.value : node;
}

/** The result of a call is as a rule a template's or a translation, but no renderer of Markdown cleans what it gives. */
function mayBeText(code: Ir | undefined, { name = "" }: Value): boolean {
  const spelled = dottedName(code);
  if (code?.kind === "call" || name.endsWith("()")) return MARKDOWN.test(`${spelled} ${name}`) && !namesEscape(spelled);
  const isElement = /(^|\.)\$\w*$|(^|[a-z.])(el|elem|element|node|fragment|child)$/i.test(spelled);
  // A whole reply is a page that the server rendered.
  const isReply = /^(data|res|resp|response|reply|result)$/.test(spelled);
  return spelled !== "" && !isReply && !isElement && mayNameText(spelled) && mayNameText(name);
}

/** A package's function that is handed the whole of what it shows is taken to be there for that, unless it takes text. */
function asCallersText(value: Value | undefined): Value | undefined {
  const taints = cleared(value?.taints, ({ kind }) => (kind === "library" ? hazards("leading") : 0));
  return taints ? { ...value, taints } : value;
}

const inserted =
  (position: number) =>
  (site: CallSite): Value | undefined => {
    const code = codeOf(site, position);
    const html = asHtml(site.args[position], (value) => mayBeText(code, value));
    return /html|markup|template|svg|icon|content/i.test(dottedName(code)) ? html : asCallersText(html);
  };

/** A framework's way around its own escaping is rare enough for a remark on whatever is not plainly harmless. */
function trusted(site: CallSite): Value | undefined {
  const [value] = site.args;
  if (value?.taints && isTextual(value))
    return { ...HARMLESS, taints: value.taints.flatMap((taint) => weighed(taint, (id) => !namesMarkup(id))) };
  return asHtml(value, ({ name = "" }) => {
    const spellings = [dottedName(codeOf(site, 0)), name];
    const isHarmless = (each: string): boolean =>
      namesEscape(each) ||
      namesConstant(each) ||
      /icon|svg|logo|css|style|script|highlight|JSON\.stringify|(^|[.$])(tc?|_|__|translate|gettext)(\(\))?$/i.test(
        each,
      );
    return !spellings.some(isHarmless) && !value?.imported;
  });
}

/** The values in HTML that is put together from text. Beside one that is escaped, only free text counts. */
function builtMarkup({ args, node }: CallSite): Value | undefined {
  if (node.kind !== "call" || args.some((value) => taintsIn(value).length > 0)) return undefined;
  const isEscaped = ({ constant, shape, name = "" }: Value, at: number): boolean =>
    namesEscape(name) || (constant === undefined && shape === "0" && !namesNumber(dottedName(node.args[at])));
  const names = args.some(isEscaped) ? namesFreeText : mayNameText;
  const isOpen = (value: Value, at: number): boolean => {
    const { name = "" } = value;
    const isMade = name.endsWith("()") && !/\.(replace|substr(ing)?|slice|trim|join|to\w{5}Case)\(\)$/.test(name);
    const isUnknown = isTextual(value) && !value.imported && shapeOf(value).includes(HOLE) && !hasMarkup(value);
    return isUnknown && !isMade && names(dottedName(node.args[at])) && mayNameText(name);
  };
  return args.some(isOpen) ? UNKNOWN : undefined;
}

/** jQuery reads text as HTML if it starts with a tag. A reply's field or a caller's argument is as a rule an object. */
function selector({ args: [value] }: CallSite): Value | undefined {
  if (hasMarkup(value)) return asHtml(value);
  // These start with `#` or `?`.
  if (!value?.taints || !shapeOf(value).startsWith(HOLE) || /^location\.(hash|search)$/.test(value.name ?? ""))
    return undefined;
  // jQuery's data may be an element, and a pattern is there to pick an id.
  const isText = (taint: Taint): boolean =>
    taint.kind === "client" &&
    Boolean(taint.live & hazards("leading")) &&
    !(isOfReply(taint) || taint.sealed || /^element\.data\(|\.match\(\)/.test(`${taint.family} ${taint.id}`));
  return asHtml({ ...value, taints: value.taints.filter(isText) });
}

/** Input that may be a whole `javascript:` address. */
function address(value: Value | undefined): Value | undefined {
  if (!value?.taints || !isTextual(value) || !shapeOf(value).startsWith(HOLE)) return undefined;
  const needs = hazards("leading", "redirect", "traced");
  const taints = value.taints.flatMap((taint) => {
    if (taint.whole || taint.sealed || taint.kind === "library") return [];
    if (!isOfReply(taint)) return (taint.live & needs) === needs ? taint : [];
    return USERS_ADDRESS.test(taint.id) ? doubted(taint, "is taken to be an address that a stranger chose") : [];
  });
  return { taints };
}

const isJQuery = ({ name, node }: CallSite): boolean =>
  /^jquery\(\)/.test(name) || /(^|\.)(\$|jQuery)[\w$]{0,120}\.[\w.]{0,120}$/.test(dottedName(node).slice(-120));

/** A value of the source of that name in the models. */
const read = (call: Caller, source: string): Value => call({ name: source }, []);

/** An attribute that the page's author chose is no input. */
function attribute({ args: [key], name: callee }: CallSite, call: Caller): Value {
  const name = typeof key?.constant === "string" ? key.constant.replace(/^bs\..*/s, "type") : "";
  const isAuthors =
    namesNumber(name) || namesMarkup(name) || /^(class|type|for|role|tabindex|method|tagName)$/.test(name);
  if (isAuthors) return UNKNOWN;
  return read(call, !key ? "element.attributes" : callee.endsWith(".data") ? "element.data" : "element.attribute");
}

/** jQuery hands a reply to the callbacks of a request, and to those that are added to its result. */
function jqueryRequest(site: CallSite, call: Caller): Value {
  const reply = read(call, "jquery.reply");
  const callbacks = [site.args.find(({ closure }) => closure), option(site, "success")];
  for (const callback of callbacks) if (callback?.closure) call(callback, [reply, HARMLESS, UNKNOWN]);
  return { name: "jqXHR", taints: reply.taints };
}

function socketListener({ args: [, listener] }: CallSite, call: Caller): Value {
  if (listener?.closure) call(listener, [read(call, "socket.message")]);
  return UNKNOWN;
}

function jqueryEach({ args: [list = UNKNOWN, visit] }: CallSite, call: Caller): Value {
  const item = elementOf(list);
  // A key of a reply is nearly always a position.
  if (visit) call({ ...visit, self: item }, [list.taints || list.items ? HARMLESS : keyOf(list), item]);
  return list;
}

/** `readdir` gives its names to a callback, or else promises them. */
function listsFolder({ args }: CallSite, call: Caller): Value {
  const names = { items: [], element: read(call, "folder.entry") };
  const callback = args.at(-1);
  if (callback?.closure) call(callback, [UNKNOWN, names]);
  return names;
}

function allowsRawHtml(site: CallSite): boolean {
  const plugins = option(site, "rehypePlugins")?.items?.map((each) => (each.items?.[0] ?? each).name ?? "") ?? [];
  const isRaw = plugins.some((name) => /rehype-?raw/i.test(name)) || option(site, "escapeHtml")?.constant === false;
  const isNarrowed = option(site, "allowedElements") ?? option(site, "skipHtml")?.constant;
  return isRaw && !isNarrowed && !plugins.some((name) => /saniti[sz]e/i.test(name));
}

export const PAGE_TESTS: Hooks["tests"] = {
  "on-jquery": isJQuery,
  "on-element": (site) => isJQuery(site) || !(NOT_AN_ELEMENT.test(site.name) || namesEscape(site.name)),
  "on-inert-element": ({ name, receiver }) =>
    isMarked(receiver, "inert") || /createHTMLDocument|parseFromString|(style|textarea)\w{0,9}\.innerHTML=/i.test(name),
  "in-cleaner": (_, within) => namesEscape(within?.name ?? "") || /decode|to_?text/i.test(within?.name ?? ""),
  "looks-at-scheme": (_, within) => mentions(within, LOOKS_AT_SCHEME),
  "allows-raw-html": allowsRawHtml,
};

export const PAGE_PICKS: Hooks["picks"] = {
  html: inserted(0),
  "callers-text": ({ args }) => asCallersText(asHtml(args[0])),
  "second-html": inserted(1),
  "last-html": (site) => inserted(site.args.length - 1)(site),
  "trusted-html": trusted,
  "markdown-text": (site) => asHtml(option(site, "children") ?? option(site, "source"), () => true),
  "built-markup": builtMarkup,
  selector,
  "script-address": ({ args }) => address(args[0]),
  "second-script-address": ({ args }) => address(args[1]),
};

export const PAGE_SUMMARIES: Record<string, Behaviour> = {
  "element-text": { result: (_, call) => read(call, "element.text") },
  "element-attribute": { result: attribute },
  "lists-folder": { result: listsFolder },
  "page-request": { result: () => ({ name: "pageRequest()" }) },
  "jquery-request": { result: jqueryRequest },
  "socket-listener": { result: socketListener },
  "jquery-each": { result: jqueryEach },
};
