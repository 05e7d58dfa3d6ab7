import { existsSync, readdirSync } from "node:fs";
import { getPriority, setPriority } from "node:os";
import { InputError } from "../contracts/common/errors.ts";

const [DEFAULT_NICE, LOWEST] = [10, 19];
const THREADS = "/proc/self/task";

/** Someone waits for a gateway's or the database's reply, so a worker on their machine, with its tests, goes second. */
export function giveWay(env: NodeJS.ProcessEnv): void {
  const value = env.GW_WORKER_NICE?.trim() || `${DEFAULT_NICE}`;
  if (!/^1?\d$/.test(value)) throw new InputError(`GW_WORKER_NICE must be from 0 to ${LOWEST}, not "${value}".`);
  const priority = Math.min(getPriority() + Number(value), LOWEST);
  // On Linux each thread has its own, which the threads and processes that it starts inherit.
  for (const id of existsSync(THREADS) ? readdirSync(THREADS) : [process.pid]) {
    try {
      setPriority(Number(id), priority);
    } catch {
      // The thread has ended, or the container forbids the call.
    }
  }
}
