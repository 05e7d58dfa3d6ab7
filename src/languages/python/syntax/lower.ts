import {
  type Arm,
  anyOf,
  assign,
  type ClassIr,
  CONSTRUCTOR,
  choice,
  dottedName,
  type FunctionIr,
  type Ir,
  opaque,
  operator,
  type Parameter,
  type Program,
  sequence,
  variable,
} from "../../../analysis/ir.ts";
import type { Syntax } from "../../syntax/parse.ts";
import { type Lowerings, lowerer, type PlainNode, plainTree } from "../../syntax/plain-tree.ts";
import { lowerReturn, lowerThrow } from "../../syntax/shared-lowerings.ts";
import { withImpliedMembers } from "./declarative-classes.ts";
import { exportedNames } from "./exports.ts";
import { bind, EXPRESSIONS, eachOf, type Lower, type PythonState } from "./lower-expressions.ts";
import { fillRegistries } from "./registries.ts";
import { runHooksFirst } from "./request-hooks.ts";

const declare = (name: string, value: Ir, line: number): Ir => assign(variable(name), value, line, "function");
const lowerAll = (node: PlainNode, lower: Lower): Ir => sequence(lower.each(node.children));

function lowerParameter(node: PlainNode, lower: Lower): Parameter {
  const target = node.get("name") ?? (node.type === "typed_parameter" ? node.children[0] : node) ?? node;
  const rest = ({ list_splat_pattern: "positional", dictionary_splat_pattern: "keywords" } as const)[target.type];
  const [type, fallback] = [node.get("type"), node.get("value")];
  return {
    name: target.text.replace(/^\*+/, ""),
    type: type && lower(type),
    fallback: fallback && lower(fallback),
    rest,
  };
}

function lowerFunction(node: PlainNode, lower: Lower): FunctionIr {
  const listed = node.get("parameters")?.children.filter(({ type }) => !type.endsWith("_separator")) ?? [];
  const parameters = listed.map((parameter) => lowerParameter(parameter, lower));
  const enclosing = lower.state.outer;
  lower.state.outer = new Set();
  const value = lower(node.get("body"));
  lower.state.outer = enclosing;
  if (value.kind === "sequence") runHooksFirst(value.body);
  const body: Ir = node.type === "lambda" ? { kind: "return", value, line: node.line } : value;
  return { kind: "function", name: node.get("name")?.text ?? "", parameters, body, line: node.line };
}

function asMethod(method: FunctionIr): FunctionIr {
  if (method.decorators?.some((decorator) => dottedName(decorator) === "staticmethod")) return method;
  const [first, ...parameters] = method.parameters;
  return first && !first.rest ? { ...method, self: first.name, parameters } : method;
}

function lowerClass(node: PlainNode, lower: Lower): ClassIr {
  const members = lower.each(node.get("body")?.children).map((statement) => {
    if (statement.kind !== "assign" || statement.target.kind !== "name") return { name: "", value: statement };
    const { target, value, type } = statement;
    const name = target.name === "__init__" ? CONSTRUCTOR : target.name;
    if (value.kind !== "function") return { name, value, type };
    const isInternal = target.name.startsWith("_") && !target.name.endsWith("__");
    return { name, value: { ...asMethod(value), ...(isInternal && { internal: true }) }, type };
  });
  const bases = lower.each(node.get("superclasses")?.children.filter(({ type }) => type !== "keyword_argument"));
  return withImpliedMembers({ kind: "class", name: node.get("name")?.text ?? "", bases, members, line: node.line });
}

/** Celery hands such a task itself, before the arguments that it was sent. */
function isBoundTask(decorator: Ir): boolean {
  if (decorator.kind !== "call" || !dottedName(decorator).endsWith("task")) return false;
  return decorator.keywords?.some(([key, value]) => key === "bind" && value.kind === "literal" && value.value) ?? false;
}

function lowerDefinition(node: PlainNode, lower: Lower): Ir {
  const definition = node.get("definition") ?? node;
  const value =
    definition.type === "class_definition" ? lowerClass(definition, lower) : lowerFunction(definition, lower);
  if (definition !== node) value.decorators = node.ofType("decorator").map(({ children }) => lower(children[0]));
  const isBound = value.kind === "function" && value.decorators?.some(isBoundTask);
  return declare(value.name, isBound ? asMethod(value) : value, definition.line);
}

function lowerImport(node: PlainNode, lower: Lower): Ir {
  const from = node.get("module_name")?.text;
  if (from && node.ofType("wildcard_import").length > 0) return { kind: "import", specifier: from, name: "*" };
  const bindings = node.all("name").map((imported) => {
    const [name, alias] = [(imported.get("name") ?? imported).text, imported.get("alias")?.text];
    if (from) return declare(alias ?? name, { kind: "import", specifier: from, name }, node.line);
    const [top = name] = name.split(".");
    if (!alias && top !== name) lower.state.dottedImports.add(name);
    return declare(alias ?? top, { kind: "import", specifier: alias ? name : top }, node.line);
  });
  return sequence(bindings);
}

function lowerIf(node: PlainNode, lower: Lower): Ir {
  const arms = [node, ...node.ofType("elif_clause")].map((arm) => ({
    test: lower(arm.get("condition")),
    body: lower(arm.get("consequence")),
  }));
  const [otherwise] = node.ofType("else_clause");
  return { kind: "if", arms, otherwise: otherwise && lower(otherwise) };
}

/** The test that a `case` pattern stands for. Names in it capture the subject, or a part of it. */
function patternTest(pattern: PlainNode, subject: Ir, lower: Lower): Ir {
  if (pattern.text === "_") return { kind: "literal", value: true };
  if (["string", "integer", "true", "false", "none"].includes(pattern.type))
    return operator("==", subject, lower(pattern));
  if (pattern.type === "dotted_name") {
    if (pattern.children.length > 1) return operator("==", subject, opaque());
    return sequence([bind(pattern.children[0], subject, lower), opaque()]);
  }
  if (pattern.type === "as_pattern")
    return sequence([
      bind(pattern.children[1], subject, lower),
      patternTest(pattern.children[0] ?? pattern, subject, lower),
    ]);
  const isAlternatives = pattern.type === "case_pattern" || pattern.type === "union_pattern";
  const parts = pattern.type === "class_pattern" ? pattern.children.slice(1) : pattern.children;
  const tests = parts.map((part) => patternTest(part, isAlternatives ? subject : operator("element", subject), lower));
  return isAlternatives && !pattern.text.startsWith("-") ? anyOf(tests) : opaque(...tests);
}

function lowerMatch(node: PlainNode, lower: Lower): Ir {
  const held = lower.temporary();
  const arms = (node.get("body")?.ofType("case_clause") ?? []).map((clause): Arm => {
    const tests = clause.ofType("case_pattern").map((pattern) => patternTest(pattern, variable(held), lower));
    const guards = lower.each(clause.get("guard")?.children);
    const test = operator("and", tests.length === 1 ? (tests[0] as Ir) : opaque(...tests), ...guards);
    return { test, body: lower(clause.get("consequence")) };
  });
  return sequence([declare(held, lower(node.get("subject")), node.line), { kind: "if", arms }]);
}

function lowerLoop(node: PlainNode, lower: Lower): Ir {
  const [condition, otherwise] = [node.get("condition"), node.get("alternative")];
  const steps = condition ? [] : [bind(node.get("left"), eachOf(lower(node.get("right"))), lower)];
  const loop: Ir = {
    kind: "loop",
    test: condition && lower(condition),
    body: sequence([...steps, lower(node.get("body"))]),
  };
  return otherwise ? sequence([loop, choice(opaque(), lower(otherwise))]) : loop;
}

function lowerHandler(clause: PlainNode, lower: Lower): Ir {
  const alias = clause.get("alias") ?? clause.ofType("as_pattern")[0]?.get("alias");
  const error = bind(alias, { kind: "operator", operator: "caught", operands: [], line: clause.line }, lower);
  const body = lower(clause.children.at(-1));
  return alias ? sequence([error, body]) : body;
}

function declareOuter(node: PlainNode, { state }: Lower): Ir {
  for (const { text } of node.children) for (const names of [state.outer, state.reassigned]) names.add(text);
  return opaque();
}

const STATEMENTS: Lowerings<PythonState> = {
  block: lowerAll,
  else_clause: lowerAll,
  finally_clause: lowerAll,
  with_statement: lowerAll,
  // A string on its own is documentation.
  expression_statement: (node, lower) =>
    node.children[0]?.type === "string" && node.children[0].children.length <= 3 && !/^[rR]?[fF]/.test(node.text)
      ? opaque()
      : lowerAll(node, lower),
  as_pattern: (node, lower) => bind(node.get("alias"), lower(node.children[0]), lower),
  assignment: (node, lower) => {
    const type = node.get("type");
    return bind(node.get("left"), lower(node.get("right")), lower, type && lower(type));
  },
  augmented_assignment: (node, lower) => {
    const value = operator(node.tokens.slice(0, -1), lower(node.get("left")), lower(node.get("right")));
    return bind(node.get("left"), value, lower);
  },
  function_definition: lowerDefinition,
  class_definition: lowerDefinition,
  decorated_definition: lowerDefinition,
  lambda: lowerFunction,
  import_statement: lowerImport,
  import_from_statement: lowerImport,
  if_statement: lowerIf,
  match_statement: lowerMatch,
  for_statement: lowerLoop,
  while_statement: lowerLoop,
  try_statement: (node, lower) => ({
    kind: "try",
    body: sequence(lower.each([node.get("body"), ...node.ofType("else_clause")])),
    handlers: node.ofType("except_clause").map((clause) => lowerHandler(clause, lower)),
    cleanup: sequence(lower.each(node.ofType("finally_clause"))),
  }),
  assert_statement: (node, lower) => choice(lower(node.children[0]), opaque(), { kind: "jump", to: "throw" }),
  exec_statement: (node, lower) => ({
    kind: "call",
    callee: variable("exec"),
    args: [lower(node.get("code"))],
    line: node.line,
    end: node.endLine,
  }),
  return_statement: lowerReturn,
  raise_statement: lowerThrow,
  break_statement: () => ({ kind: "jump", to: "break" }),
  continue_statement: () => ({ kind: "jump", to: "continue" }),
  global_statement: declareOuter,
  nonlocal_statement: declareOuter,
};

export function lowerPython(syntax: Syntax): Program {
  const state: PythonState = { dottedImports: new Set(), outer: new Set(), reassigned: new Set() };
  const body = lowerer({ ...EXPRESSIONS, ...STATEMENTS }, state).each(plainTree(syntax).children);
  fillRegistries(body);
  runHooksFirst(body);
  return { body, exported: exportedNames(body), reassigned: [...state.reassigned] };
}
