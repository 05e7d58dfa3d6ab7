import { InputError } from "../../contracts/common/errors.ts";
import { INTERRUPTED, onStop } from "./supervisor.ts";

/** Aborts on the first Ctrl-C, so that tests are ended and temporary files removed. A second one ends the process. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  onStop(() => controller.abort(new InputError(INTERRUPTED)));
  return controller.signal;
}
