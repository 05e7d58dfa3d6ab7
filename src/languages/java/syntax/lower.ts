import { assign, type Ir, member, opaque, type Program, variable } from "../../../analysis/ir.ts";
import type { Syntax } from "../../syntax/parse.ts";
import { type Lowerings, lowerer, type PlainNode, plainTree } from "../../syntax/plain-tree.ts";
import { CLASSES, hasModifier, isTypeDeclaration, lowerDeclaration, parentsFirst } from "./lower-classes.ts";
import { EXPRESSIONS } from "./lower-expressions.ts";
import { STATEMENTS } from "./lower-statements.ts";
import { TYPES } from "./lower-types.ts";
import { type Context, nameOf } from "./scope.ts";

/** Rules know a library's class by its simple name, since a wildcard import hides its package. */
function lowerImport(node: PlainNode): Ir {
  const specifier = node.children[0]?.text ?? "";
  if (node.ofType("asterisk").length > 0) return { kind: "import", specifier, name: "*" };
  const parts = specifier.split(".");
  const outermost = parts.findIndex((part) => /^[A-Z]/.test(part));
  const type: Ir = { kind: "import", specifier, name: parts[outermost] };
  const value = parts.slice(outermost + 1).reduce<Ir>((object, name) => member(object, name, node.line), type);
  return assign(variable(parts.at(-1) ?? ""), value, node.line, "block");
}

const LOWERINGS: Lowerings<Context> = {
  ...TYPES,
  ...EXPRESSIONS,
  ...STATEMENTS,
  ...CLASSES,
  package_declaration: () => opaque(),
  import_declaration: lowerImport,
};

const isPublic = (node: PlainNode): boolean => hasModifier(node, /public/);

export function lowerJava(syntax: Syntax): Program {
  const lower = lowerer<Context>(LOWERINGS, { caught: new Map() });
  const { children } = plainTree(syntax);
  const types = parentsFirst(children.filter(isTypeDeclaration));
  return {
    body: [
      ...lower.each(children.filter((each) => !isTypeDeclaration(each))),
      ...types.map((each) => lowerDeclaration(each, lower, isPublic(each))),
    ],
    exported: types.filter(isPublic).map(nameOf),
    reassigned: [],
  };
}
