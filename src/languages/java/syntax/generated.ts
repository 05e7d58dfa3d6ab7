import {
  assign,
  block,
  type Call,
  type ClassIr,
  CONSTRUCTOR,
  childrenOf,
  dottedName,
  type FunctionIr,
  type Ir,
  literal,
  member,
  type Parameter,
  variable,
} from "../../../analysis/ir.ts";

type Member = ClassIr["members"][number];

const HOLE = /\$\{\s*([\w.]{1,200})\s*\}/;
const STATEMENT = /^(Select|Insert|Update|Delete)(Provider)?$/;

const method = (name: string, parameters: Parameter[], body: Ir[], line: number): Member => ({
  name,
  value: { kind: "function", name, parameters, body: block(body), self: "this", internal: true, line },
});
const keep = (name: string, line: number): Ir => assign(member(variable("this"), name, line), variable(name), line);
const returning = (value: Ir, line: number): Ir => ({ kind: "return", value, line });

/** The constructor that a record or Lombok writes: it runs `checks`, then fills each field. */
export function constructorOf(fields: Parameter[], line: number, checks: Ir[] = []): Member {
  return method(CONSTRUCTOR, fields, [...checks, ...fields.map(({ name }) => keep(name, line))], line);
}

/** Lombok's `builder()`: an object with a setter for each field, and `build()`. */
export function builderOf(owner: string, fields: Parameter[], line: number): Member[] {
  const self = variable("this");
  const held = (name: string): Ir => member(self, `%${name}`, line);
  const setters = fields.map(({ name, type }) =>
    method(name, [{ name, type }], [assign(held(name), variable(name), line), returning(self, line)], line),
  );
  const entries = fields.map(({ name }) => ({ key: literal(name), value: held(name), line }));
  const build = method("build", [], [returning({ kind: "record", type: variable(owner), entries }, line)], line);
  const name = `${owner}Builder`;
  const made: Ir = { kind: "call", callee: variable(name), args: [], line, end: line };
  return [
    { name, value: { kind: "class", name, bases: [], members: [...setters, build], line } },
    method("builder", [], [returning(made, line)], line),
  ];
}

function textOf(node: Ir): string {
  if (node.kind === "literal") return String(node.value);
  if (node.kind === "list") return node.items.map(textOf).join(" ");
  return node.kind === "operator" ? node.operands.map(textOf).join("") : "";
}

/** A parameter by its own name or the one that an annotation gives it. An only parameter answers for its fields. */
function valueAt(path: string[], { parameters, line }: FunctionIr): Ir {
  const isNamed = ({ name, decorators = [] }: Parameter): boolean =>
    name === path[0] || decorators.some((each) => each.kind === "call" && each.args.map(textOf)[0] === path[0]);
  const named = parameters.find(isNamed);
  const parameter = named ?? (parameters.length === 1 ? parameters[0] : undefined);
  const fields = named || dottedName(parameter?.type) === "String" ? path.slice(1) : path;
  return parameter
    ? fields.reduce<Ir>((object, name) => member(object, name, line), variable(parameter.name))
    : literal("0");
}

/** `@SelectProvider(type = Statements.class, method = "find")` has that method write the statement. */
function providedBy({ args, keywords = [], line, end }: Call, fn: FunctionIr): Ir | undefined {
  const given = new Map(keywords);
  const [type, name] = [given.get("type") ?? given.get("value") ?? args[0], given.get("method")];
  const owner =
    type &&
    [type, ...childrenOf(type)]
      .map(dottedName)
      .find(Boolean)
      ?.replace(/\.class$/, "");
  if (!owner) return undefined;
  const provider: Ir = { kind: "call", callee: variable(owner), args: [], constructs: true, line, end };
  const callee = member(provider, name ? textOf(name) : fn.name, line);
  return { kind: "call", callee, args: fn.parameters.map((each) => variable(each.name)), line, end };
}

function pastedInto({ args: [statement] }: Call, fn: FunctionIr): Ir | undefined {
  const text = statement ? textOf(statement) : "";
  if (!HOLE.test(text)) return undefined;
  return {
    kind: "text",
    parts: text.split(HOLE).map((part, at) => (at % 2 ? valueAt(part.split("."), fn) : literal(part))),
  };
}

/**
 * What a framework makes of an abstract method whose annotation holds a statement with `${name}` holes, or names
 * the method that writes one: the call `@Annotation(statement)`, with the arguments pasted in.
 */
export function annotatedStatements(fn: FunctionIr): Ir[] {
  return (fn.decorators ?? []).flatMap((annotation): Ir[] => {
    const [, kind, isProvided] = STATEMENT.exec(dottedName(annotation)) ?? [];
    if (annotation.kind !== "call" || !(kind || annotation.args.some((each) => textOf(each).includes(" ")))) return [];
    const statement = (isProvided ? providedBy : pastedInto)(annotation, fn);
    const callee = variable(`@${dottedName(annotation)}`);
    return statement ? [{ kind: "call", callee, args: [statement], line: annotation.line, end: annotation.end }] : [];
  });
}
