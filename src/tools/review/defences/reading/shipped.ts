import { isSource } from "../../../../languages/names.ts";
import { roleOf } from "../../../../languages/roles.ts";

/** Code that has rules and runs in the product: not a test, and not made by a tool. */
export const isShipped = (path: string): boolean => isSource(path) && !["test", "generated"].includes(roleOf(path));
