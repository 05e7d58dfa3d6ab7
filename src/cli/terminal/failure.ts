import { inspect } from "node:util";
import { messageOf } from "../../contracts/common/errors.ts";
import { withoutLogCommands } from "../../reporters/log-commands.ts";

export const COULD_NOT_RUN = 2;

/** Says why a command could not run. The message may quote a repository's text. */
export function reportFailure(error: unknown): void {
  console.error(withoutLogCommands(process.env.SENTINEL_DEBUG ? inspect(error) : `sentinel: ${messageOf(error)}`));
  process.exitCode = COULD_NOT_RUN;
}
