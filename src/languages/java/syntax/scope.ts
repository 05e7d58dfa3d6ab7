import { assign, type Ir, member, variable } from "../../../analysis/ir.ts";
import type { Lowerer, PlainNode } from "../../syntax/plain-tree.ts";

/** The body of a class, of a static initialiser or of a function. */
export interface Scope {
  kind: "class" | "static" | "method" | "lambda";
  name: string;
  parent?: Scope;
  /** Fields or variables, with their declared types. */
  variables: Map<string, Ir | undefined>;
  methods?: Set<string>;
  /** The fields that initialisers use. They run before the class exists, so each gets a variable of its own. */
  shared: Set<string>;
  /** What the engine would not find by its bare name, and so is declared where the function starts. */
  borrowed: Map<string, Ir>;
  returns?: Ir;
  /** Other packages can name this class. */
  isVisible?: boolean;
}

export interface Context {
  scope?: Scope;
  /** The variable that `yield` fills. */
  yields?: string;
  /** For each caught exception, the variables that its message may quote. */
  caught: Map<string, Ir[]>;
}

export type Lower = Lowerer<Context>;

export const nameOf = (node: PlainNode): string => node.get("name")?.text ?? "";

export function inScope<Result>(
  { state }: Lower,
  traits: Pick<Scope, "kind" | "name"> & Partial<Scope>,
  body: (scope: Scope) => Result,
): Result {
  const scope: Scope = { variables: new Map(), shared: new Set(), borrowed: new Map(), ...traits, parent: state.scope };
  state.scope = scope;
  const result = body(scope);
  state.scope = scope.parent;
  return result;
}

export function nearest({ state }: Lower, test: (scope: Scope) => boolean | undefined): Scope | undefined {
  let { scope } = state;
  while (scope && !test(scope)) scope = scope.parent;
  return scope;
}

export function declare({ state }: Lower, name: string, value: Ir, line: number, type?: Ir): Ir {
  state.scope?.variables.set(name, type);
  return assign(variable(name), value, line, "block", type);
}

export const sharedField = ({ name }: Scope, field: string): Ir => variable(`%${name}.${field}`);

/** The object of an enclosing class: the `this` of the method that we are in, or else the class itself. */
export function objectOf(lower: Lower, owner: Scope): Ir {
  const method = nearest(lower, ({ kind, parent }) => kind === "method" && parent === owner);
  if (!method) return variable(owner.name);
  const name = `%${owner.name}.this`;
  method.borrowed.set(name, variable("this"));
  return variable(name);
}

/** A bare name. The engine finds variables, and the members of a method's own class; the rest need help. */
export function lowerBareName(lower: Lower, name: string, line: number, isCalled = false): Ir {
  const { scope } = lower.state;
  const home = nearest(lower, ({ variables, methods }) => (isCalled ? methods : variables)?.has(name));
  if (!scope || home?.kind !== "class") return variable(name);
  if (scope.kind === "class" || scope.kind === "static") {
    if (isCalled) return variable(name);
    home.shared.add(name);
    return sharedField(home, name);
  }
  const inner = nearest(lower, ({ kind }) => kind !== "lambda");
  const isOwn = inner?.kind === "method" && inner.parent === home;
  const isHidden = isCalled && nearest(lower, ({ kind, variables }) => kind !== "class" && variables.has(name));
  if (isHidden) return member(isOwn ? variable("this") : objectOf(lower, home), name, line);
  if (!isOwn) scope.borrowed.set(name, member(objectOf(lower, home), name, line));
  return variable(name);
}

/** The declared type of a variable or of `this.field`. */
export function declaredType(lower: Lower, target: PlainNode | undefined): Ir | undefined {
  const isField = target?.type === "field_access" && target.get("object")?.type === "this";
  const name = (isField ? target.get("field") : target?.type === "identifier" ? target : undefined)?.text;
  if (name === undefined) return undefined;
  return nearest(lower, ({ kind, variables }) => (!isField || kind === "class") && variables.has(name))?.variables.get(
    name,
  );
}
