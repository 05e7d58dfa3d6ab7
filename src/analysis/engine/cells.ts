import { Sheet } from "./sheet.ts";
import type { Run } from "./state.ts";
import type { Cell, Scope, Value } from "./value.ts";
import { apart } from "./work.ts";

export function declare(scope: Scope, name: string, value: Value, load?: () => Value): Cell {
  const cell = { value, sheet: scope.sheet, load };
  scope.cells.set(name, cell);
  return cell;
}

function current(run: Run, cell: Cell): Value {
  const { load } = cell;
  if (load && (!cell.loadedBy || cell.loadedBy.isStale)) {
    cell.loadedBy = new Sheet();
    cell.value = apart(run, cell.loadedBy, run.frame, load);
  } else if (cell.loadedBy) run.sheet.uses.add(cell.loadedBy);
  return (run.copies?.get(cell) ?? cell).value;
}

export function read(run: Run, cell: Cell): Value {
  const value = current(run, cell);
  run.reads?.push([cell, value]);
  return value;
}

/** The cell to which the work in hand may write. */
function writable(run: Run, cell: Cell): Cell {
  if (cell.sheet === run.sheet) return cell;
  run.copies ??= new Map();
  const copy = run.copies.get(cell) ?? { value: current(run, cell), sheet: run.sheet };
  run.copies.set(cell, copy);
  return copy;
}

export function write(run: Run, cell: Cell, value: Value): void {
  const own = writable(run, cell);
  run.journal.push([own, current(run, own)]);
  [own.value, own.load] = [value, undefined];
}
