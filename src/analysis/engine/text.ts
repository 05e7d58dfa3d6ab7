import { OR } from "./checks.ts";
import { rejoined } from "./path-checks.ts";
import { cleared, hazards, INPUT, type Taint, unite } from "./taint.ts";
import type { Value } from "./value.ts";
import { anyElement, HOLE, isContainer, shapeOf, taintsIn, UNKNOWN } from "./values.ts";

const [MAX_SHAPE, MAX_CHOICES_SHAPE] = [600, 4000];
const NEEDS_OBJECT = hazards("nosql", "picked");
const NEEDS_START = hazards("ssrf", "redirect");
const PLACEHOLDER = /%(?:\((\w+)\))?[-+ #0-9.]*([a-zA-Z%])|\{(\w*)([.[][^{}:!]*)?(?:[:!][^{}]*)?\}/g;

/** Whether text that starts so can lead only to the host that it names, or to this site. */
export function fixesHost(start: string): boolean {
  return /[^/:\\][/?#]|^\/[^/\\]|^[?#]/.test(start) || start === HOLE;
}

function asTextPart(taints: Taint[], before: string): Taint[] | undefined {
  const harmless =
    NEEDS_OBJECT | (fixesHost(before) ? NEEDS_START : 0) | (before ? hazards("prototype", "option", "leading") : 0);
  // After a lone slash, only input that may begin with another can name a host.
  const afterSlash = ({ live }: Taint): number =>
    harmless | (live & hazards("unconfined") ? hazards("ssrf") : NEEDS_START);
  const kept = cleared(taints, before === "/" ? afterSlash : harmless);
  return kept?.map((taint) => (taint.whole ? { ...taint, whole: false } : taint));
}

/** `"." + domain`, where the domain is one of several, is one of as many texts. */
function eachChoice(parts: Value[]): Value | undefined {
  const at = parts.findIndex(({ shape }) => shape?.includes(OR));
  if (at < 0 || parts.some((part) => taintsIn(part).length > 0)) return undefined;
  const [before, after] = [parts.slice(0, at), parts.slice(at + 1)].map((some) => some.map(shapeOf).join(""));
  if (after?.includes(OR)) return undefined;
  const texts = shapeOf(parts[at]).split(OR);
  const shape = texts.map((text) => `${before}${text}${after}`).join(OR);
  return shape.length <= MAX_CHOICES_SHAPE ? { shape } : undefined;
}

export function concatenate(parts: Value[]): Value {
  const choices = eachChoice(parts);
  if (choices) return choices;
  let [shape, isConstant, soft] = ["", true, false];
  let taints: Taint[] | undefined;
  for (const part of parts) {
    const carried = taintsIn(part);
    if (carried.length > 0) taints = unite(taints, asTextPart(carried, shape));
    shape += shapeOf(part);
    isConstant &&= part.constant !== undefined && shape.length <= MAX_SHAPE;
    soft ||= part.soft === true;
    if (shape.length > MAX_SHAPE) shape = shape.slice(0, MAX_SHAPE / 2) + shape.slice(-MAX_SHAPE / 2);
  }
  return isConstant ? { constant: shape, soft } : { shape, taints };
}

export function joinWith(separator: Value, given: Value): Value {
  const isPath = separator.constant === "/" && taintsIn(given).length > 0;
  const list = isPath ? { ...rejoined(given), element: given.element && rejoined(given.element) } : given;
  const rest = list.items ? list.element : (anyElement(list) ?? list);
  const parts = [...(list.items ?? []), ...(rest ? [{ ...rest, constant: undefined, shape: shapeOf(rest) }] : [])];
  if (list.taints && isContainer(list)) parts.push({ taints: list.taints });
  return concatenate(parts.flatMap((part, at) => (at > 0 ? [separator, part] : [part])));
}

/** Fills `%s`, `%(name)s`, `{}` or `{name}` holes, so that each value is seen in its place in the text. */
export function format(
  template: Value,
  args: Value[],
  named?: ReadonlyMap<string, Value>,
  style: "%" | "{" = "%",
): Value {
  if (typeof template.constant !== "string") return concatenate([template, ...args, ...(named?.values() ?? [])]);
  const parts: Value[] = [];
  let [position, next] = [0, 0];
  for (const match of template.constant.matchAll(PLACEHOLDER)) {
    const [whole, percentKey, conversion, braceKey, path] = match;
    if (!whole.startsWith(style) || conversion === "%") continue;
    const key = percentKey ?? (braceKey || String(next++));
    let value =
      (/^\d+$/.test(key) ? (args[Number(key)] ?? args.at(-1)) : (named?.get(key) ?? named?.get("**") ?? args[0])) ??
      UNKNOWN;
    for (const field of [percentKey ?? braceKey, path?.match(/\w+/)?.[0]])
      value = value.fields?.get(field ?? "") ?? value;
    if (conversion && "dift".includes(conversion)) value = { shape: "0", taints: cleared(value.taints, INPUT) };
    parts.push({ constant: template.constant.slice(position, match.index), soft: template.soft }, value);
    position = match.index + whole.length;
  }
  return concatenate([...parts, { constant: template.constant.slice(position), soft: template.soft }]);
}
