import {
  assign,
  block,
  type Call,
  choice,
  dottedName,
  type Ir,
  literal,
  member,
  opaque,
  operator,
  type Parameter,
  sequence,
  variable,
} from "../../../analysis/ir.ts";
import { type Lowerer, type Lowerings, type PlainNode, unescaped } from "../../syntax/plain-tree.ts";
import { lowerBinary, lowerFirstChild, lowerName, lowerNumber } from "../../syntax/shared-lowerings.ts";

export interface PythonState {
  /** Modules brought in by `import a.b`, which are then spelled in full. */
  dottedImports: Set<string>;
  /** What the current function declares `global` or `nonlocal`. */
  outer: Set<string>;
  reassigned: Set<string>;
}
export type Lower = Lowerer<PythonState>;

const UNPACKING = new Set(["pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"]);

/** Assigns `value` to a name, an attribute, an item, or a tuple of those. */
export function bind(target: PlainNode | undefined, value: Ir, lower: Lower, type?: Ir): Ir {
  if (!target) return value;
  const { line, children } = target;
  if (target.type === "identifier") {
    return assign(
      variable(target.text),
      value,
      line,
      lower.state.outer.has(target.text) ? undefined : "function",
      type,
    );
  }
  if (target.type === "as_pattern_target" || target.type === "list_splat_pattern")
    return bind(children[0], value, lower);
  if (!UNPACKING.has(target.type)) return assign(lower(target), value, line, undefined, type);
  const held = variable(lower.temporary());
  const item = (at: number): Ir => ({ kind: "index", object: held, key: literal(at), line });
  return sequence([
    assign(held, value, line, "function"),
    ...children.map((child, at) => bind(child, item(at), lower)),
  ]);
}

export function eachOf(collection: Ir): Ir {
  const isPath = collection.kind === "member" && collection.name === "parts";
  return operator("element", operator(isPath ? "segments" : "iterable", collection));
}

function lowerString(node: PlainNode, lower: Lower): Ir {
  const prefix = node.children[0]?.text.toLowerCase() ?? "";
  const parts = node.ofType("string_content", "interpolation").map((part) => {
    if (part.type === "interpolation") {
      const value = lower(part.get("expression"));
      // Such a format refuses anything but a number.
      return /[dfx]$/.test(part.get("format_specifier")?.text ?? "") ? operator("number", value) : value;
    }
    return literal(prefix.includes("r") ? part.text : unescaped(part.text));
  });
  if (parts.length === 0) return literal("");
  return parts.length === 1 && parts[0]?.kind === "literal" ? parts[0] : { kind: "text", parts };
}

/** `partial(f, a, k=b)` is `lambda *rest, **more: f(a, *rest, k=b, **more)`, with f, a and b worked out at once. */
function asPartial({ args, keywords = [], line, end }: Call, lower: Lower): Ir {
  const steps: Ir[] = [];
  const held = (value: Ir): Ir => {
    if (value.kind === "spread") return { kind: "spread", value: held(value.value) };
    const name = variable(lower.temporary());
    steps.push(assign(name, value, line, "function"));
    return name;
  };
  const [callee = opaque(), ...bound] = args.map(held);
  const [rest, more] = [lower.temporary(), lower.temporary()];
  const value: Call = {
    kind: "call",
    callee,
    args: [...bound, { kind: "spread", value: variable(rest) }],
    keywords: [["**", variable(more)], ...keywords.map(([key, each]): [string, Ir] => [key, held(each)])],
    line,
    end,
  };
  const parameters: Parameter[] = [
    { name: rest, rest: "positional" },
    { name: more, rest: "keywords" },
  ];
  return sequence([...steps, { kind: "function", name: "", parameters, body: { kind: "return", value, line }, line }]);
}

function lowerCall(node: PlainNode, lower: Lower): Ir {
  const call: Call = {
    kind: "call",
    callee: lower(node.get("function")),
    args: [],
    line: node.line,
    end: node.endLine,
  };
  const list = node.get("arguments");
  for (const argument of list?.type === "argument_list" ? list.children : [list]) {
    if (argument?.type === "keyword_argument" || argument?.type === "dictionary_splat") {
      call.keywords ??= [];
      call.keywords.push([argument.get("name")?.text ?? "**", lower(argument.children.at(-1))]);
    } else call.args.push(lower(argument));
  }
  return call.args.length > 0 && /^(functools\.)?partial$/.test(dottedName(call)) ? asPartial(call, lower) : call;
}

function lowerSubscript(node: PlainNode, lower: Lower): Ir {
  const [object, key] = [lower(node.get("value")), node.get("subscript")];
  if (key?.type !== "slice") return { kind: "index", object, key: lower(key), line: node.line };
  if (key.tokens !== ":") return operator("slice", object, opaque(), opaque());
  const [first, second] = key.children;
  const [from, to] = key.text.startsWith(":") ? [undefined, first] : [first, second];
  return operator("slice", object, from ? lower(from) : literal(0), to ? lower(to) : literal(null));
}

/** To await a function in a thread is to call it: what it refuses, or checks, holds for the code that follows. */
function lowerAwait(node: PlainNode, lower: Lower): Ir {
  const value = lowerFirstChild(node, lower);
  if (value.kind !== "call" || !/(^|\.)(to_thread|to_thread\.run_sync|run_in_threadpool)$/.test(dottedName(value)))
    return value;
  const [callee, ...args] = value.args;
  return callee && callee.kind !== "spread" ? { ...value, callee, args } : value;
}

function lowerComparison(node: PlainNode, lower: Lower): Ir {
  const operands = lower.each(node.children);
  if (operands.length !== 2) return operator("number", ...operands);
  const name = { is: "==", "is not": "!=", "not in": "in" }[node.tokens] ?? node.tokens;
  const test: Ir = { kind: "operator", operator: name, operands, line: node.line };
  return node.tokens === "not in" ? operator("not", test) : test;
}

function lowerComprehension(node: PlainNode, lower: Lower): Ir {
  const body = node.get("body");
  const isDictionary = body?.type === "pair";
  const empty: Ir = isDictionary ? { kind: "record", entries: [] } : { kind: "list", items: [] };
  let result: Ir = isDictionary
    ? { kind: "record", entries: [{ key: lower(body.get("key")), value: lower(body.get("value")), line: body.line }] }
    : { kind: "list", items: [lower(body)] };
  for (const clause of node.ofType("for_in_clause", "if_clause").reverse()) {
    if (clause.type === "if_clause") result = choice(lower(clause.children[0]), result, empty);
    else {
      const binding = bind(clause.get("left"), eachOf(lower(clause.get("right"))), lower);
      result = block([binding.kind === "assign" ? { ...binding, declares: "block" } : binding, result]);
    }
  }
  return isDictionary ? result : operator("unordered", result);
}

const lowerList = (node: PlainNode, lower: Lower): Ir => ({ kind: "list", items: lower.each(node.children) });

export const EXPRESSIONS: Lowerings<PythonState> = {
  identifier: lowerName,
  integer: lowerNumber,
  float: lowerNumber,
  true: () => literal(true),
  false: () => literal(false),
  none: () => literal(null),
  string: lowerString,
  concatenated_string: (node, lower) => ({ kind: "text", parts: lower.each(node.children) }),
  attribute: (node, lower) => {
    const { dottedImports } = lower.state;
    if (node.end - node.start < 200 && dottedImports.has(node.text)) return { kind: "import", specifier: node.text };
    return member(lower(node.get("object")), node.get("attribute")?.text ?? "", node.line);
  },
  subscript: lowerSubscript,
  call: lowerCall,
  binary_operator: lowerBinary,
  boolean_operator: lowerBinary,
  comparison_operator: lowerComparison,
  not_operator: (node, lower) => operator("not", lower(node.get("argument"))),
  unary_operator: (node, lower) => operator(node.tokens, literal(0), lower(node.get("argument"))),
  conditional_expression: ({ children: [yes, test, no] }, lower) => choice(lower(test), lower(yes), lower(no)),
  named_expression: (node, lower) => bind(node.get("name"), lower(node.get("value")), lower),
  parenthesized_expression: lowerFirstChild,
  await: lowerAwait,
  type: (node, lower) => {
    const type = lowerFirstChild(node, lower);
    if (type.kind !== "index" || !dottedName(type.object).endsWith("Optional")) return type;
    return (type.key.kind === "list" && type.key.items[0]) || type.key;
  },
  generic_type: ({ children: [name, parameters], line }, lower) => ({
    kind: "index",
    object: lower(name),
    key: { kind: "list", items: lower.each(parameters?.children) },
    line,
  }),
  union_type: (node, lower) => operator("|", ...lower.each(node.children)),
  yield: (node, lower) => {
    const value = node.tokens.includes("from") ? lowerFirstChild(node, lower) : lowerList(node, lower);
    return choice(opaque(), { kind: "return", value, line: node.line });
  },
  list: lowerList,
  tuple: lowerList,
  set: lowerList,
  expression_list: lowerList,
  list_splat: (node, lower) => ({ kind: "spread", value: lower(node.children[0]) }),
  dictionary: (node, lower) => ({
    kind: "record",
    entries: node.children.map((entry) => ({
      key: entry.type === "pair" ? lower(entry.get("key")) : undefined,
      value: lower(entry.children.at(-1)),
      line: entry.line,
    })),
  }),
  list_comprehension: lowerComprehension,
  set_comprehension: lowerComprehension,
  dictionary_comprehension: lowerComprehension,
  generator_expression: lowerComprehension,
};
