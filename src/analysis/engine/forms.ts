// The values that a form class hands on once it has validated them.
import { evaluateIn } from "./classes.ts";
import { lineage } from "./lineage.ts";
import { branch } from "./paths.ts";
import type { Exit, Run } from "./state.ts";
import { partOf } from "./taint.ts";
import type { Class, Closure, Value } from "./value.ts";
import { afterChecks, HARMLESS } from "./values.ts";

/** What a validator makes sure of holds for the form's values alone, and not for the rest of the request. */
function tried(run: Run, closure: Closure | undefined, value: Value, self?: Value): Exit | undefined {
  let exit: Exit | undefined;
  if (closure)
    branch(run, () => {
      exit = run.invoke(closure, {
        args: closure.fn.parameters.length > 0 ? [value] : [],
        self,
        line: closure.fn.line,
      });
    });
  return exit;
}

function validated(run: Run, form: Value, of: Class, field: string | undefined, given: Value): Value {
  const { functions = [], method } = run.model.dialect?.validatorsOf?.(of, field, run.frame.closure) ?? {};
  const checks = functions.flatMap((node) => tried(run, evaluateIn(run, of, node).closure, given)?.checks ?? []);
  const value = afterChecks(given, checks);
  const exit = tried(run, method, value, form);
  // A field's method returns what is kept in its place.
  return exit ? afterChecks(field ? exit.value : value, exit.checks) : value;
}

/** Input for a form's free-text fields alone, as their validators leave it. */
export function formFields(run: Run, form: Value, of: Class, textFields: RegExp, { taints }: Value): Value {
  const fields = new Map<string, Value>();
  for (const each of lineage(of))
    for (const [name, { name: type = "" }] of each.members)
      if (!fields.has(name))
        fields.set(
          name,
          textFields.test(type) ? validated(run, form, of, name, { taints: partOf(taints, name) }) : HARMLESS,
        );
  return validated(run, form, of, undefined, { fields });
}
