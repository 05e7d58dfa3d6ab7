export interface Place {
  file: string;
  line: number;
}

/** A setting of any format: a scalar, a list or a mapping. One that is none of these is not known before deployment. */
export interface Value extends Place {
  text?: string;
  items?: Value[];
  fields?: Map<string, Value>;
  /** What an unknown value stands for, such as `aws_s3_bucket.site.id`. */
  reference?: string;
  /** Where it was written, if a variable brought it here. */
  origin?: Place;
}

/** Stands in a text for a part that is not known. */
export const UNKNOWN = "_unknown_";

/** `hostPath`, `host_path` and `HostPath` are one setting. */
const plainKey = (key: string): string => key.toLowerCase().replaceAll(/[_-]/g, "");

const itemsOf = (value: Value | undefined): Value[] => value?.items ?? (value ? [value] : []);

/** The field of that plain name. A key such as `cidr|cidrs` names either. */
export function fieldOf(value: Value | undefined, key: string): Value | undefined {
  const names = key.split("|");
  for (const [name, field] of value?.fields ?? []) if (names.includes(plainKey(name))) return field;
  return undefined;
}

/** All that lies at a dotted path of plain names. A list on the way, or at the end, stands for its items. */
export function valuesAt(value: Value | undefined, path: string): Value[] {
  const step = (found: Value[], key: string): Value[] => found.flatMap((each) => itemsOf(fieldOf(each, key)));
  return path.split(".").reduce(step, itemsOf(value));
}

export const textsAt = (value: Value | undefined, path: string): string[] =>
  valuesAt(value, path).flatMap(({ text }) => text ?? []);

/** In lower case, and empty where it is missing or unknown. */
export const wordAt = (value: Value | undefined, path: string): string => textsAt(value, path)[0]?.toLowerCase() ?? "";

export const matchAt = (value: Value | undefined, path: string, pattern: RegExp): Value | undefined =>
  valuesAt(value, path).find(({ text }) => text !== undefined && pattern.test(text));

export const isTrue = (value: Value | undefined): boolean => /^(true|yes|on)$/i.test(value?.text ?? "");
export const isFalse = (value: Value | undefined): boolean => /^(false|no|off)$/i.test(value?.text ?? "");

/** A value, with the plain names of the keys that lead to it and the mappings that hold them. */
export interface Nested {
  value: Value;
  key: string;
  parent?: Nested;
}

/** Every value inside `root`, once, but for the sections that say `enabled: false`. */
export function descendants(root: Value): Nested[] {
  const found: Nested[] = [];
  const seen = new Set<Value>();
  const visit = (value: Value, key: string, parent?: Nested): void => {
    if (seen.has(value) || isFalse(fieldOf(value, "enabled"))) return;
    seen.add(value);
    const nested = { value, key, parent };
    found.push(nested);
    for (const item of value.items ?? []) visit(item, key, parent);
    for (const [name, field] of value.fields ?? []) visit(field, plainKey(name), nested);
  };
  visit(root, "");
  return found;
}

/** Itself first, then what holds it, outwards. */
export const ancestry = (nested: Nested | undefined): Nested[] => (nested ? [nested, ...ancestry(nested.parent)] : []);
