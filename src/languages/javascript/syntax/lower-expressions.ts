import {
  type Assignment,
  assign,
  choice,
  type Entry,
  type Ir,
  literal,
  member,
  opaque,
  operator,
  sequence,
  variable,
} from "../../../analysis/ir.ts";
import { type Lowerer, type Lowerings, type PlainNode, unescaped } from "../../syntax/plain-tree.ts";
import {
  lowerBinary,
  lowerFirstChild,
  lowerIncrement,
  lowerName,
  lowerNumber,
  operatorName,
} from "../../syntax/shared-lowerings.ts";
import type { MarkupCheck } from "./markup-checks.ts";

export interface ScriptState {
  checks: ReadonlyMap<PlainNode, MarkupCheck[]>;
  reassigned: Set<string>;
  exportsActions: boolean;
  /** The values that the file declares at its top. */
  values: Set<string>;
  /** The function being lowered has named `arguments`. */
  readsArguments?: boolean;
}
export type Lower = Lowerer<ScriptState>;

export const stringValue = (node: PlainNode): string => unescaped(node.text.slice(1, -1));

export const declare = (name: string, value: Ir, line: number): Ir => assign(variable(name), value, line, "block");

export const decoratorsOf = (node: PlainNode, lower: Lower): Ir[] | undefined => {
  const decorators = node.ofType("decorator");
  return decorators.length > 0 ? decorators.map(({ children }) => lower(children[0])) : undefined;
};

function propertyKey(node: PlainNode | undefined, lower: Lower): Ir {
  if (node?.type === "computed_property_name") return lower(node.children[0]);
  return node?.type === "string" ? lower(node) : literal(node?.text ?? "");
}

/** Where each part of `[first, , third]` stands: a hole has no node, only its comma. */
function positionsIn({ children, source, start }: PlainNode): number[] {
  let [position, from] = [0, start];
  return children.map((part) => {
    position += source.slice(from, part.start).split(",").length - 1;
    from = part.end;
    return position;
  });
}

/** Assigns `value` to a name, a property, or a destructuring pattern. */
export function bind(target: PlainNode | undefined, value: Ir, lower: Lower, declares?: Assignment["declares"]): Ir {
  if (!target) return value;
  const { type, line, children } = target;
  if (type === "rest_pattern") return bind(children[0], value, lower, declares);
  if (type === "assignment_pattern" || type === "object_assignment_pattern") {
    return bind(target.get("left"), operator("or", value, lower(target.get("right"))), lower, declares);
  }
  if (type !== "object_pattern" && type !== "array_pattern") {
    const place = lower(target);
    if (!declares && place.kind === "name") lower.state.reassigned.add(place.name);
    return assign(place, value, line, declares);
  }
  // Taking a module apart directly keeps each of its names lazy.
  const held = value.kind === "import" ? value : variable(lower.temporary());
  const positions = type === "array_pattern" ? positionsIn(target) : undefined;
  const parts = children.map((part, at) => {
    if (part.type === "rest_pattern") return bind(part, held, lower, declares);
    const key = positions
      ? literal(positions[at] ?? at)
      : propertyKey(part.get("key") ?? part.get("left") ?? part, lower);
    const item: Ir =
      key.kind === "literal" && typeof key.value === "string"
        ? member(held, key.value, part.line)
        : { kind: "index", object: held, key, line: part.line };
    return bind(part.get("value") ?? part, item, lower, declares);
  });
  return sequence(held === value ? parts : [assign(held, value, line, "block"), ...parts]);
}

function templateParts(node: PlainNode, lower: Lower): Ir[] {
  return node.children.map((part) =>
    part.type === "template_substitution" ? lower(part.children[0]) : literal(unescaped(part.text)),
  );
}

function lowerCall(node: PlainNode, lower: Lower): Ir {
  const [callee, list] = [node.get("function") ?? node.get("constructor"), node.get("arguments")];
  const [first] = list?.children ?? [];
  if (
    first?.type === "string" &&
    (callee?.type === "import" || (callee?.type === "identifier" && callee.text === "require"))
  ) {
    return { kind: "import", specifier: stringValue(first) };
  }
  // The grammar takes `await (reply).json()` for a call of a function named `await`.
  if (callee?.type === "identifier" && callee.text === "await") return lower(first);
  // A tag receives the text and the values apart, which is how `sql` and `html` tags stay safe.
  const args: Ir[] =
    list?.type === "template_string"
      ? [{ kind: "list", items: [] }, ...list.ofType("template_substitution").map(({ children }) => lower(children[0]))]
      : lower.each(list?.children);
  if (list?.type === "template_string" && callee?.type === "member_expression" && callee.text === "String.raw")
    return lower(list);
  const line = callee?.get("property")?.line ?? node.line;
  return {
    kind: "call",
    callee: lower(callee),
    args,
    constructs: node.type === "new_expression" || undefined,
    line,
    end: node.endLine,
  };
}

function lowerEntry(node: PlainNode, lower: Lower): Entry {
  const { type, line } = node;
  if (type === "spread_element") return { value: lower(node.children[0]), line };
  const key = propertyKey(node.get("key") ?? node.get("name") ?? node, lower);
  const value = lower(type === "pair" ? node.get("value") : node);
  if (value.kind === "function" && key.kind === "literal") value.name ||= String(key.value);
  return { key, value, line };
}

/** A tag's attributes are a record, and a component is called with it. */
function lowerTag(node: PlainNode, lower: Lower, children: Entry[] = []): Ir {
  const [name, { line }] = [node.get("name"), node];
  const entries = node
    .all("attribute")
    .map(
      ({ type, children: [first, value], line }): Entry =>
        type === "jsx_attribute"
          ? { key: literal(first?.text ?? ""), value: lower(value), line }
          : { value: lower(first?.children[0]), line },
    );
  // The models know an element that opens an address by this type.
  const type = /^(a|iframe|form|object|embed)$/.test(name?.text ?? "") ? variable(`%${name?.text}`) : undefined;
  const props: Ir = { kind: "record", entries: [...entries, ...children], type };
  const isComponent = name?.type === "identifier" && /^[A-Z]/.test(name.text) && entries.length > 0;
  // A component that throws does so later, when it is drawn.
  return isComponent
    ? choice(opaque(), opaque({ kind: "call", callee: lower(name), args: [props], line, end: line }))
    : opaque(props);
}

/** The one expression inside a renderer of Markdown is its text. */
function lowerElement(node: PlainNode, lower: Lower): Ir {
  const [tag, [text, other]] = [node.get("open_tag"), node.ofType("jsx_expression", "jsx_element")];
  if (!tag?.get("name")?.text.endsWith("Markdown") || !text || other) return opaque(...lower.each(node.children));
  return lowerTag(tag, lower, [{ key: literal("children"), value: lower(text), line: text.line }]);
}

/** In `Purifier ? Purifier.sanitize(text) : text`, the library is taken to be there. */
function lowerTernary(node: PlainNode, lower: Lower): Ir {
  const [test, body] = [node.get("condition"), node.get("consequence")];
  const callee = body?.get("function");
  const isFallback = callee?.get("property")?.text === "sanitize" && callee.get("object")?.text === test?.text;
  return isFallback ? lower(body) : choice(lower(test), lower(body), lower(node.get("alternative")));
}

/** A generator gives a list of all that it yields. */
function lowerYield(node: PlainNode, lower: Lower): Ir {
  const item = lower(node.children[0]);
  const value: Ir = node.tokens.includes("*") ? item : { kind: "list", items: [item] };
  return choice(opaque(), { kind: "return", value, line: node.line });
}

function lowerUnary(node: PlainNode, lower: Lower): Ir {
  const operand = lower(node.get("argument"));
  if (node.tokens === "!" || node.tokens === "typeof") return operator(operatorName(node.tokens), operand);
  return node.tokens === "-" ? operator("-", literal(0), operand) : operator("number", operand);
}

export const EXPRESSIONS: Lowerings<ScriptState> = {
  identifier: (node, lower) => {
    lower.state.readsArguments ||= node.text === "arguments";
    return lowerName(node);
  },
  type_identifier: lowerName,
  shorthand_property_identifier: lowerName,
  shorthand_property_identifier_pattern: lowerName,
  import: lowerName,
  this: lowerName,
  super: lowerName,
  number: lowerNumber,
  true: () => literal(true),
  false: () => literal(false),
  null: () => literal(null),
  undefined: () => literal(null),
  string: (node) => literal(stringValue(node)),
  regex: (node) => ({ kind: "regex", source: node.text, line: node.line }),
  template_string: (node, lower) => ({ kind: "text", parts: templateParts(node, lower) }),
  member_expression: (node, lower) => {
    const [object, name] = [lower(node.get("object")), node.get("property")?.text ?? ""];
    const isExports = name === "exports" && object.kind === "name" && object.name === "module";
    return isExports ? variable("exports") : member(object, name, node.endLine);
  },
  subscript_expression: (node, lower) => ({
    kind: "index",
    object: lower(node.get("object")),
    key: lower(node.get("index")),
    line: node.line,
  }),
  call_expression: lowerCall,
  new_expression: lowerCall,
  binary_expression: lowerBinary,
  unary_expression: lowerUnary,
  update_expression: lowerIncrement,
  ternary_expression: lowerTernary,
  assignment_expression: (node, lower) => {
    const [target, value] = [node.get("left"), lower(node.get("right"))];
    if (value.kind === "function") value.name ||= (target?.get("property") ?? target)?.text ?? "";
    return bind(target, value, lower);
  },
  augmented_assignment_expression: (node, lower) => {
    const value = operator(operatorName(node.tokens.slice(0, -1)), lower(node.get("left")), lower(node.get("right")));
    return bind(node.get("left"), value, lower);
  },
  sequence_expression: (node, lower) => sequence(lower.each(node.children)),
  parenthesized_expression: lowerFirstChild,
  yield_expression: lowerYield,
  await_expression: lowerFirstChild,
  as_expression: lowerFirstChild,
  satisfies_expression: lowerFirstChild,
  non_null_expression: lowerFirstChild,
  jsx_expression: lowerFirstChild,
  type_assertion: (node, lower) => lower(node.children.at(-1)),
  array: (node, lower) => ({ kind: "list", items: lower.each(node.children) }),
  spread_element: (node, lower) => ({ kind: "spread", value: lower(node.children[0]) }),
  object: (node, lower) => ({ kind: "record", entries: node.children.map((entry) => lowerEntry(entry, lower)) }),
  jsx_element: lowerElement,
  jsx_opening_element: lowerTag,
  jsx_self_closing_element: lowerTag,
  jsx_closing_element: () => opaque(),
  type_annotation: lowerFirstChild,
  generic_type: lowerFirstChild,
  union_type: lowerFirstChild,
  predefined_type: lowerName,
  nested_type_identifier: (node, lower) => member(lower(node.get("module")), node.get("name")?.text ?? "", node.line),
  object_type: () => opaque(),
  function_type: () => opaque(),
};
