import { ORIGINS, type Origin } from "../origins.ts";
import type { Run } from "./state.ts";
import { FRESH, type Hazard, hazards, newTaint, type Taint } from "./taint.ts";
import type { Value } from "./value.ts";
import { afterChecks } from "./values.ts";

export const MAX_NAME_LENGTH = 160;

interface Traits {
  origin?: Origin;
  except?: Hazard[];
  structured?: boolean;
}

export function newInput(
  run: Run,
  id: string,
  line: number,
  { origin = "remote", except = [], structured }: Traits,
): Taint {
  run.hasInput = true;
  const encoded = run.model.dialect?.encodesBackslash ? hazards("backslash") : 0;
  const live = FRESH & ~hazards(...except) & ~(structured ? 0 : hazards("nosql")) & ~encoded;
  return { ...newTaint(id, live, { file: run.frame.module.path, line, note: ORIGINS[origin].note }), kind: origin };
}

/** A value from outside the repository, known by its name. It is input if the model lists the name as a source. */
export function named(run: Run, spelled: string, line: number): Value {
  const name =
    run.model.aliasesOf(spelled)[0] ??
    (spelled.length > MAX_NAME_LENGTH ? `$${spelled.slice(-MAX_NAME_LENGTH / 2)}` : spelled);
  // An alias in quotes gives a library's constant, which another system may have otherwise.
  if (name[0] === "'") return { constant: name.slice(1, -1), soft: true };
  const [source] = run.model.sourcesOf(name);
  if (!source) return { name };
  const taint = { ...newInput(run, name, line, source), whole: source.whole, text: source.text, family: name };
  if (source.assumed) {
    taint.live &= ~hazards("traced");
    taint.origin.assumed = true;
  }
  return afterChecks({ name, taints: [taint] }, run.checks);
}
