import { secretMasker } from "../tools/review/secrets/masker.ts";
import type { Workspace } from "../tools/workspace.ts";

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]));
}

/** A copy of plain data with every secret masked, in whichever string it stands. */
export async function masked<Value>(workspace: Workspace, value: Value): Promise<Value> {
  return mapStrings(value, await secretMasker(workspace)) as Value;
}
