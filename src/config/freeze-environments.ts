import type { Violation } from "../contracts/common/validate.ts";
import type { Policy } from "../contracts/settings/policy.ts";
import type { Settings } from "../contracts/settings/settings.ts";
import { environmentName } from "./policy.ts";

/** The shipped value, which a copy of the shipped file repeats whatever the ladder is. */
const USUAL = "staging,production";

/** A freeze or a window for an environment that no promotion enters would never apply, and nobody would know. */
export function* environmentViolations(settings: Partial<Settings>, policy: Policy): Generator<Violation> {
  const ladder = Object.keys(policy.transitions).flatMap((key) => key.split("->"));
  const known = [...new Set([...ladder, "production"])];
  function* unknownIn(names: string[], path: string[]): Generator<Violation> {
    const unknown = names.find((name) => !known.includes(environmentName(name)));
    if (unknown === undefined) return;
    const hint = /[,;\s]/.test(unknown.trim()) ? "; give each an item of its own" : "";
    yield { path, message: `has "${unknown}", which is not an environment of the policy (${known.join(", ")})${hint}` };
  }

  const windows = settings.window_environments ?? [];
  if (windows.join() !== USUAL || windows.length !== 2) yield* unknownIn(windows, ["window_environments"]);
  for (const [index, freeze] of (settings.freeze_dates ?? []).entries()) {
    const path = ["freeze_dates", `${index}`, "environments"];
    const names = typeof freeze === "string" ? undefined : freeze.environments;
    if (names?.length === 0) yield { path, message: "is empty, so nothing would be frozen" };
    yield* unknownIn(names ?? [], path);
  }
}

/** Where a ladder without `production` ends, past its first rung: windows and freezes count there unless told otherwise. */
export function productionByOtherNames(policy: Policy): string[] {
  const rungs = Object.keys(policy.transitions).map((key) => key.split("->"));
  if (rungs.flat().includes("production")) return [];
  const entered = new Set(rungs.slice(1).map(([, to = ""]) => to));
  return [...entered].filter((name) => name !== "staging" && !rungs.some(([from]) => from === name));
}
