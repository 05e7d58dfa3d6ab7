import { type Assignment, dottedName, type Ir } from "../ir.ts";
import { nameOf } from "./access.ts";
import { classMember, typedValue } from "./classes.ts";
import { evaluate } from "./evaluate.ts";
import { isolated, write } from "./paths.ts";
import { checkSinks, checkStored, markedBy } from "./sinks.ts";
import { findCell, newFrame, type Run } from "./state.ts";
import { stepped } from "./taint.ts";
import { isContainer, joinAll, shapeOf, taintsIn, taintsOfAll, UNKNOWN, type Value } from "./values.ts";

/** Each write copies the fields, so past this many a record keeps only what matters to a flow. */
const MAX_FIELDS = 200;
const MAX_TWINS = 4;

export const withKey = ({ keys }: Value, key: Value): Value | undefined =>
  joinAll([keys, { taints: taintsOfAll([key]), shape: shapeOf(key) }]);

export function withEntry(object: Value, key: Value, value: Value): Value {
  const { constant } = key;
  if (typeof constant === "number" && object.items?.[constant])
    return { ...object, items: object.items.with(constant, value) };
  const isFull = (object.fields?.size ?? 0) >= MAX_FIELDS && !object.fields?.has(String(constant));
  if (constant !== undefined && !isFull)
    return { ...object, fields: new Map(object.fields).set(String(constant), value) };
  if (isFull && taintsIn(value).length === 0) return object;
  return { ...object, element: joinAll([object.element, value]), keys: withKey(object, key) };
}

function isPlace(node: Ir): boolean {
  if (node.kind === "index") return isPlace(node.object) && (node.key.kind === "literal" || node.key.kind === "name");
  return node.kind === "name" || (node.kind === "member" && isPlace(node.object));
}

/** Records that the object at `place` has changed. */
export function update(run: Run, place: Ir | undefined, value: Value): void {
  if (!place || !isPlace(place)) return;
  if (place.kind === "member" || place.kind === "index") {
    const key = place.kind === "member" ? { constant: place.name } : evaluate(run, place.key);
    update(run, place.object, withEntry(evaluate(run, place.object), key, value));
  } else if (place.kind === "name") {
    const { scope, module, closure } = run.frame;
    const [cell] = findCell(scope, place.name) ?? [];
    if (cell)
      for (const each of [...(cell.twins ?? []).filter((twin) => twin.value === cell.value), cell])
        write(run, each, value);
    else if (run.model.hasImplicitSelf && classMember(run, closure?.owner, place.name)) {
      update(run, { kind: "member", object: { kind: "name", name: "this" }, name: place.name, line: 0 }, value);
    } else (closure ? (scope.home ?? scope) : module.scope).cells.set(place.name, { value });
  }
}

function isImport(node: Ir): boolean {
  return node.kind === "import" || (node.kind === "member" && node.object.kind === "import");
}

function setVariable(run: Run, { declares, target }: Assignment, name: string, value: Value, load?: () => Value): void {
  const { scope } = run.frame;
  const home = declares === "block" ? scope : (scope.home ?? scope);
  const cell = declares ? home.cells.get(name) : findCell(scope, name)?.[0];
  if (cell) {
    cell.rebound = true;
    write(run, cell, load ? load() : value);
  } else if (declares) home.cells.set(name, { value, load });
  else update(run, target, value);
}

function pair({ frame }: Run, ...names: string[]): void {
  const [one, other] = names.map((name) => findCell(frame.scope, name)?.[0]);
  if (!one || !other || one === other) return;
  one.twins = [other];
  other.twins = [one, ...(other.twins ?? [])].slice(0, MAX_TWINS);
}

export function runAssignment(run: Run, node: Assignment): Value {
  const { target, line } = node;
  const { module, scope, entry } = run.frame;
  if (target.kind === "name" && node.declares && isImport(node.value)) {
    setVariable(run, node, target.name, UNKNOWN, () =>
      isolated(run, newFrame(module, scope, entry), () => evaluate(run, node.value)),
    );
    return UNKNOWN;
  }
  let value = evaluate(run, node.value);
  if (node.type) value = typedValue(run, evaluate(run, node.type), value);
  const spelled =
    target.kind === "index"
      ? `${dottedName(target.object)}.${target.key.kind === "literal" ? target.key.value : dottedName(target.key)}`
      : dottedName(target);
  if (value.taints && !spelled.startsWith("%"))
    value = { ...value, taints: stepped(value.taints, module.path, line, `stored in ${spelled}`) };
  checkStored(run, target.kind === "member" ? target.name : spelled, value, node);

  if (target.kind === "name") {
    if (!run.frame.closure) checkSinks(run, { name: `module.${target.name}=`, args: [value], node, line, end: line });
    setVariable(run, node, target.name, value);
    if (node.value.kind === "name" && isContainer(value)) pair(run, target.name, node.value.name);
  } else if (target.kind === "member" || target.kind === "index") {
    const receiver = evaluate(run, target.object);
    const key = target.kind === "member" ? { constant: target.name } : evaluate(run, target.key);
    const name = `${nameOf(receiver, target.object)}.${typeof key.constant === "string" ? key.constant : "[]"}=`;
    const site = { name, receiver, args: [value, key], node, line, end: line };
    checkSinks(run, site);
    update(run, target.object, withEntry(markedBy(run, site, receiver), key, value));
  }
  return value;
}
