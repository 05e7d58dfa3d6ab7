// Some faults show in how code is written, wherever its input comes from. Each becomes a call beside its statement, which
// models/markup.yaml makes a sink. The statement's own IR stays as it is, since fingerprints are made from it.
import { type Ir, literal, opaque, operator, variable } from "../../../analysis/ir.ts";
import { chainOperands, type PlainNode } from "../../syntax/plain-tree.ts";
import { mayNameText, namesEscape, namesFreeText } from "../markup-words.ts";
import { callTo } from "./calls.ts";
import { optionReadBy, pluginValues } from "./plugin-options.ts";

export type MarkupCheck = (lower: (node: PlainNode) => Ir) => Ir;

const TAGS =
  "a|b|i|u|p|br|hr|em|strong|small|span|div|h[1-6]|ul|ol|li|dl|dt|dd|table|tbody|thead|tr|td|th|img|input|label|select|option|button|form|textarea|pre|code|iframe|script|body|html|section|header|footer|blockquote|font|mark";
/** A lone `<input>` is as likely a line of usage. */
const HTML = new RegExp(`</(${TAGS})>|<(${TAGS}) [\\w-]{1,40}=|<(br|li|td|tr|div|span|p|b|strong)\\s?/?>`, "i");
const MAY_HOLD_CHECKS = /["'`][^"'`\n<]{0,200}<\/?[a-z]|`\s{0,99}<[a-z]|javascript|\.fn[.[]|\.widget\(/i;
const FUNCTION = /function|^method_definition$/;
const HOLDER = /^(expression_statement|return_statement|lexical_declaration|variable_declaration)$/;
const PLAIN_PLACE = /^[\w$][\w$.?![\]'"]{0,200}$/;
const KEEPS_TEXT = /^(trim\w{0,5}|to(Lower|Upper)Case|toString|slice|substr(ing)?|join)$/;
const MAX_PARTS = 40;

const isText = (node: PlainNode | undefined): boolean => /^string(_fragment)?$/.test(node?.type ?? "");

/** The text and the arguments of `"<b>".concat(name)`, `"<b>{0}".format(name)` or `sprintf("<b>%s", name)`. */
function filledParts(call: PlainNode): PlainNode[] {
  const parts: PlainNode[] = [];
  let node: PlainNode | undefined = call;
  while (node?.type === "call_expression" && parts.length < MAX_PARTS) {
    const callee: PlainNode | undefined = node.get("function");
    if (!/^(concat|format|sprintf)$/.test((callee?.get("property") ?? callee)?.text ?? "")) return [];
    parts.unshift(...(node.get("arguments")?.children.slice(0, MAX_PARTS) ?? []));
    node = callee?.get("object");
  }
  return node && isText(node) ? [node, ...parts] : parts;
}

/** The parts of a sum, of a template with no tag, of a list that is joined, or of text that a call fills. */
function partsOf(node: PlainNode, parent: PlainNode | undefined): PlainNode[] {
  if (node.type === "call_expression") return parent?.get("property")?.text === "concat" ? [] : filledParts(node);
  if (node.type === "template_string") return node.field === "arguments" ? [] : node.children;
  if (node.type === "array") return parent?.get("property")?.text === "join" ? node.children : [];
  const isWholeSum =
    node.type === "binary_expression" && node.tokens === "+" && !(parent?.tokens === "+" && node.field === "left");
  return isWholeSum ? chainOperands(node).filter((part) => part !== undefined) : [];
}

/** The variables and properties whose text a part may be, and the calls in it that look like escapes. */
function leavesOf(node: PlainNode | undefined, depth = 0): PlainNode[] {
  if (!node || depth > 8) return [];
  const within = (...inner: (PlainNode | undefined)[]): PlainNode[] =>
    inner.flatMap((each) => leavesOf(each, depth + 1));
  if (/^(identifier|(member|subscript)_expression)$/.test(node.type)) return PLAIN_PLACE.test(node.text) ? [node] : [];
  if (node.type === "ternary_expression") return within(node.get("consequence"), node.get("alternative"));
  if (/^(\|\||\?\?)$/.test(node.tokens)) return within(...node.children);
  if (/^(template_substitution|(parenthesized|as|non_null)_expression)$/.test(node.type))
    return within(node.children[0]);
  const callee = node.type === "call_expression" ? node.get("function") : undefined;
  const method = callee?.get("property")?.text ?? "";
  if (KEEPS_TEXT.test(method)) return within(callee?.get("object"));
  return callee && namesEscape(callee.text.slice(-80)) ? [node] : [];
}

/** HTML that is put together from text and values. */
function builtMarkup(node: PlainNode, parent: PlainNode | undefined): MarkupCheck | undefined {
  // `html += name`
  const added = node.tokens === "+=" && /html$/i.test(node.get("left")?.text ?? "") ? node.get("right") : undefined;
  const parts = added ? [added] : partsOf(node, parent);
  const text = parts.flatMap((part) => (isText(part) ? part.text : [])).join("");
  if (added ? !namesFreeText(added.text.slice(0, 200)) : parts.length < 2 || !HTML.test(text)) return undefined;
  const leaves = parts.flatMap((part) => leavesOf(part)).slice(0, MAX_PARTS);
  const open = leaves.filter((leaf) => leaf.type !== "call_expression" && mayNameText(leaf.text));
  const first = open.find((leaf) => namesFreeText(leaf.text)) ?? open[0];
  if (!first) return undefined;
  return (lower) => {
    const values = leaves.map((leaf) => (leaf.type === "call_expression" ? operator("number") : lower(leaf)));
    return callTo(variable("%markup"), [literal(text.slice(0, 80)), ...values], first.line, open.at(-1)?.line);
  };
}

/** A list of refused schemes, or a test for one, that leaves `data:` open. */
function refusesTooFewSchemes(node: PlainNode, around: PlainNode): boolean {
  const isScheme = (part: PlainNode | undefined, pattern: RegExp): boolean =>
    part?.type === "string" && pattern.test(part.text.slice(1, -1));
  const has = (pattern: RegExp): boolean => node.children.some((part) => isScheme(part, pattern));
  const isRefusal =
    node.type === "array"
      ? has(/^javascript:$/i) || (has(/^javascript$/i) && has(/^vbscript$/i) && node.children.length < 6)
      : node.get("function")?.get("property")?.text === "startsWith" &&
        isScheme(node.get("arguments")?.children[0], /^javascript:$/i);
  return isRefusal && !/["'`|(]data\b/i.test(around.text);
}

const remark =
  (name: string, { line }: PlainNode, subject: string, end = line): MarkupCheck =>
  () =>
    callTo(variable(name), [opaque(), literal(subject)], line, end);

/** The checks of each statement in a function, and of each arrow function's expression. */
export function markupChecks(root: PlainNode): Map<PlainNode, MarkupCheck[]> {
  const checks = new Map<PlainNode, MarkupCheck[]>();
  if (!MAY_HOLD_CHECKS.test(root.source)) return checks;
  const values = pluginValues(root);
  const path: PlainNode[] = [];
  const visit = (node: PlainNode, holder: PlainNode | undefined, fn: PlainNode | undefined): void => {
    const parent = path.at(-1);
    const isBody = parent?.type === "arrow_function" && node.field === "body" && node.type !== "statement_block";
    const own = isBody || HOLDER.test(node.type) ? node : holder;
    if (own && fn) {
      const isCall = node.type === "call_expression";
      const option = isCall && values && optionReadBy(node, path, values);
      const found = [
        builtMarkup(node, parent),
        option && remark("%selector", node, option),
        (isCall || node.type === "array") &&
          refusesTooFewSchemes(node, fn) &&
          remark("%schemes", node, "javascript:", fn.endLine),
      ];
      for (const check of found) if (check) checks.set(own, [...(checks.get(own) ?? []), check]);
    }
    // Deeper code is refused by the lowering, but for a long sum, whose parts have been seen from its top.
    if (path.length >= 400) return;
    const isFunction = FUNCTION.test(node.type);
    path.push(node);
    for (const child of node.children)
      if (child.children.length > 0) visit(child, isFunction ? undefined : own, isFunction ? node : fn);
    path.pop();
  };
  visit(root, undefined, undefined);
  return checks;
}
