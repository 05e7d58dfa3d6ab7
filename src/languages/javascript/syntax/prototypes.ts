import { type ClassIr, CONSTRUCTOR, childrenOf, type FunctionIr, type Ir } from "../../../analysis/ir.ts";

type Members = ClassIr["members"];

/** `Name`, for `Name.prototype`. */
const ownerOf = (node: Ir): string | undefined =>
  node.kind === "member" && node.name === "prototype" && node.object.kind === "name" ? node.object.name : undefined;

const method = (name: string, fn: FunctionIr): Members[number] => ({
  name,
  value: { ...fn, name, internal: name.startsWith("_") || undefined },
});

/** The methods that a statement gives a constructor, and that constructor's name. */
function methodsIn(node: Ir): [string, Members] | undefined {
  if (node.kind !== "assign") return undefined;
  const { target, value } = node;
  const [single, whole] = [target.kind === "member" ? ownerOf(target.object) : undefined, ownerOf(target)];
  if (single && target.kind === "member" && value.kind === "function") return [single, [method(target.name, value)]];
  if (!whole || value.kind !== "record") return undefined;
  const methods = value.entries.flatMap(({ key, value: fn }) =>
    key?.kind === "literal" && fn.kind === "function" ? method(String(key.value), fn) : [],
  );
  return [whole, methods];
}

/** A constructor that returns something else than a new object is a factory. */
function returnsOther(node: Ir): boolean {
  if (node.kind === "function") return false;
  if (node.kind !== "return") return childrenOf(node).some(returnsOther);
  const { value } = node;
  return !(!value || (value.kind === "call" && value.constructs) || (value.kind === "name" && value.name === "this"));
}

function declaredConstructor(node: Ir): [string, FunctionIr] | undefined {
  if (node.kind !== "assign" || !node.declares || node.target.kind !== "name") return undefined;
  return node.value.kind === "function" && !returnsOther(node.value.body) ? [node.target.name, node.value] : undefined;
}

/** Makes a class of each function to whose prototype the same block adds methods. */
export function withPrototypeClasses(body: Ir[]): Ir[] {
  const added = body.map(methodsIn);
  if (!added.some(Boolean)) return body;
  const declared = body.map(declaredConstructor);
  const classes = new Map<string, Members>(declared.flatMap((each) => (each ? [[each[0], []]] : [])));
  for (const [name, methods] of added.filter((each) => each !== undefined)) classes.get(name)?.push(...methods);
  return body.flatMap((node, at): Ir[] => {
    const [name = "", fn] = declared[at] ?? [];
    const methods = classes.get(name);
    if (node.kind === "assign" && fn && methods?.length) {
      const members = [{ name: CONSTRUCTOR, value: fn }, ...methods];
      return [{ ...node, value: { kind: "class", name, bases: [], members, line: fn.line } }];
    }
    return classes.has(added[at]?.[0] ?? "") ? [] : [node];
  });
}
