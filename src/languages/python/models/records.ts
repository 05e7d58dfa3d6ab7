import { tableOf } from "../../../analysis/engine/storage.ts";
import type { CallSite, Value } from "../../../analysis/engine/value.ts";
import { anyElement, UNKNOWN } from "../../../analysis/engine/values.ts";

/** A row of the model or the query in the first argument. Its class brings its methods and its columns' types. */
export function rowOf({ args: [model = UNKNOWN] }: CallSite): Value {
  const of = model.class ?? model.instanceOf ?? anyElement(model)?.instanceOf;
  return of ? { instanceOf: of, table: tableOf(of) } : { table: model.table };
}

export function rowsOf(site: CallSite): Value {
  const row = rowOf(site);
  return { table: row.table, element: row };
}
