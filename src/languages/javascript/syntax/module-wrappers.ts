// The ways in which CommonJS hides what a file exports, undone so that the engine sees plain assignments to `exports`.
import {
  assign,
  type Call,
  childrenOf,
  choice,
  dottedName,
  type FunctionIr,
  type Ir,
  literal,
  opaque,
  variable,
} from "../../../analysis/ir.ts";

const EXPORTS = "exports";

const isName = (node: Ir | undefined, name: string): boolean => node?.kind === "name" && node.name === name;
export const statementsOf = (node: Ir): Ir[] =>
  node.kind === "sequence" && !node.scoped ? node.body.flatMap(statementsOf) : [node];

/** `(function () {})()`, `!function () {}()` or `(function () {}).call(this)`: the function and its arguments. */
function calledAtOnce(node: Ir): [FunctionIr, Ir[]] | undefined {
  const call = node.kind === "operator" && node.operands.length === 1 ? node.operands[0] : node;
  if (call?.kind !== "call") return undefined;
  const { callee, args } = call;
  const [fn, given] =
    callee.kind === "member" && callee.name === "call" ? [callee.object, args.slice(1)] : [callee, args];
  return fn.kind === "function" && fn.name === "" ? [fn, given] : undefined;
}

function callsTo(name: string, node: Ir): Call[] {
  const inner = childrenOf(node).flatMap((child) => callsTo(name, child));
  return node.kind === "call" && isName(node.callee, name) ? [node, ...inner] : inner;
}

function inlined({ parameters, body, line }: FunctionIr, args: Ir[]): Ir[] {
  const bindings = parameters.flatMap(({ name }, at) =>
    isName(args[at], name) ? [] : assign(variable(name), args[at] ?? opaque(), line, "function"),
  );
  return [...bindings, ...statementsOf(body)];
}

const namesExports = (node: Ir): boolean => isName(node, EXPORTS) || childrenOf(node).some(namesExports);

/** A wrapper that suits any module system is handed a factory, whose result is the module. */
function unwrapped([fn, args]: [FunctionIr, Ir[]]): Ir[] {
  const at = args.findLastIndex(({ kind }) => kind === "function");
  const factory = args[at];
  if (factory?.kind !== "function" || !namesExports(fn.body)) return inlined(fn, args);
  const calls = callsTo(fn.parameters[at]?.name ?? "", fn.body);
  const call = calls.find((each) => each.args.some((arg) => arg.kind === "import" || isName(arg, EXPORTS))) ?? calls[0];
  return inlined(factory, call?.args ?? []).map((node) =>
    node.kind === "return" && node.value ? assign(variable(EXPORTS), node.value, node.line) : node,
  );
}

/** The variable that a statement makes another name for `exports`. */
function aliasIn(node: Ir): string | undefined {
  if (node.kind !== "assign" || node.target.kind !== "name") return undefined;
  const { target, value } = node;
  if (target.name === EXPORTS) return value.kind === "name" ? value.name : aliasIn(value);
  return isName(value.kind === "assign" ? value.target : value, EXPORTS) ? target.name : undefined;
}

/** The helpers that Babel, TypeScript and esbuild put around `require`. The first kind gives only a `default`. */
const INTEROP =
  /(?:^|\.)_{1,2}(?:(interopRequireDefault|importDefault|interopDefaultLegacy)|interopRequireWildcard|importStar)$/;

function withoutInterop(node: Ir): Ir {
  if (node.kind === "sequence" && !node.scoped) return { ...node, body: node.body.map(withoutInterop) };
  if (node.kind !== "assign" || node.value.kind !== "call") return node;
  const [module] = node.value.args;
  const helper = module?.kind === "import" && INTEROP.exec(dottedName(node.value.callee));
  if (!helper) return node;
  const entry = { key: literal("default"), value: { ...module, name: "default" }, line: node.line };
  return { ...node, value: helper[1] ? { kind: "record", entries: [entry] } : module };
}

export function withPlainExports(written: Ir[]): Ir[] {
  const body = written.map(withoutInterop);
  const wrappers = body.map(calledAtOnce);
  // Two wrappers may each declare the same name.
  const isOnly = wrappers.filter(Boolean).length === 1;
  const plain = body.flatMap((node, at) => (isOnly && wrappers[at] ? unwrapped(wrappers[at]) : node));
  const statements = plain.flatMap(statementsOf);
  const alias = statements.map(aliasIn).findLast(Boolean);
  const lastWrite = statements.findLast(
    (node) => alias && node.kind === "assign" && node.target.kind === "member" && isName(node.target.object, alias),
  );
  if (!alias || lastWrite?.kind !== "assign") return plain;
  return [...plain, assign(variable(EXPORTS), choice(opaque(), variable(alias), variable(EXPORTS)), lastWrite.line)];
}
