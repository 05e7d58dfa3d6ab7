import { globalName } from "../global-names.ts";
import type { Call } from "../ir.ts";
import { moduleMember } from "./modules.ts";
import { ask, type Run } from "./state.ts";
import type { Value } from "./value.ts";

const MAX_HOMES = 3;

/** What a call may reach by a bare name that its own file does not declare. */
export function globalFunctions(run: Run, callee: Value, { callee: written }: Call): Value[] {
  if (written.kind !== "name" || callee.name !== written.name || callee.imported) return [];
  const homes = ask(run, "declaring", globalName(written.name));
  const from = run.frame.module.path;
  return (homes.length > MAX_HOMES ? [] : homes).flatMap((path) => {
    const found = moduleMember(run, { from, specifier: "", paths: [path] }, written.name);
    return found?.closure ? found : [];
  });
}
