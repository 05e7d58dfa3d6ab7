import type { Ir } from "../ir.ts";
import { read, write } from "./cells.ts";
import { findCell, type Run } from "./state.ts";
import type { Cell, Value } from "./value.ts";
import { UNKNOWN } from "./values.ts";

const MAX_PATH = 4;
const MAX_PARTS = 8;

/** `task.opts["file"]` is the variable `task` and two fields. */
function pathOf(node: Ir): string[] | undefined {
  if (node.kind === "name") return [node.name];
  if (node.kind !== "member" && !(node.kind === "index" && node.key.kind === "literal")) return undefined;
  const key = node.kind === "member" ? node.name : (node.key as Extract<Ir, { kind: "literal" }>).value;
  const before = typeof key === "string" ? pathOf(node.object) : undefined;
  return before && before.length <= MAX_PATH ? [...before, key as string] : undefined;
}

/** A variable that is pointed at something else no longer shares an object with any other. */
export function unlink(cell: Cell): void {
  for (const part of cell.parts ?? []) if (part.partOf?.cell === cell) part.partOf = undefined;
  [cell.partOf, cell.parts] = [undefined, undefined];
}

/** Notes that `cell` was given the object at `source`, so that a change to either shows in both. */
export function link(run: Run, cell: Cell, source: Ir): void {
  const [name, ...path] = pathOf(source) ?? [];
  const [whole] = (name && findCell(run.frame.scope, name)) || [];
  if (!whole || whole === cell || whole.sheet !== run.sheet || cell.sheet !== run.sheet) return;
  cell.partOf = { cell: whole, path };
  whole.parts = [cell, ...(whole.parts ?? []).filter((part) => part !== cell)].slice(0, MAX_PARTS);
}

function withPart(whole: Value, [key, ...rest]: string[], part: Value): Value {
  if (key === undefined) return part;
  const fields = new Map(whole.fields);
  return { ...whole, fields: fields.set(key, withPart(fields.get(key) ?? UNKNOWN, rest, part)) };
}

/** Changes the object that a variable holds. `changed` is the path of fields to what changed in it. */
export function changeObject(run: Run, cell: Cell, value: Value, changed: string[], from?: Cell): void {
  write(run, cell, value);
  if (cell.sheet !== run.sheet) return;
  const { partOf, parts = [] } = cell;
  if (partOf && partOf.cell !== from) {
    const whole = withPart(read(run, partOf.cell), partOf.path, value);
    changeObject(run, partOf.cell, whole, [...partOf.path, ...changed], cell);
  }
  for (const part of parts) {
    const path = part.partOf?.cell === cell && part !== from ? part.partOf.path : undefined;
    if (!path?.every((key, at) => at >= changed.length || changed[at] === key)) continue;
    // The field itself was given another object.
    if (changed.length > 0 && changed.length <= path.length && changed.at(-1) !== "") {
      part.partOf = undefined;
      continue;
    }
    const inner = path.reduce<Value | undefined>((object, key) => object?.fields?.get(key), value);
    if (inner) changeObject(run, part, inner, changed.slice(path.length), cell);
  }
}
