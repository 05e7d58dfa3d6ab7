import { createHash } from "node:crypto";

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function sortKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The same for equal values, in whatever order their keys come. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(value, sortKeys);
}

export function digestOf(value: unknown): string {
  return sha256(canonicalJson(value));
}
