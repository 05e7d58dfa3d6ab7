import { modelFor } from "../../../../languages/models.ts";
import { roleOf } from "../../../../languages/roles.ts";

/** Code that has rules and runs in the product: not a test, and not made by a tool. */
export const isShipped = (path: string): boolean =>
  modelFor(path) !== undefined && !["test", "generated"].includes(roleOf(path));
