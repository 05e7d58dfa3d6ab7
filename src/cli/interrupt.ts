import { InputError } from "../contracts/errors.ts";

/** Aborts on the first Ctrl-C, so that tests are ended and temporary files removed. A second one ends the process. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(name, () => controller.abort(new InputError("Interrupted.")));
  }
  return controller.signal;
}
