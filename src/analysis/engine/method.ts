import type { Run } from "./state.ts";
import type { CallSite, Value } from "./value.ts";

interface MethodCall extends CallSite {
  run: Run;
  receiver: Value;
  method: string;
  /** Replaces the receiver where it is kept. */
  change(value: Value): Value;
}
export type Method = (call: MethodCall) => Value | undefined;
