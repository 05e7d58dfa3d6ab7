// TypeORM takes a function wherever it wants SQL in place of a value.
import type { Behaviour } from "../../../analysis/engine/model.ts";
import type { Value } from "../../../analysis/engine/value.ts";
import { HARMLESS } from "../../../analysis/engine/values.ts";

/** The sink that such SQL is handed to. */
const FRAGMENT: Value = { name: "typeorm.fragment" };

export const FRAGMENT_SUMMARIES: Record<string, Behaviour> = {
  "writes-fragments": {
    result({ args: [sql = HARMLESS] }, call) {
      call(FRAGMENT, [sql.closure ? call(sql, [HARMLESS]) : sql]);
      return HARMLESS;
    },
  },
  "sets-fragments": {
    result({ args: [columns] }, call) {
      for (const value of columns?.fields?.values() ?? []) if (value.closure) call(FRAGMENT, [call(value, [])]);
      return { name: "typeorm.builder" };
    },
  },
};
