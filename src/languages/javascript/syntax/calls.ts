import type { Ir } from "../../../analysis/ir.ts";

/** A call that the source does not spell. */
export const callTo = (callee: Ir, args: Ir[], line: number, end = line): Ir => ({
  kind: "call",
  callee,
  args,
  line,
  end,
});
