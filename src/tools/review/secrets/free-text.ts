import { DeliveryEvent } from "../../../contracts/change/event.ts";
import { type Masker, maskShapes } from "./masker.ts";

/** The fields that hold what a person or another system wrote, in a request, an event or a record. */
export const REMARKS: readonly string[] = ["comment", "reason", "detail", "note", "message", "question", "text"];
const { title, description, author, branch } = DeliveryEvent.properties.change.properties;
const EVENT_TEXTS = { title, description, author, branch, requested_by: DeliveryEvent.properties.requested_by };

/** The mask may be longer than what it hides, and an event must still fit its contract. */
const LONGEST = new Map<string, number | undefined>([
  ...REMARKS.map((name) => [name, undefined] as const),
  ...Object.entries(EVENT_TEXTS).map(([name, schema]) => [name, (schema as { maxLength?: number }).maxLength] as const),
]);

function maskedField(name: string, value: unknown, mask: Masker): unknown {
  if (typeof value !== "string") return maskFreeText(value, mask);
  if (!LONGEST.has(name)) return value;
  const [masked, longest] = [mask(value), LONGEST.get(name) ?? Infinity];
  return masked !== value && masked.length > longest ? [...masked].slice(0, longest).join("") : masked;
}

/** A copy of plain data with its free text masked. Ids, addresses and commands stay as they are. */
export function maskFreeText<Value>(value: Value, mask: Masker = maskShapes): Value {
  if (Array.isArray(value)) return value.map((item) => maskFreeText(item, mask)) as Value;
  if (value === null || typeof value !== "object") return value;
  const fields = Object.entries(value).map(([name, item]) => [name, maskedField(name, item, mask)]);
  return Object.fromEntries(fields);
}
