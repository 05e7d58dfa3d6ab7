import { isFalse, isTrue, type Place, UNKNOWN, type Value } from "../value.ts";
import { FUNCTIONS, isKnown } from "./functions.ts";
import type { Block, Term } from "./syntax.ts";

export interface Scope {
  /** The value of `var.NAME` or `local.NAME`. */
  lookUp(kind: string, name: string): Value | undefined;
  /** `each`, and the variables of loops. */
  names: ReadonlyMap<string, Value>;
  /** Counts work, and throws once there has been too much. */
  spend(steps: number): void;
}

const MAX_TEXT_LENGTH = 256 * 1024;
/** The loosest first. */
const OPERATORS = [["||"], ["&&"], ["==", "!="], ["<", ">", "<=", ">="], ["+", "-", "*", "/", "%"]];
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "" };

const placeOf = ({ file, line }: Place): Place => ({ file, line });
const truthOf = (value: Value): boolean | undefined => (isTrue(value) ? true : isFalse(value) ? false : undefined);

/** The value as it is used at `place`. It remembers where it was written, and so do a list's items. */
function usedAt(value: Value, place: Place): Value {
  const moved = (each: Value): Value => ({ ...each, ...placeOf(place), origin: each.origin ?? placeOf(each) });
  return { ...moved(value), items: value.items?.map(moved) };
}

function operate(operator: string, left: Value, right: Value): boolean | undefined {
  const [a, b] = [truthOf(left), truthOf(right)];
  if (operator === "&&") return a === false || b === false ? false : a && b;
  if (operator === "||") return a || b || (a === false && b === false ? false : undefined);
  if (!isKnown(left) || !isKnown(right) || `${left.text}${right.text}`.includes(UNKNOWN)) return undefined;
  const isEqual = left.text === right.text && left.items?.length === right.items?.length;
  const difference = Number(left.text) - Number(right.text);
  const results = { "==": isEqual, "!=": !isEqual, "<": difference < 0, ">": difference > 0 };
  return { ...results, "<=": difference <= 0, ">=": difference >= 0 }[operator];
}

function stepInto(value: Value, step: Term, scope: Scope): Value {
  const [inner] = step.children;
  if (step.type.endsWith("splat")) {
    const items = value.items?.map((item) => step.children.reduce((each, next) => stepInto(each, next, scope), item));
    return { ...placeOf(value), items, reference: value.reference };
  }
  const key = step.type === "get_attr" ? inner?.text : inner && evaluate(inner, scope).text;
  if (key === undefined || !isKnown(value)) {
    return {
      ...placeOf(step),
      reference: value.reference && step.type === "get_attr" ? `${value.reference}.${key}` : value.reference,
    };
  }
  return value.fields?.get(key) ?? value.items?.[Number(key)] ?? { ...placeOf(step), items: [] };
}

/** An operand with its attributes and indexes. */
function chain([first, ...steps]: [Term, ...Term[]], scope: Scope): Value {
  if (first.type !== "variable_expr")
    return steps.reduce((value, step) => stepInto(value, step, scope), evaluate(first, scope));
  const name = first.children[0]?.text ?? "";
  const declared = scope.lookUp(name, steps[0]?.children[0]?.text ?? "");
  const start = declared ?? scope.names.get(name) ?? { ...placeOf(first), reference: name };
  const value = steps.slice(declared ? 1 : 0).reduce((each, step) => stepInto(each, step, scope), start);
  scope.spend(value.items?.length ?? value.fields?.size ?? 0);
  return isKnown(value) ? usedAt(value, first) : { ...placeOf(first), reference: value.reference };
}

function row(terms: Term[], scope: Scope, place: Place): Value {
  const [first, ...rest] = terms;
  if (!first) return placeOf(place);
  const answer = (truth: boolean | undefined): Value => ({ ...placeOf(first), text: truth?.toString() });
  for (const operators of terms.length > 2 ? OPERATORS : []) {
    const at = terms.findLastIndex(({ type }, index) => index > 0 && operators.includes(type));
    if (at < 0) continue;
    scope.spend(terms.length);
    const [left, right] = [row(terms.slice(0, at), scope, place), row(terms.slice(at + 1), scope, place)];
    return answer(operate(terms[at]?.type ?? "", left, right));
  }
  if (first.type === "!") return answer(operate("==", row(rest, scope, place), answer(false)));
  if (first.type !== "-") return chain([first, ...rest], scope);
  const { text } = row(rest, scope, place);
  return { ...placeOf(first), text: text && `-${text}` };
}

function template(term: Term, scope: Scope): Value {
  const parts = term.children.filter(({ type }) => type !== "heredoc_identifier");
  const [only] = parts;
  if (only?.type === "template_interpolation" && parts.length === 1) return row(only.children, scope, only);
  const isHeredoc = term.type === "heredoc_template";
  const references: string[] = [];
  const start = only?.line ?? term.line;
  let [text, line] = ["", start];
  for (const part of parts) {
    const value = part.type === "template_interpolation" ? row(part.children, scope, part) : undefined;
    if (value?.reference) references.push(value.reference);
    const written = isHeredoc ? part.text : part.text.replaceAll(/\\(.)/g, (_, sign: string) => ESCAPES[sign] ?? sign);
    // The grammar leaves out the space before a part, line ends included.
    text += "\n".repeat(Math.max(part.line - line, 0));
    text += part.type === "template_literal" ? written : value?.text?.includes("\n") === false ? value.text : UNKNOWN;
    line = part.line + part.text.split("\n").length - 1;
    if (text.length > MAX_TEXT_LENGTH) return placeOf(term);
  }
  return { file: term.file, line: start, text, reference: references.join(" ") || undefined };
}

/** A collection's keys and values. One that is not known has one element, of which nothing is known. */
export function elementsOf(
  collection: Value,
  keyOfItem: (item: Value, index: number) => string | undefined,
): [Value, Value][] {
  const place = placeOf(collection);
  if (collection.fields) return [...collection.fields].map(([text, value]) => [{ ...place, text }, value]);
  return collection.items?.map((item, index) => [{ ...place, text: keyOfItem(item, index) }, item]) ?? [[place, place]];
}

export const withNames = (scope: Scope, ...names: [string, Value][]): Scope => ({
  ...scope,
  names: new Map([...scope.names, ...names]),
});

export const pairOf = (key: Value, value: Value): Value => ({
  ...placeOf(value),
  fields: new Map([
    ["key", key],
    ["value", value],
  ]),
});

function loop(term: Term, scope: Scope): Value {
  const [intro, first, second] = term.children;
  const source = intro?.children.at(-1);
  if (!intro || !source || !first) return placeOf(term);
  const collection = evaluate(source, scope);
  const [valueName = "", keyName = ""] = intro.children
    .slice(0, -1)
    .map(({ text }) => text)
    .reverse();
  const condition = term.children.find(({ type }) => type === "for_cond");
  const rounds = elementsOf(collection, (_, index) => String(index))
    .map(([key, value]) => withNames(scope, [keyName, key], [valueName, value]))
    .filter((inner) => !condition || !isFalse(row(condition.children, inner, condition)));
  if (!isKnown(collection)) return placeOf(term);
  if (term.type === "for_tuple_expr") return { ...placeOf(term), items: rounds.map((inner) => evaluate(first, inner)) };
  const entryOf = (inner: Scope, index: number): [string, Value] => [
    evaluate(first, inner).text ?? `${UNKNOWN}${index}`,
    evaluate(second ?? first, inner),
  ];
  return { ...placeOf(term), fields: new Map(rounds.map(entryOf)) };
}

function entryOf({ children: [key, value] }: Term, scope: Scope): [string, Value][] {
  if (!key || !value) return [];
  const [bare] = key.children;
  const name = bare?.type === "variable_expr" && key.children.length === 1 ? bare.children[0] : evaluate(key, scope);
  return [[name?.text ?? UNKNOWN, evaluate(value, scope)]];
}

/** What an expression gives, as far as the files say. */
export function evaluate(term: Term, scope: Scope): Value {
  scope.spend(1);
  const { children } = term;
  const place = placeOf(term);
  switch (term.type) {
    case "expression":
      return row(children, scope, term);
    case "numeric_lit":
    case "bool_lit":
      return { ...place, text: term.text || children[0]?.text };
    case "null_lit":
      return { ...place, items: [] };
    case "string_lit":
    case "quoted_template":
    case "heredoc_template":
      return template(term, scope);
    case "tuple":
      return { ...place, items: children.map((item) => evaluate(item, scope)) };
    case "object":
      return { ...place, fields: new Map(children.flatMap((element) => entryOf(element, scope))) };
    case "for_tuple_expr":
    case "for_object_expr":
      return loop(term, scope);
    case "conditional": {
      const truth = children[0] && truthOf(evaluate(children[0], scope));
      const branch = truth === undefined ? undefined : children[truth ? 1 : 2];
      return branch ? evaluate(branch, scope) : place;
    }
    case "function_call": {
      const [name, ...parameters] = children;
      const result = FUNCTIONS.get(name?.text ?? "")?.(parameters.map((each) => evaluate(each, scope)));
      scope.spend(result?.items?.length ?? 0);
      return { ...place, ...result };
    }
    default:
      return place;
  }
}

/** A block as a mapping, in which the blocks of one type are a list. Dynamic blocks are written out. */
export function evaluateBlock(block: Block, scope: Scope): Value {
  const fields = new Map([...block.attributes].map(([name, term]) => [name, evaluate(term, scope)]));
  const add = (name: string, value: Value): void => {
    if (!fields.get(name)?.items?.push(value)) fields.set(name, { ...placeOf(value), items: [value] });
  };
  for (const inner of block.blocks) {
    const [name = ""] = inner.labels;
    const [collection, content] = [inner.attributes.get("for_each"), inner.blocks[0]];
    if (inner.type !== "dynamic") add(inner.type, evaluateBlock(inner, scope));
    else if (collection && content) {
      const iterator = inner.attributes.get("iterator")?.children[0]?.children[0]?.text ?? name;
      for (const [key, value] of elementsOf(evaluate(collection, scope), ({ text }) => text)) {
        add(name, evaluateBlock(content, withNames(scope, [iterator, pairOf(key, value)])));
      }
    }
  }
  return { ...placeOf(block), fields };
}
