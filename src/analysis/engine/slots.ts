// Input that one function leaves for another which it does not call: on the request, in an event, a table or a global.
import { ORIGINS } from "../origins.ts";
import type { Slot } from "./questions.ts";
import { record } from "./sheet.ts";
import { ask, type Run } from "./state.ts";
import { ANY_INJECTION, hazards, newTaint, type Taint, unite } from "./taint.ts";
import type { Value } from "./value.ts";
import { afterChecks, flattened, taintsIn } from "./values.ts";

const MAX_DEPTH = 3;
const ELEMENT = "[]";
/** What is read back from a table is text, and no longer an object that its sender shaped. */
const LOST_IN_STORAGE = hazards("nosql", "prototype");

/** Of all outside content, an upload's name is the one that its sender chooses as freely as a form's field. */
const UPLOAD_NAME = /(file_?|original)name/i;

const isLasting = (key: string): boolean => /^(database|global):/.test(key);

function isWorthSaving(key: string, { kind = "remote", live, id, family = id }: Taint): boolean {
  if (!(live & ANY_INJECTION) || kind === "library") return false;
  return !isLasting(key) || kind === "remote" || kind === "client" || (kind === "content" && UPLOAD_NAME.test(family));
}

/** Leaves the input in `value` under a key, at a path of fields. */
export function save(run: Run, key: string, path: string[], value: Value, line: number): void {
  // A bundle's short names say nothing of who reads them.
  if (taintsIn(value).length === 0 || run.frame.module.isMinified) return;
  // Another record that a record refers to has a table of its own.
  if (key.startsWith("database:") && (key.endsWith(":") || (path.length > 0 && value.instanceOf))) return;
  const isLeaf = path.length >= MAX_DEPTH;
  const { module, entry } = run.frame;
  for (const taint of (isLeaf ? flattened(value) : value.taints) ?? []) {
    const slot = { key, path: path.join(".") };
    const target = { key: `${key}\0${slot.path}`, file: module.path, line, needs: ANY_INJECTION, slot };
    if (isWorthSaving(key, taint)) record(run.sheet, { target, taint, entry, conditional: false });
  }
  if (isLeaf) return;
  for (const [name, field] of value.fields ?? []) save(run, key, [...path, name.replaceAll(".", "_")], field, line);
  for (const item of [...(value.items ?? []), value.element]) if (item) save(run, key, [...path, ELEMENT], item, line);
}

function withInput(value: Value | undefined, [key, ...rest]: string[], taint: Taint): Value {
  if (key === undefined) return { ...value, taints: unite(value?.taints, [taint]) };
  if (key === ELEMENT) return { ...value, element: withInput(value?.element, rest, taint) };
  const fields = new Map(value?.fields);
  return { ...value, fields: fields.set(key, withInput(fields.get(key), rest, taint)) };
}

function valueIn(run: Run, key: string, slot: Slot, line: number): Value {
  run.hasInput = true;
  const name = key.slice(Math.max(key.indexOf(":"), key.lastIndexOf("/")) + 1);
  let value: Value | undefined;
  for (const [path, { live, origin, text, sealed }] of Object.entries(slot)) {
    const kind = isLasting(key) ? "stored" : origin;
    const note = isLasting(key) ? ORIGINS.stored.note : "is read here";
    const step = { file: run.frame.module.path, line, note, slot: { key, path } };
    const taint = newTaint(path ? `${name}.${path}` : name, isLasting(key) ? live & ~LOST_IN_STORAGE : live, step);
    value = withInput(value, path ? path.split(".") : [], { ...taint, kind, text, sealed });
  }
  return afterChecks(value ?? {}, run.checks);
}

/** All that any code saves under a key. With `field`, only that field of it, and what was saved without a name. */
export function load(run: Run, key: string, line: number, field = ""): Value | undefined {
  const slot = !run.frame.module.isMinified && ask(run, "saved", key, field);
  return slot ? valueIn(run, key, slot, line) : undefined;
}

/** `request` and `maybeRequest` are one object. */
export const sharedKey = (name: string): string =>
  `request:${name
    .split(/\.|(?=[A-Z])/)
    .at(-1)
    ?.toLowerCase()}`;

/** One table is called `User`, `user` and `users` in different places. */
export const tableKey = (name: string): string =>
  `database:${name
    .toLowerCase()
    .replace(/[^a-z0-9]/g, "")
    .replace(/(.)(repository|repo|model|dao|entity)$/, "$1")
    .replace(/s$/, "")}`;
