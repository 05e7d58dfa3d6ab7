// A summary is made for placeholders, so that it serves every call whose input has the same shape.
import type { Invocation, Run } from "./state.ts";
import { type Check, type Step, spliced, type Taint, unite } from "./taint.ts";
import type { Value } from "./value.ts";
import { taintsIn } from "./values.ts";

const numbers = new WeakMap<object, number>();
let counted = 0;
function numberOf(object: object | undefined): number | "" {
  if (!object) return "";
  if (!numbers.has(object)) numbers.set(object, ++counted);
  return numbers.get(object) as number;
}

/** A value with each value that it holds replaced. */
function mapParts(value: Value, change: (part: Value) => Value): Value {
  const { items, fields, element, keys, self, choices } = value;
  const mapped = { ...value };
  if (items) mapped.items = items.map(change);
  if (fields) mapped.fields = new Map([...fields].map(([key, field]) => [key, change(field)]));
  if (element) mapped.element = change(element);
  if (keys) mapped.keys = change(keys);
  if (self) mapped.self = change(self);
  if (choices) mapped.choices = choices.map(change);
  return mapped;
}

const holdsInput = (value: Value): boolean =>
  taintsIn(value).length > 0 ||
  taintsIn(value.self).length > 0 ||
  (value.choices?.some(({ self }) => taintsIn(self).length > 0) ?? false);

function describe(value: Value, textOf: (part: Value) => string): string {
  const { items, fields, element, keys, self, choices, imported, constant } = value;
  const flags = [value.soft, value.buffer, value.exact, value.truthy, value.present].map(Number).join("");
  const things = [value.closure, value.wrapped, value.class, value.instanceOf].map(numberOf);
  const texts = [
    value.name,
    typeof constant,
    constant,
    value.shape,
    value.regex,
    value.table,
    value.marks,
    value.bound?.length,
    value.speaksFor,
  ];
  const parts = [element, keys, self].map((part) => (part ? textOf(part) : ""));
  const entries = fields ? Array.from(fields, ([key, field]) => `${key}=${textOf(field)}`) : "-";
  const from = imported && `${imported.from} ${imported.specifier}`;
  return `${flags}${things}${texts.join("\x01")}${from}(${parts})[${items?.map(textOf)}]{${entries}}<${choices?.map(textOf)}>`;
}

const plainForms = new WeakMap<Run, WeakMap<Value, [Value, string]>>();
const isPlainForm = new WeakSet<Value>();

/** The one copy of a value that holds no input, without what testing it would show, and its short name. */
function plainForm(run: Run, value: Value): [Value, string] {
  const forms = plainForms.get(run) ?? new WeakMap<Value, [Value, string]>();
  plainForms.set(run, forms);
  let form = forms.get(value);
  if (form) return form;
  const text = describe(value, (part) => plainForm(run, part)[1]);
  form = run.plainValues.get(text);
  if (!form) {
    const copy = { ...mapParts(value, (part) => plainForm(run, part)[0]), ifTrue: undefined, ifFalse: undefined };
    form = [copy, `@${run.plainValues.size}`];
    run.plainValues.set(text, form);
    forms.set(copy, form);
    isPlainForm.add(copy);
  }
  forms.set(value, form);
  return form;
}

/** The input of one call. */
export class Binding {
  readonly key: string;
  private readonly inputs: Taint[] = [];
  /** The ids that lie below no other, so that a check on one covers the rest as it would in the caller. */
  private readonly roots: string[] = [];
  private readonly rootOf = new Map<string, number>();

  constructor(
    private readonly run: Run,
    private readonly call: Invocation,
  ) {
    const values = [call.self, ...call.args, ...(call.keywords?.values() ?? [])];
    const texts = new Map<Value, string>();
    const textOf = (value: Value): string => {
      if (!holdsInput(value)) return plainForm(run, value)[1];
      const known = texts.get(value);
      if (known) return known;
      texts.set(value, `^${texts.size}`);
      return `${value.taints?.map((taint) => this.numberOf(taint))}:${describe(value, textOf)}`;
    };
    const described = values.map((value) => (value ? textOf(value) : "")).join(";");
    const ids = new Set(this.inputs.map(({ id }) => id));
    for (const id of ids) {
      let end = id.indexOf(".");
      while (end > 0 && !ids.has(id.slice(0, end))) end = id.indexOf(".", end + 1);
      const root = end > 0 ? id.slice(0, end) : id;
      if (!this.roots.includes(root)) this.roots.push(root);
      this.rootOf.set(id, this.roots.indexOf(root));
    }
    const inputs = this.inputs.map((taint) => {
      const { live, whole, text, sealed, kind } = taint;
      return `${this.idOf(taint, "")} ${live} ${[whole, text, sealed].map(Number).join("")} ${kind}`;
    });
    this.key = `${call.constructs}${call.unknownRest}${[...(call.keywords?.keys() ?? [])]};${described};${inputs}`;
  }

  private numberOf(taint: Taint): number {
    const at = this.inputs.indexOf(taint);
    return at >= 0 ? at : this.inputs.push(taint) - 1;
  }

  /** A rule may ask what kind of input it has, so the placeholder's id begins with that of its source. */
  private idOf({ id, family = "" }: Taint, mark: string): string {
    const at = this.rootOf.get(id) ?? 0;
    return `${family}\x02${mark}_${at}\x03${id.slice(this.roots[at]?.length)}`;
  }

  /** The call, with a placeholder for each input. `owner` is the summary that they belong to. */
  withPlaceholders(owner: object): Invocation {
    const mark = String(numberOf(owner));
    const placeholders = this.inputs.map((taint, at): Taint => {
      const origin: Step = { file: mark, line: at, note: "", isPlaceholder: true };
      const { live, whole, text, sealed, kind, family } = taint;
      return { id: this.idOf(taint, mark), live, whole, text, sealed, kind, family, origin, trail: origin };
    });
    const done = new Map<Value, Value>();
    const replace = (value: Value): Value => {
      if (!holdsInput(value)) return plainForm(this.run, value)[0];
      const taints = value.taints?.map((taint) => placeholders[this.numberOf(taint)] as Taint);
      const made = done.get(value) ?? { ...mapParts(value, replace), taints, ifTrue: undefined, ifFalse: undefined };
      done.set(value, made);
      return made;
    };
    const { self, args, keywords } = this.call;
    return {
      ...this.call,
      self: self && replace(self),
      args: args.map(replace),
      keywords: keywords && new Map([...keywords].map(([key, value]) => [key, replace(value)])),
    };
  }

  /** All its input is what a package's caller gave. */
  get isOfLibrary(): boolean {
    return this.hasInput && this.inputs.every(({ kind }) => kind === "library");
  }

  get hasInput(): boolean {
    return this.inputs.length > 0;
  }

  /** Puts this call's input in the place of `owner`'s placeholders. `passed` adds the call to an input's trail. */
  filler(owner: object, passed: (taint: Taint) => Taint): Filler {
    return new Filler(String(numberOf(owner)), this.inputs.map(passed), this.roots);
  }
}

const MAX_ID_LENGTH = 160;

export class Filler {
  private readonly done = new Map<Value, Value>();
  private readonly opening: string;

  constructor(
    private readonly mark: string,
    private readonly inputs: Taint[],
    private readonly roots: string[],
  ) {
    this.opening = `\x02${mark}_`;
  }

  private id(id: string): string {
    const at = id.indexOf(this.opening);
    if (at < 0) return id;
    const end = id.indexOf("\x03", at);
    return `${this.roots[Number(id.slice(at + this.opening.length, end))]}${id.slice(end + 1, end + MAX_ID_LENGTH)}`;
  }

  taint(taint: Taint): Taint {
    const input = taint.origin.isPlaceholder && taint.origin.file === this.mark && this.inputs[taint.origin.line];
    if (!input) return taint;
    const { live, whole, text, sealed } = taint;
    return { ...input, id: this.id(taint.id), live, whole, text, sealed, trail: spliced(input.trail, taint.trail) };
  }

  checks(checks: Check[]): Check[] {
    return checks.map((check) => (check.id.includes(this.opening) ? { ...check, id: this.id(check.id) } : check));
  }

  /** A mark may end in an id, after a space. */
  private markText(mark: string): string {
    const start = mark.includes(this.opening) ? mark.lastIndexOf(" ", mark.indexOf(this.opening)) + 1 : mark.length;
    return mark.slice(0, start) + this.id(mark.slice(start));
  }

  value(value: Value): Value {
    if (this.inputs.length === 0 || isPlainForm.has(value)) return value;
    let filled = this.done.get(value);
    if (filled) return filled;
    filled = mapParts(value, (part) => this.value(part));
    const { taints, ifTrue, ifFalse, marks } = value;
    if (taints)
      filled.taints = taints.reduce<Taint[] | undefined>((all, each) => unite(all, [this.taint(each)]), undefined);
    if (ifTrue) filled.ifTrue = this.checks(ifTrue);
    if (ifFalse) filled.ifFalse = this.checks(ifFalse);
    if (marks) filled.marks = marks.map((mark) => this.markText(mark));
    this.done.set(value, filled);
    return filled;
  }
}
