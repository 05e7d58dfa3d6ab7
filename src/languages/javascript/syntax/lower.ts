import type { WithGlobals } from "../../../analysis/global-names.ts";
import {
  assign,
  block,
  type ClassIr,
  CONSTRUCTOR,
  childrenOf,
  type FunctionIr,
  type Ir,
  literal,
  member,
  opaque,
  operator,
  type Parameter,
  SERVER_ACTION,
  sequence,
  variable,
} from "../../../analysis/ir.ts";
import type { Syntax } from "../../syntax/parse.ts";
import { type Lowerings, lowerer, type PlainNode, plainTree } from "../../syntax/plain-tree.ts";
import { lowerFirstChild, lowerIfChain, lowerReturn, lowerSwitch, lowerThrow } from "../../syntax/shared-lowerings.ts";
import { asStatePair } from "./component-state.ts";
import { basesOf, lowerInterface } from "./interfaces.ts";
import { bind, declare, decoratorsOf, EXPRESSIONS, type Lower, type ScriptState } from "./lower-expressions.ts";
import { declaredNames, exportedNames, isServerCode, lowerExport, lowerImport } from "./lower-modules.ts";
import { markupChecks } from "./markup-checks.ts";
import { withPlainExports } from "./module-wrappers.ts";
import { withPrototypeClasses } from "./prototypes.ts";

const checksOf = (node: PlainNode | undefined, lower: Lower): Ir[] =>
  (node && lower.state.checks.get(node)?.map((check) => check(lower))) ?? [];

/** A statement's checks come first, as it may change what they look at. A declaration's need its earlier names. */
function withChecks(lowering: (node: PlainNode, lower: Lower) => Ir): (node: PlainNode, lower: Lower) => Ir {
  return (node, lower) => {
    const [statement, checks] = [lowering(node, lower), checksOf(node, lower)];
    return sequence(node.type.endsWith("_declaration") ? [statement, ...checks] : [...checks, statement]);
  };
}

/** `prelude` receives the statements that take a pattern apart, or copy a parameter to a property. */
function lowerParameter(node: PlainNode, prelude: Ir[], lower: Lower): Parameter {
  const target = node.get("pattern") ?? node.get("left") ?? node;
  const [type, fallback] = [node.get("type"), node.get("value") ?? node.get("right")];
  const isRest = target.type === "rest_pattern";
  const inner = (isRest ? target.children[0] : target) ?? target;
  const name = inner.type === "identifier" ? inner.text : lower.temporary();
  if (inner.type.endsWith("_pattern")) prelude.push(bind(inner, variable(name), lower, "function"));
  if (node.ofType("accessibility_modifier").length > 0 || node.text.startsWith("readonly ")) {
    prelude.push(assign(member(variable("this"), name, node.line), variable(name), node.line));
  }
  const rest = isRest ? "positional" : undefined;
  return {
    name,
    type: type && lower(type),
    fallback: fallback && lower(fallback),
    decorators: decoratorsOf(node, lower),
    rest,
  };
}

/** `arguments` is a list of the parameters, and of one more that gathers the rest. */
function declareArguments(parameters: Parameter[], line: number, lower: Lower): Ir {
  if (!parameters.at(-1)?.rest) parameters.push({ name: lower.temporary(), rest: "positional" });
  const items = parameters.map(
    ({ name, rest }): Ir => (rest ? { kind: "spread", value: variable(name) } : variable(name)),
  );
  return assign(variable("arguments"), { kind: "list", items }, line, "function");
}

function lowerFunction(node: PlainNode, lower: Lower): FunctionIr {
  const self = node.type === "arrow_function" ? undefined : "this";
  const { readsArguments } = lower.state;
  if (self) lower.state.readsArguments = false;
  const prelude: Ir[] = [];
  const listed = (node.get("parameters")?.children ?? node.all("parameter")).filter(
    (each) => each.get("pattern")?.type !== "this",
  );
  const parameters = listed.map((parameter) => lowerParameter(parameter, prelude, lower));
  const code = node.get("body");
  const steps: Ir[] =
    code?.type === "statement_block"
      ? hoisted(code, lower)
      : [...checksOf(code, lower), { kind: "return", value: lower(code), line: code?.line ?? node.line }];
  if (self && lower.state.readsArguments) prelude.push(declareArguments(parameters, node.line, lower));
  if (self) lower.state.readsArguments = readsArguments;
  const name = node.get("name")?.text ?? "";
  return {
    kind: "function",
    name,
    parameters,
    body: sequence([...prelude, ...steps]),
    self,
    decorators: isServerCode(code) ? [variable(SERVER_ACTION)] : decoratorsOf(node, lower),
    line: node.line,
  };
}

/** Inside a function expression, its name means the function itself. */
function lowerFunctionExpression(node: PlainNode, lower: Lower): Ir {
  const fn = lowerFunction(node, lower);
  const namesItself = (each: Ir): boolean =>
    each.kind === "name" ? each.name === fn.name : childrenOf(each).some(namesItself);
  if (!fn.name || !namesItself(fn.body)) return fn;
  const body = [assign(variable(fn.name), fn, node.line, "block"), variable(fn.name)];
  return { kind: "sequence", body, scoped: true };
}

/** A leading underscore is how JavaScript said "private" before it had a word for it. */
const isInternal = (node: PlainNode, name: string): boolean =>
  /^[#_]/.test(name) || node.ofType("accessibility_modifier").some(({ text }) => text !== "public");

function lowerClass(node: PlainNode, lower: Lower): ClassIr {
  const members: ClassIr["members"] = [];
  let pending: Ir[] = [];
  for (const child of node.get("body")?.children ?? []) {
    const name = (child.get("name") ?? child.get("property"))?.text ?? "";
    if (child.type === "decorator") pending.push(lower(child.children[0]));
    else if (!child.type.endsWith("_signature")) {
      const value = lower(child.type.endsWith("field_definition") ? child.get("value") : child);
      if (value.kind === "function")
        Object.assign(value, {
          name,
          self: "this",
          internal: isInternal(child, name) || undefined,
          decorators: [
            ...(/\b[gs]et\b/.test(child.tokens) ? [variable("property")] : []),
            ...pending,
            ...(value.decorators ?? []),
          ],
        });
      const type = child.get("type");
      const constraints =
        child
          .ofType("decorator")
          .map(({ text }) => text)
          .join(" ") || undefined;
      members.push({
        name: name === "constructor" ? CONSTRUCTOR : name,
        value,
        type: type && lower(type),
        constraints,
      });
      pending = [];
    }
  }
  return {
    kind: "class",
    name: node.get("name")?.text ?? "",
    bases: basesOf(node, lower),
    members,
    decorators: decoratorsOf(node, lower),
    line: node.line,
  };
}

function lowerDeclarations(node: PlainNode, lower: Lower): Ir {
  const bindings = node.ofType("variable_declarator").map((declarator) => {
    const [target, type, value] = [declarator.get("name"), declarator.get("type"), lower(declarator.get("value"))];
    if (value.kind === "function") value.name ||= target?.text ?? "";
    const binding = bind(
      target,
      asStatePair(declarator, value),
      lower,
      node.type === "variable_declaration" ? "function" : "block",
    );
    return binding.kind === "assign" && type ? { ...binding, type: lower(type) } : binding;
  });
  return sequence(bindings);
}

function lowerForEach(node: PlainNode, lower: Lower): Ir {
  const all = lower(node.get("right"));
  // To wait for each part of a stream is to listen for its data.
  const isStream =
    all.kind === "name" && /^req(uest)?$/.test(all.name) && node.source.startsWith("for await", node.start);
  const item = isStream
    ? member(member(all, "on", node.line), "data", node.line)
    : operator(/\bin$/.test(node.tokens) ? "key" : "element", all);
  return { kind: "loop", body: block([bind(node.get("left"), item, lower, "block"), lower(node.get("body"))]) };
}

function lowerLoop(node: PlainNode, lower: Lower): Ir {
  const body = sequence(lower.each([node.get("body"), ...node.all("increment")]));
  const test = node.type === "do_statement" ? opaque(lower(node.get("condition"))) : lower(node.get("condition"));
  return block([...lower.each(node.all("initializer")), { kind: "loop", test, body }]);
}

/** A block's statements with its imports, interfaces and function declarations first, as JavaScript runs them. */
function hoisted(node: PlainNode, lower: Lower): Ir[] {
  const isEarly = (each: PlainNode): boolean =>
    /^import_|(function|interface)_declaration$/.test((each.get("declaration") ?? each).type);
  const ordered = [...node.children.filter(isEarly), ...node.children.filter((each) => !isEarly(each))];
  return withPrototypeClasses(lower.each(ordered));
}

const lowerNamed = (node: PlainNode, lower: Lower): Ir => {
  const value = node.type.includes("class") ? lowerClass(node, lower) : lowerFunction(node, lower);
  return declare(value.name, value, node.line);
};

const STATEMENTS: Lowerings<ScriptState> = {
  statement_block: (node, lower) => block(hoisted(node, lower)),
  expression_statement: withChecks(lowerFirstChild),
  lexical_declaration: withChecks(lowerDeclarations),
  variable_declaration: withChecks(lowerDeclarations),
  function_declaration: lowerNamed,
  generator_function_declaration: lowerNamed,
  class_declaration: lowerNamed,
  abstract_class_declaration: lowerNamed,
  class: lowerClass,
  arrow_function: lowerFunction,
  function_expression: lowerFunctionExpression,
  generator_function: lowerFunction,
  method_definition: lowerFunction,
  import_statement: lowerImport,
  export_statement: lowerExport,
  if_statement: lowerIfChain,
  for_in_statement: lowerForEach,
  for_statement: lowerLoop,
  while_statement: lowerLoop,
  do_statement: lowerLoop,
  labeled_statement: (node, lower) => ({ kind: "loop", once: true, body: lower(node.get("body")) }),
  switch_statement: (node, lower) => {
    const cases = (node.get("body")?.children ?? []).map((each) => ({
      values: lower.each(each.all("value")),
      body: lower.each(each.all("body")),
    }));
    return lowerSwitch(lower(node.get("value")), lower.temporary(), cases, true);
  },
  try_statement: (node, lower) => ({
    kind: "try",
    body: lower(node.get("body")),
    handlers: node.all("handler").map((clause) => {
      const caught: Ir = { kind: "operator", operator: "caught", operands: [], line: clause.line };
      return block([bind(clause.get("parameter"), caught, lower, "block"), lower(clause.get("body"))]);
    }),
    cleanup: lower(node.get("finalizer")),
  }),
  return_statement: withChecks(lowerReturn),
  throw_statement: lowerThrow,
  break_statement: () => ({ kind: "jump", to: "break" }),
  continue_statement: () => ({ kind: "jump", to: "continue" }),
  enum_declaration: (node, lower) => {
    const entries = (node.get("body")?.children ?? []).map((each) => ({
      key: literal((each.get("name") ?? each).text),
      value: lower(each.get("value")),
      line: each.line,
    }));
    return declare(node.get("name")?.text ?? "", { kind: "record", entries }, node.line);
  },
  interface_declaration: lowerInterface,
  type_alias_declaration: () => opaque(),
  ambient_declaration: () => opaque(),
  function_signature: () => opaque(),
};

/** A script that is no module shares the functions at its top with the other scripts of its page. */
function globalsOf({ children, source }: PlainNode): string[] | undefined {
  const isModule =
    children.some(({ type }) => /^(im|ex)port_statement$/.test(type)) || /\brequire\(|\bexports\b/.test(source);
  const names = isModule ? [] : children.filter(({ type }) => type === "function_declaration").flatMap(declaredNames);
  return names.length > 0 ? names : undefined;
}

export function lowerScript(syntax: Syntax): WithGlobals {
  const root = plainTree(syntax);
  const state: ScriptState = {
    reassigned: new Set(),
    checks: markupChecks(root),
    exportsActions: isServerCode(root),
    values: new Set(root.children.flatMap(declaredNames)),
  };
  const body = withPlainExports(hoisted(root, lowerer({ ...EXPRESSIONS, ...STATEMENTS }, state)));
  const exported = root.children.flatMap(exportedNames);
  return { body, exported, reassigned: [...state.reassigned], globals: globalsOf(root) };
}
