// jQuery makes elements of text that starts with a tag, also where a selector was meant. A plugin's options often come
// from attributes of the page, so one that is used as a selector is a way in.
import { append } from "../../../git/folders.ts";
import type { PlainNode } from "../../syntax/plain-tree.ts";

const DEFINES_PLUGIN = /(\$|jQuery)\.(fn(\.[\w$]{1,80}|\[[^\]\n]{1,80}\]) {0,40}=[^=]|fn\.extend\(|widget\()/;
const TAKES_SELECTOR = /^(\$|jQuery)$|\.(appendTo|prependTo|insertAfter|insertBefore)$/;
const OPTION = /(^|\.)_?(o|opts?|options?|settings|config|conf|cfg)\.[\w.]{1,80}$/;
/** These are meant to be HTML, or an element. */
const NOT_A_SELECTOR = /(html|template|tpl|markup|content|icon|\bel|elem|element|node)s?$|\.\$/i;
const MAX_STEPS = 4;

type Values = Map<string, PlainNode[]>;

/** In a file that defines a plugin: what is assigned to each variable and property. */
export function pluginValues(root: PlainNode): Values | undefined {
  if (!DEFINES_PLUGIN.test(root.source)) return undefined;
  const values: Values = new Map();
  const nodes = [root];
  for (const node of nodes) {
    const isAssignment = node.type === "assignment_expression" || node.type === "variable_declarator";
    const [target, value] = isAssignment ? [node.children[0], node.get("right") ?? node.get("value")] : [];
    if (target && value && (values.get(target.text)?.length ?? 0) < 8) append(values, target.text, value);
    for (const child of node.children) nodes.push(child);
  }
  return values;
}

/** The parts with which an expression's text may begin. */
function beginnings(node: PlainNode): (PlainNode | undefined)[] {
  if (node.type === "ternary_expression") return [node.get("consequence"), node.get("alternative")];
  if (node.tokens === "||" || node.tokens === "??") return node.children;
  if (node.tokens === "&&") return [node.get("right")];
  const isLed = node.tokens === "+" || /^(parenthesized_expression|template_(string|substitution))$/.test(node.type);
  return isLed ? [node.children[0]] : [];
}

/** Whether the code around has made sure that the option is an element, or its default. */
function isTested(option: string, around: PlainNode[]): boolean {
  const tests = [
    `${option} ===`,
    `${option}.jquery`,
    `${option}.nodeType`,
    `${option} instanceof`,
    `isElement(${option})`,
  ];
  return around.some((node) => tests.some((test) => node.get("condition")?.text.includes(test)));
}

/** The option that a call takes as a selector, if any. `around` leads from the file's top to the call. */
export function optionReadBy(call: PlainNode, around: PlainNode[], values: Values): string | undefined {
  const [callee, args = []] = [call.get("function"), call.get("arguments")?.children];
  const method = callee?.get("property")?.text;
  if (!TAKES_SELECTOR.test(method ? `.${method}` : (callee?.text ?? "")) || (method && args.length > 1))
    return undefined;
  const fn = around.findLast(({ type }) => /function|^method_definition$/.test(type));
  const assignedTo = (place: PlainNode): PlainNode[] =>
    (values.get(place.text) ?? []).filter(
      ({ start }) => place.type !== "identifier" || (fn !== undefined && start > fn.start && start < call.start),
    );
  let reached = args.slice(0, 1);
  for (let step = 0; step < MAX_STEPS; step++) {
    const ends: PlainNode[] = [];
    for (const node of reached) {
      const inner = beginnings(node).filter((each) => each !== undefined);
      if (inner.length > 0) reached.push(...inner);
      else if (node.type === "identifier" || node.type === "member_expression") ends.push(node);
    }
    const option = ends.find(({ text }) => OPTION.test(text) && !NOT_A_SELECTOR.test(text) && !isTested(text, around));
    if (option) return option.text;
    reached = ends.flatMap(assignedTo).slice(0, 40);
  }
  return undefined;
}
