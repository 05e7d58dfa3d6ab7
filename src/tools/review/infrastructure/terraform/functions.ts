import type { Value } from "../value.ts";
import { decoded } from "../yaml.ts";

type Result = Partial<Value> | undefined;

export const isKnown = (value: Value | undefined): boolean =>
  (value?.text ?? value?.items ?? value?.fields) !== undefined;

/** `null` is read as an empty list, which every check takes for a setting that is left out. */
const isEmpty = (value: Value | undefined): boolean => value?.items?.length === 0 || value?.text === "";

const same = ([value]: Value[]): Result => value;
const decode = ([value]: Value[]): Result => value && decoded(value);
const spread = (values: Value[]): Value[] => values.flatMap((value) => value.items ?? [value]);
const firstFilled = (values: Value[]): Result => values.find((value) => !isEmpty(value));

/** The functions that pass settings on. The result of any other is not known. */
export const FUNCTIONS = new Map<string, (values: Value[]) => Result>([
  ..."jsonencode yamlencode base64encode toset tolist tomap tostring tonumber tobool distinct compact sort sensitive nonsensitive trimspace chomp"
    .split(" ")
    .map((name) => [name, same] as const),
  ["jsondecode", decode],
  ["yamldecode", decode],
  ["concat", (values) => ({ items: spread(values) })],
  ["setunion", (values) => ({ items: spread(values) })],
  ["flatten", (values) => ({ items: spread(spread(spread(values))) })],
  ["merge", (values) => ({ fields: new Map(values.flatMap(({ fields }) => [...(fields ?? [])])) })],
  ["values", ([map]) => map?.fields && { items: [...map.fields.values()] }],
  ["lookup", ([map, key, fallback]) => (key?.text && map?.fields ? (map.fields.get(key.text) ?? fallback) : undefined)],
  ["element", ([list, index]) => list?.items?.[Number(index?.text)]],
  ["coalesce", firstFilled],
  ["coalescelist", firstFilled],
  ["try", firstFilled],
  [
    "length",
    ([value]) => {
      const size = value?.items?.length ?? value?.fields?.size ?? value?.text?.length;
      return size === undefined ? undefined : { text: String(size) };
    },
  ],
  [
    "split",
    ([separator, value]) =>
      separator?.text && value?.text
        ? { items: value.text.split(separator.text).map((text) => ({ ...value, text })) }
        : undefined,
  ],
]);
