import { dottedName, type Ir } from "../ir.ts";
import { classMember, externalBase } from "./classes.ts";
import { classIn, declaredField, isNarrowField } from "./fields.ts";
import { invoke } from "./functions.ts";
import { checksOn, hazardBits, isTrusted, URL_HAZARDS } from "./guards.ts";
import { moduleMember, visibleName } from "./modules.ts";
import { elementOf } from "./operators.ts";
import { findCell, type Run, read } from "./state.ts";
import { cleared, hazards, INPUT, newTaint, partOf, unite, withoutText } from "./taint.ts";
import { afterChecks, type Class, HARMLESS, isContainer, joinAll, UNKNOWN, type Value } from "./values.ts";

const MAX_NAME_LENGTH = 160;
const HOST_PARTS = /^(netloc|host|hostname|origin)$/i;
const SIZES = /^(length|size|byteLength)$/;

const softened = (value: Value): Value =>
  value.constant === undefined || value.soft ? value : { ...value, soft: true };

/** The name that rules match: the value's own, or else `$` and the way the code spells it. */
export function nameOf(value: Value, node: Ir | undefined): string {
  if (value.name) return value.name;
  return (value.instanceOf && externalBase(value.instanceOf)) ?? `$${dottedName(node).slice(-MAX_NAME_LENGTH)}`;
}

/** A value from outside the repository, known by its name. It is input if the model lists the name as a source. */
export function named(run: Run, spelled: string, line: number): Value {
  const name =
    run.model.aliasesOf(spelled)[0] ??
    (spelled.length > MAX_NAME_LENGTH ? `$${spelled.slice(-MAX_NAME_LENGTH / 2)}` : spelled);
  const [source] = run.model.sourcesOf(name);
  if (!source) return { name };
  run.hasInput = true;
  const live = INPUT & ~hazards(...(source.except ?? [])) & ~(source.structured ? 0 : hazards("nosql"));
  const origin = { file: run.frame.module.path, line, note: "comes from the request" };
  const taint = { ...newTaint(name, live, origin, source.whole), text: source.text };
  return afterChecks({ name, taints: [taint] }, run.checks);
}

export function readVariable(run: Run, name: string): Value {
  const { scope, module, closure } = run.frame;
  const [cell, home] = findCell(scope, name) ?? [];
  if (cell && home) {
    const value = afterChecks(read(cell), run.checks);
    const isOwn = (home.home ?? home) === (scope.home ?? scope);
    return isOwn ||
      (!module.reassigned.has(name) &&
        (home === module.scope || typeof value.constant !== "boolean") &&
        value.constant !== null)
      ? value
      : softened(value);
  }
  const self = closure?.owner && findCell(scope, "this")?.[0].value;
  if (name === "super" && closure?.owner)
    return { ...self, instanceOf: closure.owner.bases[0]?.class, name: closure.owner.bases[0]?.name?.concat("()") };
  if (run.model.hasImplicitSelf && self && (self.fields?.has(name) || classMember(run, closure.owner, name))) {
    return readMember(run, self, name, closure.fn.line);
  }
  return visibleName(run, module, name) ?? named(run, name, closure?.fn.line ?? 1);
}

function declaredMember(run: Run, object: Value, name: string): Value | undefined {
  const found = object.fields?.get(name) ?? classMember(run, object.instanceOf ?? object.class, name);
  if (found?.closure && !found.self) {
    const isProperty = found.closure.fn.decorators?.some((decorator) =>
      /property$|\.setter$/.test(dottedName(decorator)),
    );
    if (!isProperty) return { ...found, self: object };
    return invoke(run, found.closure, { args: [], self: object, line: found.closure.fn.line })?.value ?? UNKNOWN;
  }
  return found ?? (object.imported && moduleMember(run, object.imported, name));
}

/** A form's cleaned values: input for its free-text fields alone. */
function formFields({ members }: Class, textFields: RegExp, { taints }: Value): Value {
  const field = (name: string, { name: type = "" }: Value): Value =>
    textFields.test(type) ? { taints: partOf(taints, name) } : HARMLESS;
  return { fields: new Map([...members].map(([name, member]) => [name, field(name, member)])) };
}

export function readMember(run: Run, object: Value, name: string, line: number, node?: Ir): Value {
  if (SIZES.test(name) && !object.fields?.has(name) && !object.taints?.some(({ whole }) => whole))
    return object.items && object.ifFalse ? { ...HARMLESS, name: "size", ifFalse: object.ifFalse } : HARMLESS;
  const declared = declaredMember(run, object, name);
  const spelled = `${nameOf(object, node)}.${name}`;
  const outside = named(run, spelled, line);
  const [form] = object.instanceOf ? run.model.sourcesOf(outside.name ?? "") : [];
  if (form?.textFields && object.instanceOf) return formFields(object.instanceOf, form.textFields, outside);
  if (declared && (!object.taints || declared.closure || declared === HARMLESS || object.fields?.has(name))) {
    if (run.model.frameworkObjects.test(outside.name ?? "") && !declared.name) return outside;
    // A library keeps its name when it is the repository under review.
    const keepsName = object.imported && object.name && (declared.closure || declared.class || declared.imported);
    return keepsName ? { ...declared, name: outside.name } : softened(declared);
  }
  if (outside.taints || (!object.taints && !object.element))
    return object.marks ? { ...outside, marks: object.marks } : outside;
  if (HOST_PARTS.test(name) && !object.taints?.some(({ whole }) => whole)) {
    run.hostReads++;
    // A URL without a host stays on this site.
    const host = { name: outside.name, taints: object.taints, speaksFor: URL_HAZARDS };
    return { ...host, ifFalse: checksOn(host, hazards("redirect")) };
  }
  if (object.instanceOf && isNarrowField(run, object.instanceOf, name)) return HARMLESS;
  const behaviours = run.model.behavioursOf(spelled);
  if (behaviours.some(({ standsForWhole }) => standsForWhole)) return { name: outside.name, taints: object.taints };
  const harmless = behaviours.reduce((bits, { leavesOut }) => bits | hazardBits(leavesOut ?? []), 0);
  const field = object.instanceOf && declaredField(object.instanceOf, name);
  const owners = /^\d+$/.test(name) ? object.taints : withoutText(object.taints);
  const taints = unite(partOf(owners, name), object.items ? undefined : object.element?.taints);
  const part = { name: outside.name, taints: cleared(taints, harmless), instanceOf: field && classIn(run, ...field) };
  return afterChecks(part, run.checks);
}

/** What `object[key]` may be when input chooses the key: among other things, a prototype. */
function pickedBy(run: Run, object: Value, key: Value, line: number): Value {
  const pickers = key.taints?.filter(({ live }) => live & hazards("prototype"));
  const element = elementOf(object);
  const own = {
    ...element,
    taints: partOf(cleared(element.taints, hazards("picked")), object.taints ? `[${line}]` : "[]"),
  };
  if (!pickers?.length || !isTrusted({ taints: object.taints }) || object.marks?.includes("bare")) return own;
  const picked = pickers.map((taint) => ({ ...taint, live: hazards("picked") }));
  return { ...own, taints: unite(own.taints, run.model.sinksOf("$.[]=").length > 0 ? picked : undefined) };
}

export function readItem(run: Run, object: Value, key: Value, line: number, node?: Ir): Value {
  const { constant } = key;
  if (typeof constant === "number" && !key.soft) {
    if (typeof object.constant === "string") return { constant: object.constant.at(constant), soft: object.soft };
    const item = constant < 0 && object.element ? undefined : object.items?.at(constant);
    if (item) return item;
  }
  if (typeof constant === "string" || (typeof constant === "number" && !object.items)) {
    const field = object.fields?.get(String(constant));
    if (field) return softened(joinAll([field, object.element]) ?? field);
    if (!isContainer(object) || object.taints) return readMember(run, object, String(constant), line, node);
    return softened(object.element ?? UNKNOWN);
  }
  const value = pickedBy(run, object, key, line);
  // Finding something under a key shows that the key is on the list.
  const ifTrue = isTrusted(object) ? checksOn(key, INPUT & ~hazards("prototype")) : undefined;
  return { ...value, name: value.name ?? `${nameOf(object, node)}.[]`, ifTrue, ifFalse: undefined };
}
